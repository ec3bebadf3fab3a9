cimport cython

from ..._array.make cimport array_or_scalar, cast
from ..._engine.rules.reshapes cimport pending_copy
from ..._engine.storage cimport View
from ..._meta.layout cimport Layout

cdef bint _is_bound_by_memory(View matrix, View vector, dtype) except -1
@cython.locals(left=Layout, right=Layout)
cpdef contract(View a, View b, dtype, bint a_is_matrix, bint b_is_matrix)
@cython.locals(left=Layout, right=Layout)
cdef _plain_product(a, b)
