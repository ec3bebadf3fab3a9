"""`buffer_slot.py` in C, where the class is changed in place and a failed export can raise."""

from cpython.buffer cimport PyObject_GetBuffer
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF


cdef extern from "Python.h":
    ctypedef struct PyBufferProcs:
        void *bf_getbuffer
        void *bf_releasebuffer
    ctypedef struct TypeObject "PyTypeObject":
        const char *tp_name
        unsigned long tp_flags
        PyBufferProcs *tp_as_buffer
    unsigned long Py_TPFLAGS_IMMUTABLETYPE
    void Py_SET_TYPE(PyObject *instance, PyTypeObject *kind)
    void PyType_Modified(PyTypeObject *kind)


cdef int export(array, Py_buffer *view, int flags) except -1:
    return PyObject_GetBuffer(array.__buffer__(flags), view, flags)


cdef void release(array, Py_buffer *view) noexcept:
    """Its presence tells consumers to hold the buffer for as long as they use it."""


cdef PyBufferProcs exporter
exporter.bf_getbuffer = <void *> export
exporter.bf_releasebuffer = <void *> release


def completed(cls, metaclass):
    Py_INCREF(metaclass)
    Py_SET_TYPE(<PyObject *> cls, <PyTypeObject *> metaclass)
    (<TypeObject *> cls).tp_name = "clarray.ndarray"
    (<TypeObject *> cls).tp_as_buffer = &exporter
    (<TypeObject *> cls).tp_flags &= ~Py_TPFLAGS_IMMUTABLETYPE  # `clarray run` adds members
    PyType_Modified(<PyTypeObject *> cls)
    cls.__module__ = "clarray"  # or that of the metaclass would show
    return cls
