cimport cython

from .._engine.storage cimport View

cdef object _HostArray
cdef double _NEGLIGIBLE

@cython.locals(array=View, size=double)
cpdef double size_of(value) except? -1
cpdef bint is_array(value) except -1
@cython.locals(array=View)
cpdef tuple shape_of(value)
@cython.locals(array=View)
cpdef dtype_in(value)
cpdef first_argument(tuple args, dict kwargs)
cdef _argument(tuple args, dict kwargs, Py_ssize_t position, str name)
@cython.locals(count=double)
cpdef double count_of(value) except? -1
cdef double _number(value, double default) except? -1
@cython.locals(size=double)
cpdef double total(list found, tuple args, dict kwargs) except? -1
@cython.locals(bound=double, largest=double, size=double, are_alike=bint)
cpdef double broadcast(list found, tuple args, dict kwargs) except? -1
@cython.locals(array=View, size=double)
cpdef double resident(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double, axis=Py_ssize_t, ndim=Py_ssize_t, position=Py_ssize_t, items=tuple)
cpdef double selected(list found, tuple args, dict kwargs) except? -1
cpdef double order_of(list found) except? -1
cpdef double one(list found, tuple args, dict kwargs) except? -1
cpdef double converted(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double)
cpdef double outer(list found, tuple args, dict kwargs) except? -1
cpdef double of_shape(list found, tuple args, dict kwargs) except? -1
cpdef double of_second_shape(list found, tuple args, dict kwargs) except? -1
cpdef double square(list found, tuple args, dict kwargs) except? -1
cpdef double rectangle(list found, tuple args, dict kwargs) except? -1
cpdef double diagonal(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double)
cpdef double side(list found, tuple args, dict kwargs) except? -1
cpdef double cast(list found, tuple args, dict kwargs) except? -1
cpdef double sets(list found, tuple args, dict kwargs) except? -1
cpdef double stepped(list found, tuple args, dict kwargs) except? -1
cpdef double spaced(list found, tuple args, dict kwargs) except? -1
cpdef double mesh(list found, tuple args, dict kwargs) except? -1
cpdef double repeated(list found, tuple args, dict kwargs) except? -1
cpdef double second(list found, tuple args, dict kwargs) except? -1
cpdef double first(list found, tuple args, dict kwargs) except? -1
cpdef double taken(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double)
cpdef double product(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double)
cpdef double contraction(list found, tuple args, dict kwargs) except? -1
@cython.locals(size=double)
cpdef double elimination(list found, tuple args, dict kwargs) except? -1
