from ..._meta.layout cimport Long
from ..._meta.settings cimport Settings
from ..structure cimport Structure
from ..thresholds cimport Thresholds

cdef Thresholds thresholds
cdef Settings settings

cpdef bint is_cold(backend, Structure structure, Long size) except -1
cpdef bint can_go_on_while_building(backend, Structure structure, Long size) except -1
cdef Long _launches_per_step(backend, Long size) except -1
