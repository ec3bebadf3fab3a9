"""What each of NumPy's functions costs, for the placement rule.

The times are NumPy's for each unit of work, to within a factor of two or so, and the speed-ups
those of two CPU cores; `benchmarks/functions.py` shows both. A method costs what its function does.
"""

from typing import Any

from . import work
from .placement import Cost
from .work import Args, Keywords

_COSTS: dict[str, Cost] = {}
# A few passes over the operands, and no gain on a CPU device.
_USUAL = Cost(work.total, 2, launches=3)


def cost_of(name: str) -> Cost:
    return _COSTS.get(name) or _COSTS.get(name.removeprefix("ndarray."), _USUAL)


def _define(names: str, cost: Cost, prefix: str = "") -> Cost:
    _COSTS.update({prefix + name: cost for name in names.split()})
    return cost


def _first(args: Args, kwargs: Keywords) -> Any:
    """The argument that is written to. If it is given by name, any may be."""
    return args[0] if args else tuple(kwargs.values())


def second_argument(args: Args, kwargs: Keywords) -> Any:
    return _first(args[1:], kwargs)


def _first_if(position: int, keyword: str, is_set: bool) -> Any:
    def written(args: Args, kwargs: Keywords) -> Any:
        given = args[position] if len(args) > position else kwargs.get(keyword, not is_set)
        return _first(args, kwargs) if bool(given) == is_set else None

    return written


def _in_place(cost: Cost) -> Cost:
    return Cost(cost.measure, cost.host_ns, cost.launches, cost.cpu_speedup, written=_first)


def of_operator(name: str) -> Cost:
    """For the name of a function of `operator`, such as "add" or "iadd"."""
    if name.startswith("i") and name != "invert":
        return _in_place(of_operator(name[1:]))
    function = {"floordiv": "floor_divide", "mod": "remainder"}.get(name, name)
    return _POWER if name == "pow" else _COSTS.get(function, CHEAP)


# Elementwise work fuses, which is where a CPU device gains.
CHEAP = _define(
    """add subtract multiply negative positive absolute fabs sign square conjugate maximum minimum
    fmax fmin equal not_equal less less_equal greater greater_equal logical_and logical_or
    logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift floor
    ceil trunc rint isnan isinf isfinite signbit copysign divide reciprocal deg2rad rad2deg degrees
    radians""",
    Cost(work.broadcast, 0.5, cpu_speedup=3),
)
_define("sqrt where clip round around fix heaviside", Cost(work.broadcast, 1.2, cpu_speedup=3))
COSTLY = _define(
    """exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh
    arcsinh arccosh arctanh power float_power cbrt hypot logaddexp logaddexp2""",
    Cost(work.broadcast, 4, cpu_speedup=3),
)
# Most are squares, which NumPy multiplies out.
_POWER = Cost(work.broadcast, 1, cpu_speedup=3)
_define(
    "floor_divide remainder fmod divmod modf ldexp gcd lcm nextafter spacing bitwise_count",
    Cost(work.broadcast, 4, cpu_speedup=1.5),
)
_define("frexp", Cost(work.broadcast, 1, cpu_speedup=0.15))
_define("sinc i0 angle isclose allclose select polyval", Cost(work.broadcast, 6, 2, cpu_speedup=2))
_define("nan_to_num", Cost(work.total, 4, cpu_speedup=2, written=_first_if(1, "copy", False)))
_define(
    """copy flatten roll concatenate concat stack hstack vstack dstack column_stack row_stack diff
    zeros_like ones_like full_like pad""",
    Cost(work.total, 0.4, cpu_speedup=2),
)
_define("astype", Cost(work.cast, 0.5, cpu_speedup=2))
_define("gradient cross", Cost(work.total, 3, launches=6, cpu_speedup=2))
_define("copyto fill", Cost(work.first, 0.3, cpu_speedup=1.5, written=_first))

# Reductions and scans
REDUCTION = _define(
    "sum prod max min amax amin mean any all argmax argmin count_nonzero ptp",
    Cost(work.total, 0.35, launches=2, cpu_speedup=2, reduces=True),
)
_define(
    """std var average nansum nanprod nanmean nanstd nanvar trapezoid linalg.norm
    linalg.vector_norm""",
    Cost(work.total, 1.5, launches=3, cpu_speedup=2),
)
SOFTMAX = Cost(work.total, 8, launches=4, cpu_speedup=2)
SCAN = _define("cumsum cumprod cumulative_sum cumulative_prod", Cost(work.total, 2, 3, 1.5))
_define("histogram histogram2d histogramdd", Cost(work.total, 8, launches=8, cpu_speedup=2))

