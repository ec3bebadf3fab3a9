"""`buffer_slot.py` in C, where a failure can carry its exception."""

from cpython.buffer cimport PyObject_GetBuffer
from cpython.ref cimport Py_DECREF


cdef class Exporter:
    def __getbuffer__(self, Py_buffer *view, int flags):
        cdef Py_buffer lent
        PyObject_GetBuffer(self.__buffer__(flags), &lent, flags)
        Py_DECREF(view.obj)  # Cython has put None there
        view[0] = lent

    def __releasebuffer__(self, Py_buffer *view):
        """Its presence tells consumers to hold the buffer for as long as they use it."""
