cimport cython

from .._meta.layout cimport Layout
from .._meta.settings cimport Settings
from .graph cimport Node, new_node
from .state cimport State
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef Settings settings
cdef State state

@cython.locals(node=Node, below=Node, oldest=cython.longlong, serial=cython.longlong, weight=double)
cpdef Node record(backend, operation, tuple args, Layout layout)
cpdef replace_value(storage, Node node)
