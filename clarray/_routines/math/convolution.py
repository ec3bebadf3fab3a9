"""Correlation and convolution in one dimension, summed directly as NumPy sums them."""

from typing import Any

import numpy

from ..._algorithms.correlation import correlated
from ..._array.classes import Array
from ..._array.convert import as_arrays
from ..._array.make import cast, contiguous, copy_of
from ..._array.precision import held
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT32
from ..common.axes import check_vector
from ..indexing.stride_tricks import sliding_window_view
from ..manipulation.shapes import atleast_1d
from . import sums

__all__ = ["convolve", "correlate"]

_MODES = ("valid", "same", "full")  # in the order of NumPy's numbers for them
# Fewer sums than this cannot occupy a GPU, unless each is itself split up as in a reduction.
_FEW_SUMS = 4096


def correlate(a: Any, v: Any, mode: Any = "valid") -> Any:
    a, v = _sequences(*as_arrays(a, v))
    if len(v) <= len(a):
        return _sliding_sums(a, v.conj(), mode)
    return copy_of(_sliding_sums(v.conj(), a, mode)[::-1])


def convolve(a: Any, v: Any, mode: Any = "full") -> Any:
    a, v = sorted(_sequences(*atleast_1d(*as_arrays(a, v))), key=len, reverse=True)
    return _sliding_sums(a, v[::-1], mode)


def _sequences(a: Array, v: Array) -> tuple[Any, Any]:
    for name, x in (("a", a), ("v", v)):
        check_vector(x)
        if not x.size:
            raise ValueError(f"{name} cannot be empty")
    return a, v


def _sliding_sums(signal: Array, taps: Array, mode: Any) -> Array:
    """The sums of products as `taps` slides along `signal`, which is at least as long."""
    numpy.correlate([0], [0], mode)  # checks the mode
    mode = mode if isinstance(mode, str) else _MODES[mode]
    n, m = signal.size, taps.size
    count, lead = {"valid": (n - m + 1, 0), "same": (n, m // 2), "full": (n + m - 1, m - 1)}[mode]
    dtype = held(signal._storage.backend, numpy.result_type(signal.dtype, taps.dtype))
    working = FLOAT32 if dtype == FLOAT16 else dtype
    signal, taps = (contiguous(cast(x, dtype), working) for x in (signal, taps))
    if mode == "valid" and count < min(m, _FEW_SUMS):
        products = ufuncs.multiply._apply(sliding_window_view(signal, m), taps, order="C")
        return cast(sums.sum(products, 1, working), dtype)
    return cast(correlated(signal, taps, count, lead, working), dtype)
