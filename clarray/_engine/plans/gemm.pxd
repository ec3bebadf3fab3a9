cimport cython

from ..._meta.layout cimport Layout, Long
from ..._meta.primitives cimport bit_length, pack_indices, pack_long
from .common cimport ceil_div


@cython.final
cdef class Axis:
    cdef readonly Long extent, a, b, c

    cpdef Axis exchanged(self)


@cython.final
cdef class Step:
    cdef readonly object kernels, name, groups, group_size, product, rest, work
    cdef tuple _launch

    cpdef run(self, backend, tuple c, tuple a, tuple b, alpha, beta)


@cython.final
cdef class Plan:
    cdef readonly Step multiply, add_parts
    cdef readonly Long parts
    cdef readonly bint exchanged


@cython.final
cdef class _Planner:
    cdef object _backend, _walks, _dtype
    cdef bint _gpu, _is_async, _has_mma

    cdef Step step(self, bint in_tiles, list outer, Axis inner)
    @cython.locals(
        elements=Long, terms=Long, group=Long, busy=Long, adjacent=bint, team=Long, widest=Long,
        wanted=Long, team_bits=int, wanted_parts=Long, weight=Long, longest=Long,
    )
    cdef Step direct(self, list outer, Axis inner, bint adding_parts)
    @cython.locals(per_unit=double)
    cdef Py_ssize_t _longest_part(self, double work_per_term) except -1


@cython.locals(x=Axis)
cdef Plan _planned(_Planner planner, Axis rows, Axis columns, Axis inner, list stack)
@cython.locals(step=Step, axis=Axis, size=Long)
cdef Plan _in_parts(_Planner planner, bint in_tiles, list outer, Axis inner, bint exchanged)
@cython.locals(columns=Axis, rows=Axis, narrow=Long, wide=Long)
cdef bint _suits_tiles(list outer, Axis inner) except -1
@cython.locals(axis=Axis, count=Long)
cdef Long _count(list axes) except -1
@cython.locals(axis=Axis, fields=list)
cdef bytes _product(list outer, Axis inner, chunk)
@cython.locals(parts=Long, chunk=Long)
cdef tuple _cut(Long terms, Long wanted_parts, Long shortest, Long longest)
@cython.locals(axis=Axis, count_a=Long, count_b=Long, along_a=bint, along_b=bint)
cdef bint _terms_are_adjacent(list outer, Axis inner) except -1
