cimport cython

from ..callees cimport origin_of_globals

cdef double _BRIEF
cdef set left_to_numpy
cdef object OWN, get_ident, perf_counter

cpdef bint is_users(frame) except -1
cpdef bint keeps_numpy(frame) except -1
cpdef tuple line_of(frame)
cpdef tuple own_line()


cdef class Account:
    cdef public bint is_divisible
    cdef public double seconds, lead_seconds
    cdef public Py_ssize_t calls


cdef class Clock:
    cdef public dict accounts
    cdef public object thread
    cdef public Account between, current
    cdef double _since

    @cython.locals(now=double)
    cdef switch(self, Account account)


cdef class Timed:
    cdef Clock _clock
    cdef object _part
    cdef public object function

    @cython.locals(account=Account, outer=Account)
    cdef _call(self, Clock clock, tuple args, dict kwargs)
