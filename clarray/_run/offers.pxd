cimport cython

from .._engine.storage cimport View
from .._meta.primitives cimport element_count
from .._meta.settings cimport Settings

cdef Settings settings
cdef object _Function, _HostArray
cdef double _FEW

@cython.locals(size=double)
cpdef list answer_of_device(callee, tuple args, dict kwargs)
@cython.locals(size=double, array=View)
cdef double _size_of(tuple values) except -1
