cimport cython

from .._array.make cimport allocate, cast, view_of
from .._engine.access cimport readable, writable
from .._engine.plans.gemm cimport Plan, Step
from .._engine.storage cimport View
from .._meta.layout cimport Layout
from .._meta.primitives cimport pack_long

@cython.locals(left=Layout, right=Layout)
cpdef matrix_product(View a, View b, dtype, bint a_is_matrix=*, bint b_is_matrix=*)
cpdef working_dtype(dtype)
@cython.locals(step=Step, layout=Layout)
cpdef run_product(Plan plan, View c, View a, View b, alpha=*, beta=*)
cdef tuple _at(buffer, View array)
cdef list _launches(Plan plan, c, a, b, parts, alpha, beta)
