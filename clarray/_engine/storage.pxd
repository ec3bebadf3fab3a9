cimport cython

from .._meta.layout cimport Layout, layout_of
from .._meta.primitives cimport address_of, element_count, new_instance, weak_reference
from .state cimport State


@cython.final
cdef class Storage:
    cdef public object device, host, value, loan, memos, selection, _backend
    cdef public str blank
    cdef public bint is_on_host, is_host_only, is_shared, is_wanted_on_device
    cdef public int writers
    cdef public double credit
    cdef object __weakref__

    cpdef present_node(self)
    @cython.locals(layout=Layout)
    cpdef Py_ssize_t byte_count(self) except -1
    cpdef resolve(self)
    cpdef bint is_lent(self) except -1
    cpdef bring_to_host(self)
    cpdef claim_for_host(self)
    cpdef leave_host(self)


cdef class View:
    cdef public Storage _storage
    cdef public object _base, _host
    cdef public Layout _known_layout
    cdef public Py_ssize_t _size, _start
    cdef public bint _may_write
    cdef object __weakref__

    cdef Layout _present_layout(self)
    @cython.locals(own=Layout, others=Layout)
    cdef bint _is_same_view(self, View other) except -1


cdef object _HostArray
cdef State state

@cython.locals(storage=Storage)
cdef Storage _new_storage(device, host, value, backend)
cpdef Storage host_storage(device, host)
cpdef Storage device_storage(backend, node)
@cython.locals(known=list)
cdef _register(reference)
@cython.locals(view=View)
cpdef View device_view(kind, Storage storage, Layout layout, Py_ssize_t offset, base, bint writeable)
@cython.locals(view=View)
cpdef View host_view(kind, Storage storage, host, base)
