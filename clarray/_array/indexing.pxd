from .._engine.storage cimport View
from .._meta.settings cimport Settings
from .._meta.views cimport element_offset, index_layout
from .convert cimport check_writeable, copy_into
from .make cimport view_of

cdef Settings settings
cdef frozenset _BASIC

cdef _basic_layout(View array, tuple key)
cdef bint _has_ellipsis(tuple key) except -1
