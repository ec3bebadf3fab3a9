from .._engine.storage cimport View, device_view

cpdef view_of(View array, layout, Py_ssize_t shift=*, bint writeable=*)
