cimport cython

from .._engine.storage cimport Storage, View, device_view, host_storage, host_view
from .._meta.layout cimport Layout, strided
from .._meta.primitives cimport extent_of, rank_of
from .._meta.settings cimport Settings
from .._meta.views cimport index_layout
from .calls cimport Routine, host_is_open, host_operand
from .estimates cimport Cost
from .ufunc cimport ufunc
from .wrapping cimport adopted_from, lend, new_array, new_scalar, new_view

cdef Settings settings
cdef object _HostArray
cdef frozenset _INTEGERS
cdef set PLAIN
cdef dict _METHODS, _OPERATORS, UFUNCS
cdef Cost _COPY
cdef Routine _SQUARE
cdef Routine _GET_VIEW, _GET_ELEMENT, _GET_SELECTION, _SET_VIEW, _SET_PART, _SET_SELECTION

cdef Routine _operator(str name)
cdef _binary(str name, View array, other, bint is_reflected)
@cython.locals(found=Routine)
cdef _method(str name, tuple args, dict kwargs)
@cython.locals(found=Routine)
cdef _function(str name, View array)
@cython.locals(function=ufunc)
cdef _dispatched_ufunc(original, str method, tuple inputs, dict kwargs)
cdef bint _is_at_hand(View array) except -1
cdef Py_ssize_t _length(View array) except -1
cdef bint _is_basic(key) except -1
cdef bint _is_basic_item(item) except -1
cdef bint _picks_element(key, Py_ssize_t ndim) except -1
@cython.locals(index=View)
cdef bint _is_small_index(View array, key) except -1
cdef _view_on_device(View array, key)
@cython.locals(layout=Layout)
cdef _transposed(View array)
cdef _view_with(View array, Layout layout, Py_ssize_t shift)
@cython.locals(part=View)
cdef _assign(View array, key, value)
cdef bint _is_assigned_on_device(View array, key, value) except -1
cdef _item(View array, key)


cdef class Array(View):
    pass


cdef class ndarray(Array):
    pass
