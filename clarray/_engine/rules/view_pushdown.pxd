cimport cython

from ..._meta.layout cimport Layout, dense
from ..graph cimport Node, new_node, nodes_below, worth_storing

@cython.locals(copy=object, args=list)
cdef _push(Node node, tuple move, dict copies)
