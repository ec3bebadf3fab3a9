cimport cython

from .storage cimport Storage, View


@cython.final
cdef class Node:
    cdef public object operation, layout, offset, buffer, owner, weight
    cdef public tuple args
    cdef public long long oldest
    cdef public bint computed


@cython.locals(node=Node)
cpdef Node new_node(operation, tuple args, layout, weight, long long oldest)
@cython.locals(node=Node)
cpdef Node leaf(buffer, layout, offset=*)
@cython.locals(node=Node)
cpdef Node view_node(Node base, layout, offset)
@cython.locals(node=Node)
cpdef Node node_of(View view)
cpdef dict nodes_below(Node root, dict found=*)
