cimport cython

from .._engine.access cimport node_of
from .._engine.storage cimport View
from .._engine.write cimport assign
from .._meta.layout cimport Layout

cpdef check_writeable(View array, role=*)
@cython.locals(source=View)
cpdef copy_into(View target, value)
@cython.locals(layout=Layout)
cpdef View fitted(View value, shape)
