from ..evaluate cimport run
from ..graph cimport Node, leaf, new_leaf
from ..thresholds cimport Thresholds

cdef Thresholds thresholds

cpdef bint is_most_of(Node whole, Node part) except -1