# Sorting
_SORT = _define("sort sort_complex", Cost(work.total, 8, launches=8, cpu_speedup=0.4))
_define("argsort lexsort", Cost(work.total, 25, launches=10, cpu_speedup=0.5))
_define("partition argpartition", Cost(work.total, 2, launches=10, cpu_speedup=0.1))
_define("sort partition", _in_place(_SORT), "ndarray.")
_define(
    """unique unique_all unique_counts unique_inverse unique_values union1d intersect1d setdiff1d
    setxor1d isin""",
    Cost(work.sets, 12, launches=20, cpu_speedup=0.4),
)
_define("median nanmedian", Cost(work.total, 8, 10, written=_first_if(3, "overwrite_input", True)))
_define(
    "quantile percentile nanquantile nanpercentile",
    Cost(work.total, 10, launches=15, written=_first_if(4, "overwrite_input", True)),
)

# Picking and putting: the work is the elements picked, whatever the size of the table.
_define("searchsorted", Cost(work.second, 40, launches=2, cpu_speedup=1.2))
_define("interp digitize", Cost(work.first, 20, launches=4, cpu_speedup=1.2))
_define("take", Cost(work.taken, 1.5, launches=4))
_define("take_along_axis", Cost(work.second, 3, launches=4))
_define("put put_along_axis", Cost(work.second, 3, launches=6, cpu_speedup=0.3, written=_first))
_define("place putmask", Cost(work.first, 2, launches=4, written=_first))
_define("fill_diagonal", Cost(work.side, 2, launches=2, written=_first))
_define("trace linalg.trace", Cost(work.side, 2, launches=2))
_define("byteswap", Cost(work.total, 1, written=_first_if(1, "inplace", True)), "ndarray.")
_define("setfield", Cost(work.first, 1, written=_first), "ndarray.")
_define("item min_scalar_type", Cost(work.one))
ELEMENT = Cost(work.one)
SELECTION = Cost(work.selected, 3, launches=4, cpu_speedup=3)
ASSIGNMENT = Cost(work.selected, 0.4, cpu_speedup=3, written=_first)
SCATTER = Cost(work.selected, 1.5, launches=3, cpu_speedup=1.5, written=_first)
FLAT_SELECTION = Cost(work.flat_selected, 2, launches=4)
FLAT_ASSIGNMENT = Cost(work.flat_selected, 2, launches=6, written=_first)
UFUNC_METHODS = {
    "reduce": REDUCTION,
    "accumulate": SCAN,
    "reduceat": Cost(work.total, 1, launches=5),
    "outer": Cost(work.outer, 0.7, cpu_speedup=3),
    "at": Cost(work.second, 4, launches=20, cpu_speedup=0.2, written=_first),
}

# New arrays
_define("zeros empty", Cost(work.of_shape, 0.3, access="blank"))
_define("empty_like", Cost(work.resident, 0.3, side="data", access="blank"))
_define("ones full", Cost(work.of_shape, 0.3, cpu_speedup=2))
_define("indices", Cost(work.of_shape, 1.5, launches=2, cpu_speedup=2))
_define("fromfunction", Cost(work.of_second_shape, 5, launches=3, cpu_speedup=2))
_define("resize", Cost(work.of_second_shape, 0.5, launches=2))
_define("arange", Cost(work.stepped, 0.6, cpu_speedup=2))
_define("linspace logspace geomspace", Cost(work.spaced, 1.5, launches=3, cpu_speedup=2))
_define("bartlett blackman hamming hanning kaiser", Cost(work.of_shape, 10, 2, cpu_speedup=2))
_define("fftfreq rfftfreq", Cost(work.of_shape, 1.5, launches=2), "fft.")
_define("eye identity", Cost(work.rectangle, 0.1, launches=2, cpu_speedup=0.1))
_define("tri tril_indices triu_indices mask_indices", Cost(work.rectangle, 1, launches=4))
_define("diag", Cost(work.diagonal, 0.1, launches=2, cpu_speedup=0.1))
_define("diagflat vander", Cost(work.square, 0.1, launches=2, cpu_speedup=0.1))
_define("outer kron linalg.outer", Cost(work.outer, 0.7, launches=2, cpu_speedup=2))
_define("meshgrid", Cost(work.mesh, 0.4, launches=2, cpu_speedup=2))
_define("tile repeat", Cost(work.repeated, 0.7, launches=2, cpu_speedup=1.2))
_define("mgrid.__getitem__", Cost(work.full_grid, 2, launches=3, cpu_speedup=2))
_define("ogrid.__getitem__ r_.__getitem__ c_.__getitem__", Cost(work.joined_ranges, 1, 3))

