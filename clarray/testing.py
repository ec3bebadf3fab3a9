"""As `numpy.testing`, whose comparisons recognise only NumPy's own arrays and scalars."""

import functools as _functools
import sys as _sys
import typing as _typing

import numpy.testing as _original

from ._array.classes import Array as _Array
from ._array.stand_ins import stands_for as _stands_for
from ._array.wrapping import is_foreign as _is_foreign
from ._namespace import Mirror as _Mirror

if _typing.TYPE_CHECKING:
    from numpy.testing import *

_sys.modules[__name__].__class__ = _Mirror

_COMPARISONS = {
    *["assert_equal", "assert_almost_equal", "assert_approx_equal", "assert_allclose"],
    *["assert_array_equal", "assert_array_almost_equal", "assert_array_less"],
    *["assert_array_almost_equal_nulp", "assert_array_max_ulp", "assert_array_compare"],
    "print_assert_equal",
}


def _on_host(value: _typing.Any) -> _typing.Any:
    if isinstance(value, _Array):
        return value._on_host()
    if isinstance(value, dict):
        return {key: _on_host(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(_on_host, value))
    if hasattr(type(value), "__array__") and not _is_foreign(value):
        offered = value.__array__()  # NumPy would refuse one of ours from this method
        return offered._on_host() if isinstance(offered, _Array) else value
    return value


def _find(name: str) -> _typing.Any:
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    member = getattr(_original, name)
    if name not in _COMPARISONS:
        return member

    @_stands_for(member)
    @_functools.wraps(member)
    def compare(*args: _typing.Any, **kwargs: _typing.Any) -> _typing.Any:
        __tracebackhide__ = True
        return member(*_on_host(args), **_on_host(kwargs))

    compare.__module__ = __name__  # for pickle
    return globals().setdefault(name, compare)


globals().update(__all__=list(_original.__all__), __getattr__=_find, __dir__=_original.__all__.copy)
