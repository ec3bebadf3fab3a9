"""NumPy's functions by name: the module that has each one's device path, and what a call costs.

Names are such as "sum", "linalg.solve" and "ufunc.reduce". A method, "ndarray.sum", has its
function's row. A module is imported when a call first needs it, so small work imports none.
"""

import importlib
import sys
from typing import Any

from .._meta.signals import HostData
from . import costs, work
from .costs import COPY, FUSED, PRODUCT, REDUCTION, SCAN, USUAL, VIEW, first_if, in_place
from .estimates import Cost
from .work import first_argument

MODULES: dict[str, str] = {}
_COSTS: dict[str, Cost] = dict(costs.UFUNCS)


def cost_of(name: str) -> Cost:
    return _COSTS.get(name) or _COSTS.get(name.removeprefix("ndarray."), USUAL)


class _DevicePaths(dict[str, Any]):
    """What runs a call that has been placed on the device, or None."""

    def __missing__(self, name: str) -> Any:
        if sys.is_finalizing():  # nothing can be imported any more
            return _left_to_numpy
        if module := MODULES.get(name) or MODULES.get(name.removeprefix("ndarray.")):
            dispatch = importlib.import_module("clarray._array.dispatch")
            self[name] = dispatch.for_users(name, _function_in(module, name))
        elif name.startswith("ndarray.__"):  # these two modules enter their own
            importlib.import_module("clarray._array.indexing")
            importlib.import_module("clarray._array.operators")
        return self.get(name)


def _left_to_numpy(*args: Any, **kwargs: Any) -> None:
    raise HostData


def _function_in(module: str, name: str) -> Any:
    """For "ndarray.sort", that is `ndarray_sort` if there is one, and otherwise `sort`."""
    members, parts = vars(importlib.import_module(f"clarray._routines.{module}")), name.split(".")
    whole = "_".join([part.strip("_") for part in parts])
    return members[whole if len(parts) > 1 and whole in members else parts[-1]]


DEVICE_PATHS = _DevicePaths()


def _row(module: str | None, names: str, cost: Cost = USUAL, prefix: str = "") -> None:
    for name in names.split():
        _COSTS[prefix + name] = cost
        if module:
            MODULES[prefix + name] = module


_CONVERSION = Cost(work.converted, 0.5, cpu_speedup=2, side="data", access="converts")
_ROUNDING = Cost(work.broadcast, 1.2, cpu_speedup=3)
_FORMULA = Cost(work.broadcast, 6, 2, cpu_speedup=2)
_MOMENT = Cost(work.total, 1.5, launches=3, cpu_speedup=2)
_STENCIL = Cost(work.total, 3, launches=6, cpu_speedup=2)
_LOOKUP = Cost(work.first, 20, launches=4, cpu_speedup=1.2)
_TRIANGLE = Cost(work.rectangle, 1, launches=4)
_SPARSE_SQUARE = Cost(work.square, 0.1, launches=2, cpu_speedup=0.1)
_SORT = Cost(work.total, 8, launches=8, cpu_speedup=0.4)
_TRACE = Cost(work.side, 2, launches=2)
_OUTER = Cost(work.outer, 0.7, launches=2, cpu_speedup=2)
_SLIDING = Cost(work.outer, 0.15, launches=3)
# NumPy beats a CPU device at products, and at transforms.
_BY_VECTOR = Cost(work.total, 0.15, 2, cpu_speedup=0.5)
_CONTRACTION = Cost(work.contraction, 0.5, launches=5, cpu_speedup=0.3)
_TENSOR_PRODUCT = Cost(work.tensor_product, 0.3, launches=3, cpu_speedup=0.3)
# LAPACK's time follows the elements, and a GPU's the columns, since it takes launches for each.
_ELIMINATION = Cost(work.elimination, 0.3, launches=6, cpu_speedup=0.1, launches_per_column=0.06)


def _spectral(host_ns: float, launches_per_column: float = 1.4) -> Cost:
    return Cost(work.total, host_ns, 120, cpu_speedup=0.1, launches_per_column=launches_per_column)


