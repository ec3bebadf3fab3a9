cimport cython

from .._meta.primitives cimport pack_indices, pack_long
from .buffer cimport Buffer

cdef Py_ssize_t _MAX_PATCHES, _MAX_BUFFERS, _PATCH_BYTES


@cython.final
cdef class Patches:
    cdef readonly list waiting
    cdef readonly object kernel
    cdef public bint may_wait
    cdef object _backend, _applied
    cdef list _buffers
    cdef long long _itemsize, _sent

    @cython.locals(target=Py_ssize_t, origin=Py_ssize_t, fields=list)
    cpdef add(self, dtype, size, columns, tuple to, source)
    @cython.locals(count=Py_ssize_t)
    cpdef flush(self)
    @cython.locals(buffers=list, arguments=list)
    cpdef _launch(self, count)
    @cython.locals(known=Buffer, number=Py_ssize_t)
    cdef Py_ssize_t _number_of(self, Buffer buffer) except -1
