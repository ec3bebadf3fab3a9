cimport cython

from .._engine.storage cimport Storage, View
from .._engine.thresholds cimport Thresholds
from .._meta.layout cimport Layout
from .work cimport dtype_in, is_array, order_of, shape_of, size_of

cdef Thresholds thresholds
cdef object _HostArray
cdef double _NEVER, _GPU_SPEEDUP, _CACHED_ELEMENTS, _RECYCLED_ELEMENTS, _MEMORY_NS
cdef double _SNAPSHOT_MARKUP, _NOTICEABLE, _SHORT_ROW_SLOWDOWN, _STRIDED_SLOWDOWN
cdef double _COMPLEX_SLOWDOWN, _RECORDING_NS, _PATCH_NS
cdef Py_ssize_t _SHORT_ROW


@cython.final
cdef class Speeds:
    cdef public double launch, upload, download, per_byte, planning, loading, opening, building


@cython.final
cdef class Cost:
    cdef public object measure, written
    cdef public double host_ns, launches, cpu_speedup, launches_per_column, limit, limit_of_one
    cdef public str side, access
    cdef public bint converts, reduces, assigns


@cython.final
cdef class Use:
    cdef Storage storage
    cdef double nbytes, copy_ns, launch_ns

    cdef double price(self, double fixed_ns, Speeds speeds, int trips) except -1
    cdef bint is_copy_cheaper(self, Speeds speeds) except -1


@cython.final
cdef class Estimate:
    cdef Speeds speeds
    cdef list uses
    cdef Py_ssize_t itemsize
    cdef double host_ns, gpu_ns, cpu_ns, device_ns
    cdef double going_up, going_down, small_downloads, large_downloads, new_bytes
    cdef bint is_complex, has_device_operand, needs_download

    @cython.locals(
        gpu=Speeds, cpu=Speeds, itemsize=Py_ssize_t, slowdown=double, unit_ns=double,
        launches=double, speedup=double, is_noticeable=bint,
    )
    cdef weigh(self, Cost cost, double work, list found)
    cdef choose_speeds(self, bint is_cpu)
    @cython.locals(array=View, use=Use, read=double)
    cdef bint list_operands(self, list found, list targets) except -1
    @cython.locals(use=Use, has_pending_operand=bint)
    cdef share_launches(self, Cost cost, double work)
    @cython.locals(use=Use)
    cdef Use _use_of(self, Storage storage)
    @cython.locals(use=Use, storage=Storage, speeds=Speeds, price=double, trips=int)
    cdef price_moves(self)
    @cython.locals(
        use=Use, storage=Storage, gain=double, downloads=double, spared=double, is_faster=bint,
        is_here=bint,
    )
    cdef settle_credits(self, bint on_device, list copied)


@cython.locals(waits=int)
cdef int _memory_waits(Cost cost, double work, list found) except -1
@cython.locals(size=double, shape=tuple)
cdef double _slowdown_of(array, Cost cost, double work) except -1
@cython.locals(array=View, layout=Layout)
cdef bint _lies_apart(value) except -1