# Products and transforms, at which NumPy beats a CPU device.
PRODUCT = _define("matmul dot linalg.matmul", Cost(work.product, 0.2, 2, cpu_speedup=0.3))
_define("vdot vecdot matvec vecmat linalg.vecdot", Cost(work.total, 0.15, 2, cpu_speedup=0.5))
_define(
    "inner tensordot cov corrcoef linalg.tensordot linalg.multi_dot linalg.matrix_power",
    Cost(work.contraction, 0.5, launches=5, cpu_speedup=0.3),
)
_define("einsum", Cost(work.summation, 0.7, launches=5))
_define("convolve correlate polymul", Cost(work.outer, 0.15, launches=3))
_define(
    "fft ifft rfft irfft hfft ihfft fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn",
    Cost(work.total, 8, launches=4, cpu_speedup=0.3),
    "fft.",
)
_define("fftshift ifftshift", Cost(work.total, 0.4, launches=2, cpu_speedup=2), "fft.")

# LAPACK's time follows the elements, and a GPU's the columns, since it takes launches for each.
_define(
    "solve inv det slogdet cholesky tensorsolve tensorinv",
    Cost(work.elimination, 0.3, launches=6, cpu_speedup=0.1, launches_per_column=0.06),
    "linalg.",
)
for _names, _host_ns in [
    ("linalg.qr", 180),
    ("linalg.eigh", 100),
    ("linalg.eigvalsh", 25),
    ("linalg.svd linalg.pinv", 140),
    ("linalg.svdvals linalg.lstsq linalg.cond linalg.matrix_rank", 55),
]:
    _define(_names, Cost(work.total, _host_ns, 120, cpu_speedup=0.1, launches_per_column=0.8))
_define("polyfit", Cost(work.total, 50, launches=150, cpu_speedup=0.1))

# Views and questions, which run wherever the data is.
VIEW = _define(
    """transpose permute_dims matrix_transpose swapaxes moveaxis rollaxis squeeze expand_dims flip
    fliplr flipud rot90 diagonal atleast_1d atleast_2d atleast_3d broadcast_to broadcast_arrays
    unstack split array_split hsplit vsplit dsplit real imag ix_ view getfield to_device
    linalg.diagonal linalg.matrix_transpose lib.stride_tricks.as_strided
    lib.stride_tricks.sliding_window_view shape ndim size isscalar iscomplexobj isrealobj iterable
    can_cast common_type result_type isfortran shares_memory may_share_memory einsum_path
    diag_indices_from""",
    Cost(None, side="data"),
)
_define("reshape ravel", Cost(work.resident, 0.5, side="data"))
_define(
    """array asarray asanyarray ascontiguousarray asfortranarray require""",
    Cost(work.converted, 0.5, cpu_speedup=2, side="data", access="converts"),
)

# NumPy's own work by nature.
BY_NATURE = _define(
    """loadtxt genfromtxt fromfile fromstring fromregex fromiter format_float_positional
    format_float_scientific binary_repr base_repr busday_count busday_offset is_busday isnat
    datetime_as_string datetime_data info mintypecode""",
    Cost(work.total, side="host"),
)
_define(
    "save savez savez_compressed savetxt array2string array_repr array_str",
    Cost(work.total, side="host", access="exports"),
)
_define("asmatrix nested_iters", Cost(None, side="host", access="lends"))
_define("frombuffer", Cost(None, side="host"))
# These are gaps.
_define("linalg.eig linalg.eigvals", Cost(None, side="gap"))
# It takes launches for each coefficient, so no size makes it worth a device.
_define("polydiv", Cost(work.one, launches=100))
# The user's function makes the decisions, line by line.
_define("apply_along_axis", Cost(work.one, launches=4))
ON_DEVICE = Cost(None, side="device")
