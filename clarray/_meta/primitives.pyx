"""`primitives.py` in C. It reads the fields of NumPy's array, and calls nothing of NumPy's."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.object cimport PyObject, PyTypeObject
from cpython.slice cimport PySlice_GetIndicesEx
from cpython.weakref cimport PyWeakref_NewRef
from libc.stdint cimport int64_t, uint32_t


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void *instance)

cdef extern from "numpy/ndarraytypes.h":
    ctypedef struct Host "PyArrayObject"
    ctypedef struct PyArray_Descr:
        int type_num
        char byteorder
    enum: NPY_HALF, NPY_LONGDOUBLE, NPY_CDOUBLE
    int PyArray_NDIM(Host *host)
    Py_ssize_t PyArray_DIM(Host *host, int axis)
    void *PyArray_DATA(Host *host)
    PyObject *PyArray_BASE(Host *host)
    PyArray_Descr *PyArray_DESCR(Host *host)
    bint PyArray_ISNBO(char byteorder)


cpdef new_instance(kind):
    instance = (<PyTypeObject *> kind).tp_new(<type> kind, <PyObject *> (), NULL)
    PyObject_GC_UnTrack(<void *> instance)  # Cython turns the collector on for every subclass
    return instance


cpdef weak_reference(target):
    return PyWeakref_NewRef(target, None)


cpdef int bit_length(unsigned long long number) noexcept:
    cdef int length = 0
    while number:
        number, length = number >> 1, length + 1
    return length


cpdef bytes pack_long(long long number):
    return PyBytes_FromStringAndSize(<char *> &number, 8)


cpdef bytes pack_indices(list values, bint are_wide):
    cdef Py_ssize_t k, count = len(values)
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, 8 * (count if are_wide else (count + 1) // 2))
    cdef char *memory = PyBytes_AS_STRING(packed)
    for k in range(count):
        if are_wide:
            (<int64_t *> memory)[k] = values[k]
        else:
            (<uint32_t *> memory)[k] = <uint32_t> <int64_t> values[k]
    if count % 2 and not are_wide:
        (<uint32_t *> memory)[count] = 0
    return packed


cpdef Py_ssize_t element_count(host) noexcept:
    cdef Py_ssize_t count = 1
    cdef int axis
    for axis in range(PyArray_NDIM(<Host *> host)):
        count *= PyArray_DIM(<Host *> host, axis)
    return count


cpdef int rank_of(host) noexcept:
    return PyArray_NDIM(<Host *> host)


cpdef Py_ssize_t extent_of(host, int axis) noexcept:
    return PyArray_DIM(<Host *> host, axis)


cpdef bint have_same_shape(first, second) noexcept:
    cdef int axis
    if rank_of(first) != rank_of(second):
        return False
    for axis in range(rank_of(first)):
        if extent_of(first, axis) != extent_of(second, axis):
            return False
    return True


cpdef base_of(host):
    cdef PyObject *base = PyArray_BASE(<Host *> host)
    return None if base == NULL else <object> base


cpdef dtype_of(host):
    return <object> <PyObject *> PyArray_DESCR(<Host *> host)


cpdef bint is_numeric(host) noexcept:
    cdef PyArray_Descr *dtype = PyArray_DESCR(<Host *> host)
    cdef int number = dtype.type_num
    cdef bint has_kernels = 0 <= number <= <int> NPY_CDOUBLE and number != <int> NPY_LONGDOUBLE
    return (has_kernels or number == <int> NPY_HALF) and PyArray_ISNBO(dtype.byteorder)


cpdef (Py_ssize_t, Py_ssize_t, Py_ssize_t) slice_range(cut, Py_ssize_t extent) except *:
    cdef Py_ssize_t start, stop, step, length
    PySlice_GetIndicesEx(cut, extent, &start, &stop, &step, &length)
    return start, step, length


cpdef Py_ssize_t address_of(host) noexcept:
    return <Py_ssize_t> PyArray_DATA(<Host *> host)
