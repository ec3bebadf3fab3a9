cimport cython

from ..._meta.primitives cimport pack_long
from ..graph cimport Node, new_leaf
from ..trace cimport Trace

@cython.locals(node=Node, values=dict, last_use=dict)
cpdef run_generic(backend, Trace trace, dict outputs)
@cython.locals(arguments=list, block=list)
cdef _run_step(backend, operation, list operands)
