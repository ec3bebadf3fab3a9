cimport cython

from .._meta.layout cimport Layout, dense
from .access cimport node_of, readable
from .graph cimport leaf
from .readers cimport release
from .storage cimport View, device_storage

@cython.locals(layout=Layout)
cpdef download(View view)
cpdef read_element(View view, offset)
cpdef write_element(View view, offset, element)
