cimport cython

from ..._meta.layout cimport Layout
from ..graph cimport Node, new_leaf, worth_storing
from ..thresholds cimport Thresholds
from ..trace cimport Trace

cdef Thresholds thresholds

@cython.locals(node=Node, extras=dict)
cpdef dict extra_outputs(backend, Trace trace, Layout domain, tuple transient)
