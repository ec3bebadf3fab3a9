cimport cython

from .._engine.storage cimport Storage, View
from .._meta.settings cimport Settings
from .estimates cimport Cost, Estimate, Speeds, Use
from .work cimport is_array

cdef Settings settings
cdef double _FAR_BEYOND_LIMIT, _BRIEF_NS
cdef Py_ssize_t _REMEMBERED_SHAPES, _WEIGHED_EVERY

cpdef bint skips_the_rule(Cost cost, double size, device) except -1
@cython.locals(array=View)
cpdef bint is_any_lent(list arrays) except -1
cpdef bint must_stay_on_host(list found, list targets, backend) except -1
@cython.locals(call=Estimate, shapes=dict, on_device=bint, is_far_beyond=bint)
cpdef bint prefers_device(
    str name, Cost cost, double work, list found, list targets, device, list copied
) except -1
@cython.locals(paid=double)
cdef bint _is_worth_builds(Estimate call, str name) except -1
cdef _opened_for(Estimate call, str name, device)
@cython.locals(array=View)
cdef bint _stays_on_gpu(list found, device) except -1
@cython.locals(array=View, storage=Storage, source=Storage, size=double)
cpdef inherit_credit(result, list found)
cdef bint _dwarfs(Storage storage, double size) except -1
@cython.locals(use=Use, speeds=Speeds)
cpdef bint reads_in_place(View array) except -1
