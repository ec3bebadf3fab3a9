cimport cython

from .._engine.storage cimport Storage, View
from .._meta.primitives cimport element_count, have_same_shape, is_numeric
from .._meta.settings cimport Settings
from .estimates cimport Cost
from .placement cimport (
    inherit_credit, is_any_lent, must_stay_on_host, prefers_device, skips_the_rule
)
from .wrapping cimport StandIn, adopted, is_opaque, new_array, new_scalar, unwrapped
from .wrapping cimport adopted_from, unwrapped_tuple

cdef Settings settings
cdef set _inside_routines
cdef dict CLASSES
cdef set PLAIN
cdef frozenset _NUMBERS
cdef object _HostArray, _HostFloat, _entered, broadcast, get_ident
cdef list _NONE, _profiles
cdef Routine _ON_SELECTIONS
cdef Py_ssize_t _UNKNOWN

cpdef bint host_is_open() except -1
@cython.locals(array=View, storage=Storage)
cpdef host_operand(value, device)
cdef double _size(host) except -1
cdef _apply(function, tuple args, dict kwargs)
cdef _apply_to(function, first, tuple args)
@cython.locals(position=Py_ssize_t)
cdef bint _are_plain(tuple args, Py_ssize_t start) except -1
cdef bint _is_plain(value) except -1
cdef double _work_of(Cost cost, list found, tuple args, dict kwargs) except? -1
cdef _new(result, device)


cdef class Routine(StandIn):
    cdef public str _name
    cdef public object _host, _device
    cdef public Cost _cost
    cdef public Py_ssize_t _first_out, _last_out
    cdef dict __dict__
    cdef object __weakref__

    @cython.locals(storage=Storage)
    cdef unary(self, View a)
    @cython.locals(first=double, second=double, size=double, cost=Cost)
    cdef binary(self, a, b, device)
    @cython.locals(storage=Storage)
    cdef in_place(self, View a, b)
    @cython.locals(first=double, second=double)
    cdef _of_two(self, a, b)
    @cython.locals(found=list, targets=list, cost=Cost, array=View, storage=Storage)
    cdef _scanned(self, tuple args, dict kwargs)
    @cython.locals(cost=Cost, array=View, is_at_hand=bint)
    cdef call(self, tuple args, dict kwargs)
    @cython.locals(targets=list)
    cdef list _targets(self, tuple args, dict kwargs)
    @cython.locals(cost=Cost, targets=list, copied=list)
    cdef _placed(self, tuple args, dict kwargs, list found, named)
    cdef _on_selections(self, tuple args, dict kwargs, list found)
    @cython.locals(cost=Cost, array=View, work=double, is_shared=bint, is_resident=bint)
    cdef bint _runs_on_device(
        self, tuple args, dict kwargs, list found, list targets, home, list copied
    ) except -1
    @cython.locals(array=View, is_outermost=bint)
    cdef _on_device(self, tuple args, dict kwargs, list found, list targets, home, list copied)
    cdef _count(self, reason, list found)
    @cython.locals(array=View, access=str)
    cdef _on_host(self, tuple args, dict kwargs, list found, list targets, home, list copied)
    @cython.locals(storage=Storage, found=list, claimed=list)
    cdef _with_numpy(self, tuple args, dict kwargs, list targets, home)


@cython.locals(array=View)
cdef bint _has_selection(list found) except -1
@cython.locals(array=View, other=View, first=double, second=double)
cdef bint _is_settled(a, b, Cost cost) except -1
@cython.locals(array=View)
cdef bint _is_only_on_device(value) except -1
@cython.locals(array=View)
cdef double _size_on_device(value) except? -2
@cython.locals(array=View, storage=Storage)
cdef _common_home(list found)
@cython.locals(array=View)
cdef _home_of(list found, bint must_agree)
@cython.locals(array=View)
cdef bint _is_viewed_on_host(list found, bint is_conversion) except -1
@cython.locals(array=View)
cdef bint _follows_data(Cost cost, double work, list found, home, bint is_resident) except -1
