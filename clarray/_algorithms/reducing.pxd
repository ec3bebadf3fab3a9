from .._array.make cimport cast, view_of, wrap
from .._engine.reduce cimport reduce
from .._engine.rules.reshapes cimport pending_copy
from .._engine.storage cimport View
from .._meta.layout cimport iteration_order

cpdef run_reducer(View a, tuple axes, reducer)
cpdef bint takes_one_kernel(View a, tuple axes) except -1
