"""`direct.py` in C. Through pyopencl, and with an event, a launch takes half as long again."""

from libc.stdint cimport int32_t, uint32_t, uintptr_t

ctypedef int32_t (*SetKernelArg)(void *, uint32_t, size_t, const void *) noexcept
ctypedef int32_t (*EnqueueNDRangeKernel)(
    void *, void *, uint32_t, size_t *, size_t *, size_t *, uint32_t, void *, void *
) noexcept

# An installable driver's objects start with the address of its functions, in the order that
# cl_khr_icd fixes.
cdef enum:
    SET_KERNEL_ARG = 38
    ENQUEUE_ND_RANGE_KERNEL = 59


def launch_directly(uintptr_t queue, uintptr_t kernel, global_size, group_size, arguments):
    cdef void **functions = (<void ***> queue)[0]
    cdef SetKernelArg set_argument = <SetKernelArg> functions[SET_KERNEL_ARG]
    cdef EnqueueNDRangeKernel enqueue = <EnqueueNDRangeKernel> functions[ENQUEUE_ND_RANGE_KERNEL]
    cdef size_t sizes[3]
    cdef size_t groups[3]
    cdef uintptr_t memory
    cdef uint32_t position = 0, axis, rank = len(global_size)
    if group_size is None or len(group_size) != rank or rank > 3:
        return False
    for axis in range(rank):
        sizes[axis], groups[axis] = global_size[axis], group_size[axis]
    for argument in arguments:
        if type(argument) is bytes:
            if set_argument(<void *> kernel, position, len(argument), <char *> argument):
                return False
        else:
            memory = getattr(argument.handle, "int_ptr", 0)  # local memory has none
            if not memory or set_argument(<void *> kernel, position, sizeof(memory), &memory):
                return False
        position += 1
    return not enqueue(<void *> queue, <void *> kernel, rank, NULL, sizes, groups, 0, NULL, NULL)
