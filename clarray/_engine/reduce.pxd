from .._meta.layout cimport dense
from .._meta.settings cimport Settings
from .access cimport node_of
from .evaluate cimport prepare
from .graph cimport copy_node
from .plans.reduction cimport plan_reduction
from .rules.extra_outputs cimport extra_outputs
from .rules.tiers cimport is_cold
from .storage cimport View, device_storage
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef Settings settings

cpdef reduce(View view, tuple axes, reducer, tuple order)