# Creation
_row("creation.filled", "zeros empty", Cost(work.of_shape, 0.3, access="blank"))
_row("creation.filled", "empty_like", Cost(work.resident, 0.3, side="data", access="blank"))
_row("creation.filled", "ones full", Cost(work.of_shape, 0.3, cpu_speedup=2))
_row("creation.filled", "zeros_like ones_like full_like", COPY)
_row("creation.from_data", "array asarray asanyarray ascontiguousarray asfortranarray", _CONVERSION)
_row("creation.from_data", "copy", COPY)
_row("creation.grids", "meshgrid", Cost(work.mesh, 0.4, launches=2, cpu_speedup=2))
_row("creation.grids", "indices", Cost(work.of_shape, 1.5, launches=2, cpu_speedup=2))
_row("creation.grids", "fromfunction", Cost(work.of_second_shape, 5, launches=3, cpu_speedup=2))
_row("creation.grids", "ix_", VIEW)
_row("creation.matrices", "eye identity", Cost(work.rectangle, 0.4, FUSED, cpu_speedup=0.3))
_row("creation.matrices", "tri", _TRIANGLE)
_row("creation.matrices", "tril triu")
_row("creation.matrices", "vander", _SPARSE_SQUARE)
_row("creation.ranges", "arange", Cost(work.stepped, 0.6, cpu_speedup=2))
_row("creation.ranges", "linspace logspace geomspace", Cost(work.spaced, 1.5, 3, cpu_speedup=2))

# Manipulation
_row("manipulation.assigning", "copyto fill", Cost(work.first, 0.3, 1, 1.5, written=first_argument))
_row("manipulation.blocks", "block")
_row("manipulation.editing", "delete insert trim_zeros")
_row("manipulation.editing", "resize", Cost(work.of_second_shape, 0.5, launches=2))
_row("manipulation.joining", "concatenate concat stack hstack vstack dstack", COPY)
_row("manipulation.joining", "column_stack row_stack", COPY)
_row("manipulation.joining", "append")
_row("manipulation.kinds", "astype", Cost(work.cast, 0.5, cpu_speedup=2))
_row("manipulation.kinds", "view to_device", VIEW)
_row("manipulation.kinds", "require", _CONVERSION)
_row("manipulation.kinds", "asarray_chkfinite")
_row("manipulation.padding", "pad", COPY)
_row("manipulation.rearranging", "flip fliplr flipud rot90", VIEW)
_row("manipulation.rearranging", "roll", COPY)
_row("manipulation.repeating", "tile repeat", Cost(work.repeated, 0.7, 2, cpu_speedup=1.2))
_row("manipulation.shapes", "reshape ravel", Cost(work.resident, 0.5, side="data"))
_row("manipulation.shapes", "flatten", COPY)
_row("manipulation.shapes", "transpose permute_dims matrix_transpose swapaxes moveaxis", VIEW)
_row("manipulation.shapes", "rollaxis squeeze expand_dims atleast_1d atleast_2d atleast_3d", VIEW)
_row("manipulation.shapes", "broadcast_to broadcast_arrays", VIEW)
_row("manipulation.splitting", "split array_split hsplit vsplit dsplit unstack", VIEW)

# Indexing: the work is the elements picked, whatever the size of the table.
_row("indexing.masked", "on_selections")
_row("indexing.advanced", "advanced.__getitem__ advanced.__setitem__")
_row("indexing.choosing", "choose")
_row("indexing.choosing", "select", _FORMULA)
_row("indexing.diagonals", "diagonal diag_indices_from", VIEW)
_row("indexing.diagonals", "diag", Cost(work.diagonal, 0.1, launches=2, cpu_speedup=0.1))
_row("indexing.diagonals", "diagflat", _SPARSE_SQUARE)
_row("indexing.diagonals", "fill_diagonal", in_place(_TRACE))
_row("indexing.diagonals", "tril_indices triu_indices mask_indices", _TRIANGLE)
_row("indexing.diagonals", "tril_indices_from triu_indices_from diag_indices")
_row("indexing.flat_indices", "ravel_multi_index unravel_index")
_row("indexing.flat_indices", "flatiter.__getitem__ flatiter.__setitem__")
_row("indexing.flat_indices", "item", costs.ELEMENT)
_row("indexing.notation", "mgrid.__getitem__", Cost(work.full_grid, 2, launches=3, cpu_speedup=2))
_row(
    "indexing.notation",
    "ogrid.__getitem__ r_.__getitem__ c_.__getitem__",
    Cost(work.joined_ranges, 1, 3),
)
_row("indexing.putting", "put put_along_axis", in_place(Cost(work.second, 3, 6, cpu_speedup=0.3)))
_row("indexing.putting", "place putmask", in_place(Cost(work.first, 2, launches=4)))
_row("indexing.stride_tricks", "as_strided sliding_window_view", VIEW, "lib.stride_tricks.")
_row("indexing.taking", "take", Cost(work.taken, 1.5, launches=4))
_row("indexing.taking", "take_along_axis", Cost(work.second, 3, launches=4))
_row("indexing.taking", "compress extract")

