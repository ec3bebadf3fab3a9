from .callees cimport origin_of_globals

cdef bint _is_called_by_library(int own_frames) except -1
