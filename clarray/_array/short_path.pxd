cimport cython

from .._engine.access cimport node_of
from .._engine.defer cimport defer
from .._engine.storage cimport View
from .._engine.write cimport update
from .._meta.error_state cimport trapped_errors
from .._meta.layout cimport Layout, broadcast_shapes, result_layout


@cython.final
cdef class _Rule:
    cdef object operation, pack, kind
    cdef Layout layout
    cdef bint fits_first

    @cython.locals(first=Layout, last=Layout, shape=tuple)
    cdef settle(self, operation, pack, list operands)


@cython.locals(array=View)
cdef _key_of(operand)
cdef _kind_of(key)


@cython.final
cdef class ShortPath:
    cdef object _original
    cdef dict _rules, _operations
    cdef bint _is_power

    @cython.locals(array=View, rule=_Rule)
    cpdef unary(self, x)
    @cython.locals(array=View, other=View, rule=_Rule, is_first=bint, is_second=bint)
    cpdef binary(self, a, b, bint in_place=*)
    @cython.locals(rule=_Rule)
    cdef _Rule _rule(self, tuple key)
