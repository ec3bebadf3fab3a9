"""`buffer.py` in C."""

cimport cython


@cython.no_gc
@cython.final
cdef class Buffer:
    def __init__(self, handle, nbytes):
        self.handle, self.address, self.nbytes = handle, handle.int_ptr, nbytes

    def __dealloc__(self):
        if self.farewell is not None:
            self.farewell()
