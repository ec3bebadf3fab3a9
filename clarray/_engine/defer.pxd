cimport cython

from .._meta.layout cimport Layout
from .._meta.settings cimport Settings
from .graph cimport Node
from .record cimport record
from .state cimport State
from .storage cimport Storage, View, device_storage, device_view

cdef Settings settings
cdef State state

@cython.locals(node=Node, storage=Storage)
cpdef defer(backend, operation, tuple args, Layout layout, kind)
