cimport cython

from .._meta.primitives cimport pack_long
from .access cimport readable, writable
from .plans.common cimport product
from .storage cimport View

@cython.locals(counts=tuple, sizes=tuple, axis=Py_ssize_t)
cpdef launch_sizes(name, groups, group_size)
