cimport cython

from .graph cimport Node
from .storage cimport Storage


@cython.final
cdef class Trace:
    cdef public list nodes, leaves, scalars, held, views
    cdef public tuple steps, roots, promised
    cdef public bint repeats_work

    @cython.locals(args=tuple, step=tuple, storage=Storage)
    cdef _visit(self, Node node, list steps, dict numbers)
    @cython.locals(base=Node)
    cdef _visit_source(self, Node node, list steps, dict numbers)
