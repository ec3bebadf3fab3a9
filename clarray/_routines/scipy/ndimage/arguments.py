"""The arguments that `scipy.ndimage`'s functions share. SciPy words the errors of bad ones."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ...._algorithms.ndimage.padding import Boundary, Mode, Witness
from ...._algorithms.ndimage.windows import Window
from ...._array.classes import Array
from ...._array.complex_parts import complex_of, parts_of
from ...._array.convert import as_array, check_out, deliver, device_dtype
from ...._array.make import cast, copy_of
from ...._meta.dtypes import FLOAT16, FLOAT64, DType, real_dtype
from ...._meta.layout import Shape
from ...._meta.settings import settings
from ..inputs import on_host, require

ANY_KIND = "biufc"
_MODES = {
    "nearest": Mode.NEAREST,
    "wrap": Mode.PERIODIC,
    "grid-wrap": Mode.PERIODIC,
    "reflect": Mode.REFLECT,
    "grid-mirror": Mode.REFLECT,
    "mirror": Mode.MIRROR,
    "constant": Mode.CONSTANT,
    "grid-constant": Mode.CONSTANT,
}
# What one tap of a window takes for each result. The GPU's is that of a modest one.
_CPU_TAP_NS, _GPU_TAP_NS = 0.12, 0.002


def affordable_taps(x: Array, scipy_ns: float) -> float:
    """How many taps take as long as SciPy does for one result."""
    tap_ns = _CPU_TAP_NS if x._storage.backend.is_cpu else _GPU_TAP_NS
    return math.inf if settings.forces_device else scipy_ns / tap_ns


def require_gain(x: Array, taps: float, scipy_ns: float) -> None:
    """For filters whose time here grows faster with the window than SciPy's."""
    require(taps < affordable_taps(x, scipy_ns))


def require_many(count: int, least: int) -> None:
    """For work with too few independent parts to keep a device busy."""
    require(count >= least or settings.forces_device)


def image(value: Any, kinds: str = "biuf", beside: Array | None = None) -> Array:
    x = as_array(value, backend=None if beside is None else beside._storage.backend)
    require(x.ndim and x.size and x.dtype.kind in kinds and x.dtype != FLOAT16)
    return x


def small(value: Any, dtype: Any = None) -> numpy.ndarray:
    """Weights, a footprint or the like, on the host, where they decide what is launched."""
    value = on_host(value)
    require(value.dtype.kind in "biuf")
    return numpy.asarray(value, dtype)


def plain(value: Any) -> Any:
    """NumPy's form of one of our arrays or scalars. Anything else stays as it is."""
    return small(value)[()] if isinstance(value, Array) else value


def per_axis(value: Any, count: int) -> list[Any]:
    value = plain(value)
    if isinstance(value, (int, float, str)) or not numpy.iterable(value):
        return [value] * count
    values = list(map(plain, value))
    require(len(values) == count)
    return values


def axes_of(axes: Any, x: Array) -> Shape:
    return tuple(range(x.ndim)) if axes is None else normalize_axis_tuple(axes, x.ndim)


class Output:
    """An `output=`: an array to fill, the dtype of a new one, or None."""

    def __init__(self, output: Any, usual: DType, shape: Shape) -> None:
        self._array = output if is_array(output) else None
        if self._array is None:
            require(output is None or isinstance(output, (type, numpy.dtype, str)))
            self.dtype = usual if output is None else device_dtype(output)
            require(self.dtype.kind != "b" or not isinstance(output, str))
        else:
            check_out(output)
            require(output.shape == shape)
            self.dtype = output.dtype
        require(self.dtype != FLOAT16 and (self.dtype.kind == "c") == (usual.kind == "c"))

    def filled(self, result: Array) -> Any:
        return cast(result, self.dtype) if self._array is None else deliver(result, self._array)


def is_array(value: Any) -> bool:
    return isinstance(value, (Array, numpy.ndarray))


def by_parts(
    function: Callable[[Array, DType, float], Array], x: Array, dtype: DType, cval: Any
) -> Array:
    """`function(x, dtype, cval)`, for the real and the imaginary part if there are two."""
    if x.dtype.kind != "c":
        return function(x, dtype, real_number(cval))
    (real, imag), fill, part = parts_of(x), complex(cval), real_dtype(dtype)
    return complex_of(function(real, part, fill.real), function(imag, part, fill.imag), dtype)


def real_number(value: Any) -> float:
    if type(value) is float:
        return value
    number = small(value)
    require(not number.ndim)
    return float(number)


def copied(x: Array, dtype: DType) -> Array:
    """The result of a filter that has nothing to do."""
    return copy_of(x, dtype, "C")


def mode_named(mode: str) -> Mode:
    return _MODES[mode]


def extended(
    x: Array, mode: str, cval: float, witness: Witness | None = None
) -> tuple[Array, Boundary]:
    """`x` in a dtype that holds the constant, and its boundary."""
    if mode_named(mode) != Mode.CONSTANT:
        return x, Boundary(mode_named(mode), 0, witness)
    if cval and not numpy.array_equal(numpy.array(cval).astype(x.dtype), numpy.array(cval), True):
        x = cast(x, FLOAT64)
    return x, Boundary(Mode.CONSTANT, cval, witness)


def window_over(
    rank: int, axes: Shape, shape: Shape, origins: Sequence[Any], taps: numpy.ndarray
) -> Window:
    """As in SciPy, the axes of `shape` are `axes` in rising order, whatever their own."""
    require(len(shape) == len(axes) and taps.size)
    extents, moves = [1] * rank, [0] * rank
    for axis, extent in zip(sorted(axes), shape, strict=True):
        extents[axis] = extent
    for axis, origin in zip(axes if len(axes) < rank else sorted(axes), origins, strict=True):
        moves[axis] = operator.index(origin)
    window = Window.of(tuple(extents), tuple(moves), taps)
    require(min(window.margins.before + window.margins.after) >= 0)
    return window


def mirrored(origins: Sequence[Any], shape: Sequence[int]) -> list[int]:
    """The origins of a window that has been flipped."""
    return [-origin - 1 + extent % 2 for origin, extent in zip(origins, shape, strict=True)]


def boxes_along(axes: Shape, size: Any, mode: Any, origin: Any) -> list[tuple[Any, ...]]:
    """The axis, size, mode and origin of each pass of a separable filter."""
    given = zip(axes, *[per_axis(value, len(axes)) for value in (size, mode, origin)], strict=True)
    return [(axis, int(size), mode, origin) for axis, size, mode, origin in given if size > 1]
