from .._engine.access cimport node_of
from .._engine.defer cimport defer
from .._engine.graph cimport new_leaf
from .._engine.storage cimport Storage, View, device_storage, device_view
from .._meta.layout cimport Layout, dense, dense_like
from .._meta.settings cimport Settings

cdef Settings settings

cpdef wrap(Storage storage, kind=*)
cpdef view_of(View array, Layout layout, Py_ssize_t shift=*, bint writeable=*)
cpdef allocate(backend, dtype, shape, order=*)
cpdef cast(View array, dtype)
cpdef array_or_scalar(View result)
