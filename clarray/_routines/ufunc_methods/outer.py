"""`ufunc.outer`."""

from typing import Any

from ..._algorithms.offsets import between
from ..._array.convert import as_arrays
from ..._array.ufuncs import DeviceUfunc


def outer(function: DeviceUfunc, a: Any, b: Any, /, **kwargs: Any) -> Any:
    if function.signature is not None:
        raise TypeError("method outer is not allowed in ufunc with non-trivial signature")
    if function.nin != 2:
        raise ValueError("outer product only supported for binary functions")
    a, b = as_arrays(a, b)
    operands = between(a, 0, b.ndim), b
    if b.ndim and not kwargs:
        return function._array(*operands)
    return function._apply(*operands, **kwargs)
