"""Sliding a window over an array.

The array is padded first. That costs a pass, but every tap is then a fixed offset, and one small
kernel serves all ranks, boundary modes and shapes of window.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import allocate, contiguous
from ..._array.reshaping import permuted
from ..._codegen.expressions import cast
from ..._engine.launch import KernelFile, Written
from ..._meta.dtypes import DType
from ..._meta.layout import Shape
from ..._runtime.watchdog import weight_of
from .padding import Boundary, Margins, in_rows, padded, row_axis
from .rows import Lanes, Rows, launch, table

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_SHORT_ROW = 32
_LARGEST_KEPT_WINDOW = 2**13


class Window(NamedTuple):
    """It takes every position at which it lies within the array and its margins."""

    shape: Shape
    margins: Margins
    taps: bytes  # int64 flat indices into `shape`, in the order in which they are taken

    @classmethod
    def of(cls, shape: Shape, origins: Shape, taps: numpy.ndarray) -> "Window":
        """The result has the array's shape. `origins` move the window back from the centre."""
        before = tuple([n // 2 + origin for n, origin in zip(shape, origins, strict=True)])
        after = tuple([n - 1 - margin for n, margin in zip(shape, before, strict=True)])
        return cls(shape, Margins(before, after), taps.astype(numpy.int64).tobytes())

    @property
    def tap_count(self) -> int:
        return len(self.taps) // 8


class Operator(NamedTuple):
    """A kernel that includes `kernels/ndimage/window.cl`."""

    path: str
    name: str
    working: DType
    parameters: dict[str, object]
    arguments: tuple[Any, ...]
    lanes: Lanes | None = None
    passes: int = 1  # over the window


class _Plan(NamedTuple):
    axes: Shape | None  # the order in which to take the array's axes, if not their own
    margins: Margins
    shape: Shape
    rows: Rows
    offsets: Array


def slid(x: Array, window: Window, boundary: Boundary, operator: Operator, dtype: DType) -> Array:
    """What `operator` makes of the window at each position, in C order."""
    backend = x._storage.backend
    lanes = operator.lanes or Lanes.of(backend)
    plan = _kept_plan if window.tap_count <= _LARGEST_KEPT_WINDOW else _plan
    axes, margins, shape, rows, offsets = plan(backend, lanes, x.shape, window)
    source = padded(x if axes is None else permuted(x, axes), margins, boundary)
    result = allocate(backend, dtype, shape)
    kernels = KernelFile(
        backend,
        operator.path,
        T=x.dtype,
        W=operator.working,
        O=dtype,
        OUTER=rows.outer_axes,
        **{"NARROWED(v)": cast("(v)", operator.working, dtype, lanes.width)},
        **lanes.parameters(),
        **operator.parameters,
    )
    arguments = source, Written(result), offsets, window.tap_count, rows.packed, *operator.arguments
    work = 4 * result.size * window.tap_count * operator.passes * weight_of(operator.working)
    launch(backend, kernels, operator.name, rows.work_items, *arguments, work=work)
    return result if axes is None else contiguous(permuted(result, inverse(axes)))


def inverse(axes: Shape) -> Shape:
    return tuple(map(axes.index, range(len(axes))))


def _plan(backend: "Backend", lanes: Lanes, shape: Shape, window: Window) -> _Plan:
    larger = window.margins.around(shape)
    result = tuple([n - extent + 1 for n, extent in zip(larger, window.shape, strict=True)])
    busy = [n != m or extent > 1 for n, m, extent in zip(shape, larger, window.shape, strict=True)]
    axes, longest = list(range(len(shape))), result.index(max(result))
    # A short row, such as the colours of a pixel, would leave most lanes idle.
    if math.prod(result[row_axis(result, busy) :]) < _SHORT_ROW <= result[longest]:
        axes.append(axes.pop(longest))

    def ordered(values: Any) -> Any:
        return tuple([values[axis] for axis in axes])

    larger, result = ordered(larger), ordered(result)
    places = numpy.unravel_index(numpy.frombuffer(window.taps, numpy.int64), window.shape)
    offsets = numpy.ravel_multi_index(ordered(places), larger).astype(numpy.int64)
    axis = row_axis(result, ordered(busy))
    return _Plan(
        None if axes == sorted(axes) else tuple(axes),
        Margins(*map(ordered, window.margins)),
        result,
        Rows.of(lanes, in_rows(result, axis), in_rows(larger, axis)),
        table(backend, offsets),
    )


_kept_plan = lru_cache(128)(_plan)
