cimport cython

from ..._meta.layout cimport Layout
from ..graph cimport Node, new_leaf, worth_storing
from ..trace cimport Trace

@cython.locals(node=Node, extras=dict)
cpdef dict extra_outputs(backend, Trace trace, Layout domain, tuple transient)
