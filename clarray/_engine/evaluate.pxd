cimport cython

from .._meta.layout cimport Layout
from .graph cimport Node, new_leaf
from .plans.fused cimport run_fused
from .rules.extra_outputs cimport extra_outputs
from .rules.tiers cimport is_cold
from .trace cimport Trace

@cython.locals(target=Node, trace=Trace)
cpdef store(backend, Node node)
@cython.locals(domain=Layout, extras=dict, outputs=dict, position=Py_ssize_t)
cpdef run(backend, Trace trace, tuple targets, tuple transient=*)
cdef bint _try_fused(backend, Trace trace, dict outputs) except -1
@cython.locals(trace=Trace)
cpdef Trace prepare(backend, tuple roots, Layout domain)
@cython.locals(trace=Trace)
cpdef Trace untangle(backend, tuple roots, Layout domain)
