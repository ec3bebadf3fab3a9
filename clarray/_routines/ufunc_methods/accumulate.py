"""`ufunc.accumulate`, and what `cumsum` and its kin share with it."""

from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from ..._algorithms.reducing import loop_dtype
from ..._algorithms.scan import scanned
from ..._array.classes import Array
from ..._array.convert import as_array, check_out, deliver, device_dtype
from ..._array.make import cast
from ..._array.reshaping import along
from ..._array.ufuncs import DeviceUfunc, refuse_negative_powers, ufuncs


def accumulated(
    function: DeviceUfunc, a: Array, axis: Any, dtype: Any, out: Any, include_initial: bool = False
) -> Any:
    axis = normalize_axis_index(axis, a.ndim)
    if out is not None:
        check_out(out)
    requested = None if dtype is None else device_dtype(dtype)
    dtype = loop_dtype(function, a.dtype, requested, getattr(out, "dtype", None))
    if function is ufuncs.power:
        refuse_negative_powers(dtype, cast(a[along(axis, slice(1, None))], dtype))
    return deliver(scanned(function, a, axis, dtype, include_initial), out)


def method_arguments(function: DeviceUfunc, method: str, a: Array, axis: Any, out: Any) -> Any:
    """The axis and the `out` of `accumulate` or `reduceat`, after NumPy's checks."""
    if function.signature is not None:
        raise RuntimeError("Reduction not defined on ufunc with signature")
    if function.nin != 2 or function.nout != 1:
        raise ValueError(f"{method} only supported for binary functions returning a single value")
    if not a.ndim:
        raise TypeError(f"cannot {method} on a scalar")
    axes = range(a.ndim) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    if len(axes) != 1:
        raise ValueError(f"{method} does not allow multiple axes")
    if isinstance(out, tuple):
        (out,) = out
    return normalize_axis_index(axes[0], a.ndim), None if out is Ellipsis else out


def accumulate(
    function: DeviceUfunc, array: Any, axis: Any = 0, dtype: Any = None, out: Any = None
) -> Any:
    a = as_array(array)
    axis, out = method_arguments(function, "accumulate", a, axis, out)
    return accumulated(function, a, axis, dtype, out)
