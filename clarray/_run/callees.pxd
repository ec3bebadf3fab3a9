cimport cython

from .._array.wrapping cimport StandIn

cdef int _STORED, _COMPUTED
cdef dict _classes, known
cdef tuple _C_MEMBERS, _C_FUNCTIONS
cdef object _Function, _Method, _Module, Mirror, _ABSENT, LIBRARY, NUMPY, OWN, STANDARD
cdef int _DIRECT, _LENDING, _APPLYING


@cython.final
cdef class Class:
    cdef public object kind
    cdef public dict members
    cdef public bint is_own, is_ours, is_applier, is_library, converts_items

    cdef int member(self, name) except -1


cpdef Class class_of(kind)
cpdef origin_of_globals(namespace)
cdef origin_of_name(name)
cdef int _needs_of(callee) except -1
cdef Class _class_behind(owner)
cdef int _needs_by_origin(origin) except -1
cdef int _needs_of_function(function) except -1
cdef int _needs_of_method(function, Class owner) except -1
@cython.locals(position=Py_ssize_t, member=cython.int)
cpdef bint is_direct_member(owner, tuple path) except -1
cpdef bint is_always_direct(kind, tuple path) except -1
cpdef bint is_lending(callee) except -1
cpdef bint is_applying(callee) except -1
