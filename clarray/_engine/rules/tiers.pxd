from ..._meta.settings cimport Settings
from ..structure cimport Structure

cdef Settings settings

cpdef bint is_cold(backend, Structure structure, size) except -1
cpdef bint can_go_on_while_building(backend, Structure structure, size) except -1
cdef _launches_per_step(backend, size)
