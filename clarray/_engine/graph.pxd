cimport cython

from .._meta.layout cimport Layout, Long, distinct_bytes
from .state cimport State
from .storage cimport Storage
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef State state


@cython.final
cdef class Node:
    cdef public object operation, buffer, owner, watch
    cdef public Layout layout
    cdef public tuple args
    cdef public long long offset, oldest
    cdef public double weight
    cdef public bint computed

    cpdef note_read(self)
    cpdef become_leaf(self, buffer)


@cython.locals(node=Node)
cpdef Node new_node(operation, tuple args, Layout layout, double weight, long long oldest)
@cython.locals(live=dict, pending=list, references=list, count=Py_ssize_t, node=Node, storage=Storage)
cpdef dict live_pending()
@cython.locals(node=Node)
cpdef Node leaf(buffer, Layout layout, long long offset=*)
cpdef Node new_leaf(backend, Layout layout)
@cython.locals(node=Node)
cpdef Node view_node(Node base, Layout layout, long long offset)
cpdef Node copy_node(source, Layout layout)
cpdef dict nodes_below(Node root, dict found=*)
@cython.locals(below=Node, seen=set, pins_memory=bint, own=Long, read=Long, size=Long)
cpdef bint worth_storing(Node node) except -1
