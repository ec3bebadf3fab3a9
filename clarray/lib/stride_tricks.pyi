# Written by scripts/generate_stubs.py for NumPy 2.4.
"""As `numpy.lib.stride_tricks`."""
import typing as _typing
import clarray._array.classes as _classes
import clarray._array.ufuncs as _ufuncs

def as_strided(x: _typing.Any, shape: _typing.Any = ..., strides: _typing.Any = ..., subok: _typing.Any = ..., writeable: _typing.Any = ...) -> _typing.Any: ...
def sliding_window_view(x: _typing.Any, window_shape: _typing.Any, axis: _typing.Any = ..., *, subok: _typing.Any = ..., writeable: _typing.Any = ...) -> _classes.ndarray: ...

__all__ = [
    "as_strided",
    "sliding_window_view",
]
