cimport cython

from .._meta.layout cimport Layout
from .graph cimport Node, worth_storing
from .state cimport State
from .storage cimport Storage
from .structure cimport Structure, structure_of
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef State state
cdef object SCALAR, VIEW


@cython.final
cdef class Trace:
    cdef public list nodes, leaves, scalars, held, views
    cdef public tuple steps, roots, promised
    cdef public Structure structure
    cdef public bint repeats_work

    @cython.locals(operands=long, rank=long, needed=long, scalar=bytes)
    cpdef bint fits(self, backend, Layout domain) except -1
    @cython.locals(args=tuple, step=tuple, storage=Storage)
    cdef _visit(self, Node node, list steps, dict numbers)
    @cython.locals(base=Node, other=Node, is_alike=bint)
    cdef _visit_source(self, Node node, list steps, dict numbers)