# Mathematics
_row("math.complex_numbers", "real imag", VIEW)
_row("math.complex_numbers", "angle", _FORMULA)
_row("math.complex_numbers", "real_if_close")
_row("math.convolution", "convolve correlate", _SLIDING)
_row("math.differences", "diff", COPY)
_row("math.differences", "gradient", _STENCIL)
_row("math.differences", "trapezoid", _MOMENT)
_row("math.differences", "ediff1d unwrap")
_row("math.emath", "sqrt log log2 log10 logn power arccos arcsin arctanh", USUAL, "lib.scimath.")
_row("math.extrema", "max min amax amin ptp", REDUCTION)
_row("math.extrema", "clip", _ROUNDING)
_row("math.interpolation", "interp", _LOOKUP)
_row("math.rounding", "round around fix", _ROUNDING)
_row("math.special_functions", "sinc i0", _FORMULA)
_row("math.sums", "sum prod", REDUCTION)
_row("math.sums", "cumsum cumprod cumulative_sum cumulative_prod", SCAN)

# Logic
_row("logic.closeness", "isclose allclose", _FORMULA)
_row("logic.closeness", "array_equal array_equiv")
_row("logic.number_kinds", "iscomplex isreal isposinf isneginf")
_row("logic.truth", "any all", REDUCTION)

# Statistics
_MEDIAN = Cost(work.total, 8, launches=10, written=first_if(3, "overwrite_input", True))
_QUANTILE = Cost(work.total, 10, launches=15, written=first_if(4, "overwrite_input", True))
_row("statistics.covariances", "cov corrcoef", _CONTRACTION)
_row("statistics.histograms", "histogram histogram2d histogramdd", Cost(work.total, 8, 8, 2))
_row("statistics.histograms", "bincount histogram_bin_edges")
_row("statistics.histograms", "digitize", _LOOKUP)
_row("statistics.moments", "mean", REDUCTION)
_row("statistics.moments", "std var average", _MOMENT)
_row("statistics.quantiles", "median nanmedian", _MEDIAN)
_row("statistics.quantiles", "quantile percentile nanquantile nanpercentile", _QUANTILE)

# Sorting, searching and sets
_SET = Cost(work.sets, 12, launches=20, cpu_speedup=0.4)
_row("sorting.searching", "argmax argmin count_nonzero", REDUCTION)
_row("sorting.searching", "where", _ROUNDING)
_row("sorting.searching", "nonzero flatnonzero argwhere")
_row("sorting.searching", "searchsorted", Cost(work.second, 40, launches=2, cpu_speedup=1.2))
_row("sorting.sets", "unique unique_all unique_counts unique_inverse unique_values", _SET)
_row("sorting.sets", "union1d intersect1d setdiff1d setxor1d isin", _SET)
_row("sorting.sorts", "sort sort_complex", _SORT)
_row("sorting.sorts", "argsort lexsort", Cost(work.total, 25, launches=10, cpu_speedup=0.5))
_row("sorting.sorts", "partition argpartition", Cost(work.total, 2, launches=10, cpu_speedup=0.1))
_row("sorting.sorts", "ndarray.sort ndarray.partition", in_place(_SORT))

# Linear algebra
_row("linalg.aliases", "linalg.matmul", PRODUCT)
_row("linalg.aliases", "linalg.vecdot", _BY_VECTOR)
_row("linalg.aliases", "linalg.tensordot", _TENSOR_PRODUCT)
_row("linalg.aliases", "linalg.outer", _OUTER)
_row("linalg.aliases", "linalg.cross")
_row("linalg.aliases", "linalg.trace", _TRACE)
_row("linalg.aliases", "linalg.diagonal linalg.matrix_transpose", VIEW)
_row("linalg.chains", "linalg.multi_dot linalg.matrix_power", _CONTRACTION)
_row("linalg.decompositions", "linalg.cholesky", _ELIMINATION)
_row("linalg.decompositions", "linalg.qr", _spectral(180, 0.2))
_row("linalg.decompositions", "linalg.eigh", _spectral(100, 0.6))
_row("linalg.decompositions", "linalg.eigvalsh", _spectral(25, 0.5))
_row("linalg.decompositions", "linalg.svd", _spectral(140))
_row("linalg.decompositions", "linalg.svdvals", _spectral(55))
_row("linalg.einsum", "einsum", Cost(work.summation, 0.7, launches=5))
_row("linalg.einsum", "einsum_path", VIEW)
_row("linalg.least_squares", "linalg.pinv", _spectral(140))
_row("linalg.least_squares", "linalg.lstsq linalg.cond linalg.matrix_rank", _spectral(55))
_row("linalg.matmul", "matmul ndarray.__imatmul__", PRODUCT)
_row("linalg.matmul", "vecdot matvec vecmat", _BY_VECTOR)
_row("linalg.norms", "linalg.norm linalg.vector_norm", _MOMENT)
_row("linalg.norms", "linalg.matrix_norm")
_row("linalg.products", "dot", PRODUCT)
_row("linalg.products", "vdot", _BY_VECTOR)
_row("linalg.products", "inner", _CONTRACTION)
_row("linalg.products", "tensordot", _TENSOR_PRODUCT)
_row("linalg.products", "outer kron", _OUTER)
_row("linalg.products", "cross", _STENCIL)
_row("linalg.products", "trace", _TRACE)
_row("linalg.solving", "solve inv det slogdet tensorsolve tensorinv", _ELIMINATION, "linalg.")

