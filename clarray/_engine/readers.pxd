cimport cython

from .._meta.views cimport may_overlap
from .graph cimport Node, live_pending
from .state cimport State
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef State state

@cython.locals(node=Node, readers=dict, has_stored=bint)
cpdef bint release(Node target) except -1
cpdef bint touches(Node source, Node target) except -1
@cython.locals(args=tuple)
cdef bint _reads(Node node, Node target, dict verdicts) except -1
