"""Keeping launches short on a GPU that may also drive a display.

A desktop resets such a GPU when one kernel has run for about two seconds. So long work is launched
in pieces, of a quarter of a second each by a cautious estimate. Work is counted in operations, of
which a multiply-add in float32 is one.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from .._meta.dtypes import DType
from .drivers import nvidia

_NANOSECONDS = 2.5e8
# A work-item on its own may wait half a microsecond for memory at each step of a loop.
_LONGEST_WALK = 2**19
# Their compute units have 64 lanes or more. Intel's have 8, and Arm's as few as 4.
_WIDE_UNITS = ("NVIDIA", "AMD", "Advanced Micro Devices", "Apple")
# A desktop's GPU has few units for float64.
_FLOAT64_WEIGHT = 16

ADVICE = (
    "If this GPU also drives a display, the system's watchdog may have reset it "
    "because a kernel ran for more than about two seconds"
)


def may_reset(handle: Any, kind: str) -> bool:
    """Only NVIDIA's driver tells."""
    return nvidia.has_watchdog(handle) if nvidia.drives(handle) else kind == "gpu"


def limits_of(handle: Any, kind: str) -> tuple[float, int]:
    """The most operations for one launch, and the most steps for one work-item's loop."""
    if not may_reset(handle, kind):
        return math.inf, sys.maxsize
    per_nanosecond = 32 if any(name in handle.vendor for name in _WIDE_UNITS) else 4
    return _NANOSECONDS * per_nanosecond * handle.max_compute_units, _LONGEST_WALK


def weight_of(dtype: DType) -> int:
    """The operations that a multiply-add counts for."""
    if dtype.kind == "c":
        return 4 if dtype.itemsize == 8 else 4 * _FLOAT64_WEIGHT
    return _FLOAT64_WEIGHT if dtype.itemsize == 8 else 1 if dtype.kind == "f" else 4


def fused_work(size: int, cost: int, widest_value: int) -> float:
    """The operations on `size` elements of a graph with this cost and this size of its values."""
    return 4.0 * size * (cost + 1) * (_FLOAT64_WEIGHT if widest_value >= 8 else 1)


def pieces_of(
    global_size: Sequence[int], group_size: Sequence[int], count: int, compute_units: int
) -> Iterator[tuple[list[int], list[int]]]:
    """The size and offset of about `count` parts of a range of one or two axes, in order.

    Fewer groups than compute units would take no less time.
    """
    across = global_size[0] // group_size[0]
    down = math.prod(global_size[1:]) // math.prod(group_size[1:])
    groups = max(1, across * down // (count * compute_units)) * compute_units
    columns, rows = min(groups, across), max(1, groups // across)
    for top in range(0, down, rows):
        for left in range(0, across, columns):
            extents = min(columns, across - left), min(rows, down - top)
            yield _in_items(extents, group_size), _in_items((left, top), group_size)


def _in_items(groups: Sequence[int], group_size: Sequence[int]) -> list[int]:
    return [count * size for count, size in zip(groups, group_size, strict=False)]
