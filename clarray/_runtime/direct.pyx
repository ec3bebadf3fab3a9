"""`direct.py` in C. Through pyopencl, and with an event, each takes half as long again or more."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uintptr_t
from libc.string cimport memcpy

from numpy import ndarray

from .._meta.primitives cimport address_of
from .buffer cimport Buffer

ctypedef int32_t (*OnObject)(void *) noexcept nogil
ctypedef int32_t (*SetKernelArg)(void *, uint32_t, size_t, const void *) noexcept
ctypedef int32_t (*GetEventInfo)(void *, uint32_t, size_t, void *, size_t *) noexcept nogil
ctypedef int32_t (*EnqueueCopy)(
    void *, void *, uint32_t, size_t, size_t, void *, uint32_t, void *, void **
) noexcept
ctypedef int32_t (*EnqueueNDRangeKernel)(
    void *, void *, uint32_t, size_t *, size_t *, size_t *, uint32_t, void *, void *
) noexcept

# An installable driver's objects start with the address of its functions, in the order that
# cl_khr_icd fixes.
cdef enum:
    SET_KERNEL_ARG = 38
    GET_EVENT_INFO = 42
    RELEASE_EVENT = 44
    FLUSH = 46
    ENQUEUE_READ_BUFFER = 48
    ENQUEUE_WRITE_BUFFER = 49
    ENQUEUE_ND_RANGE_KERNEL = 59

cdef enum:
    EXECUTION_STATUS = 0x11D3
    # About a millisecond's worth. A longer wait must notice Ctrl-C.
    MAX_POLLS = 10_000


@cython.final
cdef class DirectQueue:
    cdef public int room, unwatched
    cdef public list sent
    cdef void *_queue

    def __init__(self, uintptr_t address):
        self._queue, self.sent = <void *> address, []

    def launch(self, kernel, global_size, group_size, arguments):
        cdef size_t sizes[3]
        cdef size_t groups[3]
        cdef uintptr_t memory, handle
        cdef uint32_t position = 0, axis, rank = len(global_size)
        if self.room <= 0 or group_size is None or len(group_size) != rank or rank > 3:
            return False
        handle = kernel.address
        if not handle:
            return False
        cdef void **functions = (<void ***> self._queue)[0]
        cdef SetKernelArg set_argument = <SetKernelArg> functions[<int> SET_KERNEL_ARG]
        for axis in range(rank):
            sizes[axis], groups[axis] = global_size[axis], group_size[axis]
        for argument in arguments:
            if type(argument) is bytes:
                if set_argument(<void *> handle, position, len(<bytes> argument), <char *> argument):
                    return False
            elif type(argument) is Buffer:
                memory = (<Buffer> argument).address
                if set_argument(<void *> handle, position, sizeof(memory), &memory):
                    return False
            else:  # local memory
                return False
            position += 1
        if (<EnqueueNDRangeKernel> functions[<int> ENQUEUE_ND_RANGE_KERNEL])(
            self._queue, <void *> handle, rank, NULL, sizes, groups, 0, NULL, NULL
        ):
            return False
        self.room -= 1
        self.unwatched += 1
        return True

    def write(self, Buffer buffer, size_t start, bytes data):
        if self.room <= 0:
            return False
        self.sent.append(data)
        if (<EnqueueCopy> (<void ***> self._queue)[0][<int> ENQUEUE_WRITE_BUFFER])(
            self._queue, <void *> buffer.address, False, start, len(data), <char *> data, 0, NULL, NULL
        ):
            return False
        self.room -= 1
        self.unwatched += 1
        return True

    def read(self, Buffer buffer, size_t start, host, landing):
        cdef void **functions = (<void ***> self._queue)[0]
        cdef void *event
        cdef size_t size = host.nbytes
        cdef int32_t status = 1, polls = 0, error
        if self.room <= 0 or landing is None or size > len(landing):
            return False
        if type(host) is not ndarray:  # a scalar's Storage has NumPy's scalar
            return False
        cdef void *pinned = <void *> address_of(landing)
        if (<EnqueueCopy> functions[<int> ENQUEUE_READ_BUFFER])(
            self._queue, <void *> buffer.address, False, start, size, pinned, 0, NULL, &event
        ):
            return False
        with nogil:
            error = (<OnObject> functions[<int> FLUSH])(self._queue)
            while status > 0 and not error and polls < MAX_POLLS:
                error = (<GetEventInfo> functions[<int> GET_EVENT_INFO])(
                    event, EXECUTION_STATUS, sizeof(status), &status, NULL
                )
                polls += 1
            (<OnObject> functions[<int> RELEASE_EVENT])(event)
        if status or error:
            self.unwatched += 1
            return False
        memcpy(<void *> address_of(host), pinned, size)
        self.unwatched = 0
        return True
