cimport cython

from .._engine.storage cimport Storage, View
from .._meta.settings cimport Settings
from .work cimport dtype_in, is_array, order_of, size_of

cdef Settings settings
cdef object _HostArray
cdef double _NEVER, _GPU_SPEEDUP, _CACHED_ELEMENTS, _RECYCLED_ELEMENTS, _MEMORY_NS
cdef double _SNAPSHOT_MARKUP
cdef double _FAR_BEYOND_LIMIT, _NOTICEABLE, _SHORT_ROW_SLOWDOWN, _STRIDED_SLOWDOWN
cdef Py_ssize_t _SHORT_ROW, _SMALL_BYTES, _REMEMBERED_SHAPES


@cython.final
cdef class Speeds:
    cdef public double launch, upload, download, per_byte, planning, loading, opening, building


@cython.final
cdef class Cost:
    cdef public object measure, written
    cdef public double host_ns, launches, cpu_speedup, launches_per_column, limit, limit_of_one
    cdef public str side, access
    cdef public bint converts, reduces


@cython.locals(array=View)
cpdef bint is_any_lent(list arrays) except -1
cpdef bint must_stay_on_host(list found, list targets, backend) except -1
@cython.locals(
    array=View, storage=Storage, speeds=Speeds, uses=dict, itemsize=Py_ssize_t, is_complex=bint,
    slowdown=double, unit_ns=double, gpu_ns=double, cpu_ns=double,
    host_ns=double, device_ns=double, launches=double, speedup=double, gain=double,
    going_up=double, going_down=double, new_bytes=double, copy_ns=double,
    is_faster=bint, on_device=bint, is_here=bint, is_cheaper=bint, trips=int,
    has_device_operand=bint, gained=double, gpu=Speeds, cpu=Speeds, shapes=dict, read=double,
    needs_download=bint, is_noticeable=bint, is_far_beyond=bint, order=double,
    small_downloads=double, price=double,
)
cpdef bint prefers_device(
    str name, Cost cost, double work, list found, list targets, device, list copied
) except -1
@cython.locals(array=View)
cdef bint _stays_on_gpu(list found, device) except -1
@cython.locals(waits=int)
cdef int _memory_waits(Cost cost, double work, list found) except -1
@cython.locals(size=Py_ssize_t)
cdef double _slowdown_of(array, Cost cost, double work) except -1
cdef double _price(Storage storage, double fixed_ns, Speeds speeds, int trips) except -1
@cython.locals(move_ns=double)
cdef bint _copy_is_cheaper(Storage storage, double copy_ns, Speeds speeds) except -1
@cython.locals(array=View, storage=Storage, source=Storage)
cpdef inherit_credit(result, list found)
cdef bint _is_small_part(View array) except -1
