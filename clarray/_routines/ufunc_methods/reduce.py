"""`ufunc.reduce`, which `sum`, `max` and their kin call."""

from typing import Any

from ..._algorithms.reducing import (
    loop_dtype,
    plain_reducer,
    reduced,
    run_reducer,
    takes_one_kernel,
)
from ..._array.convert import as_array, check_out, deliver, device_dtype
from ..._array.make import array_or_scalar
from ..._array.standard import NO_VALUE
from ..._array.ufuncs import DeviceUfunc
from ..common.axes import axes_of, with_axes_kept


def reduce(
    function: DeviceUfunc,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    if function._original.nin != 2 or function._original.nout != 1:
        raise ValueError("reduce only supported for binary functions returning a single value")
    a = as_array(array)
    if dtype is None and out is None and initial is NO_VALUE and where is True:
        reducer = plain_reducer(function, a._layout.dtype, a._storage.backend.has_float64)
        axes = axes_of(axis, a._layout.ndim)
        if reducer is not None and takes_one_kernel(a, axes):
            return array_or_scalar(with_axes_kept(run_reducer(a, axes, reducer), axes, keepdims))
    out = out[0] if isinstance(out, tuple) else out
    as_arrays_too = out is Ellipsis
    if out is not None and not as_arrays_too:
        check_out(out)
    requested = None if dtype is None else device_dtype(dtype)
    dtype = loop_dtype(function, a.dtype, requested, getattr(out, "dtype", None))
    axes = axes_of(axis, a.ndim)
    result = reduced(function, a, axes, dtype, initial, True if where is NO_VALUE else where)
    result = with_axes_kept(result, axes, keepdims)
    return result if as_arrays_too else deliver(result, out)
