cimport cython

from .._meta.settings cimport Settings
from .graph cimport Node, new_node
from .storage cimport Storage, View, device_storage, device_view

cdef Settings settings

@cython.locals(node=Node, storage=Storage)
cpdef defer(backend, operation, tuple args, layout, kind)
@cython.locals(node=Node, oldest=cython.longlong, serial=cython.longlong)
cpdef Node record(backend, operation, tuple args, layout)