# The chapters of one module
_TRANSFORM = Cost(work.total, 8, launches=4, cpu_speedup=0.3)
_TRANSFORM_OF_AXES = Cost(work.total, 16, launches=5, cpu_speedup=0.3)
_row("bits", "packbits unpackbits")
_row("bits", "byteswap", Cost(work.total, 1, written=first_if(1, "inplace", True)))
_row("bits", "getfield", VIEW)
_row("bits", "setfield", in_place(Cost(work.first, 1)))
_row("fft", "fft ifft rfft irfft hfft ihfft", _TRANSFORM, "fft.")
_row("fft", "fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn", _TRANSFORM_OF_AXES, "fft.")
_row("fft", "fftshift ifftshift", Cost(work.total, 0.4, launches=2, cpu_speedup=2), "fft.")
_row("fft", "fftfreq rfftfreq", Cost(work.of_shape, 1.5, launches=2), "fft.")
_row("nan_functions", "nansum nanprod nanmean nanstd nanvar", _MOMENT)
_row("nan_functions", "nanmax nanmin nanargmax nanargmin nancumsum nancumprod")
_row("nan_functions", "nan_to_num", Cost(work.total, 4, 1, 2, written=first_if(1, "copy", False)))
_row("polynomials", "polyval", _FORMULA)
_row("polynomials", "polymul", _SLIDING)
_row("polynomials", "polyadd polysub polyder polyint poly roots")
_row("polynomials", "polyfit", Cost(work.total, 50, launches=150, cpu_speedup=0.1))
# It takes launches for each coefficient, so no size makes it worth a device.
_row("polynomials", "polydiv", Cost(work.one, launches=100))
_row("queries", "shape ndim size isscalar iscomplexobj isrealobj iterable isfortran", VIEW)
_row("queries", "can_cast common_type result_type shares_memory may_share_memory", VIEW)
_row("queries", "min_scalar_type", costs.ELEMENT)
_row("windows", "bartlett blackman hamming hanning kaiser", Cost(work.of_shape, 10, 2, 2))

# Callbacks. In `apply_along_axis`, the user's function makes the decisions, line by line.
_row("functional.applying", "piecewise apply_over_axes")
_row("functional.applying", "apply_along_axis", Cost(work.one, launches=4))

# The methods of ufuncs
_row("ufunc_methods.reduce", "ufunc.reduce", REDUCTION)
_row("ufunc_methods.accumulate", "ufunc.accumulate", SCAN)
_row("ufunc_methods.outer", "ufunc.outer", Cost(work.outer, 0.7, cpu_speedup=3))
_row("ufunc_methods.at", "ufunc.at", in_place(Cost(work.second, 4, launches=20, cpu_speedup=0.2)))
_row("ufunc_methods.at", "ufunc.reduceat", Cost(work.total, 1, launches=5))

# NumPy's own work by nature
_EXPORT = Cost(work.total, side="host", access="exports")
_row(None, "loadtxt genfromtxt fromfile fromstring fromregex fromiter info", costs.BY_NATURE)
_row(None, "format_float_positional format_float_scientific binary_repr base_repr", costs.BY_NATURE)
_row(None, "busday_count busday_offset is_busday isnat mintypecode", costs.BY_NATURE)
_row(None, "datetime_as_string datetime_data", costs.BY_NATURE)
_row(None, "save savez savez_compressed savetxt array2string array_repr array_str", _EXPORT)
_row(None, "asmatrix nested_iters", Cost(None, side="host", access="lends"))
_row(None, "frombuffer", Cost(None, side="host"))

# Gaps
_row(None, "linalg.eig linalg.eigvals", Cost(None, side="gap"))
