"""Python's operators on arrays."""

import operator
from collections.abc import Callable
from typing import Any

import numpy

from .._meta.operations import TABLE
from .classes import SCALAR_CLASSES, Array, ndarray
from .convert import PYTHON_SCALARS, HostData, NeedsNumPy, is_foreign
from .gateway import call_numpy
from .short_path import Binary
from .ufuncs import UFUNCS, ufunc

_KNOWN = (Array, numpy.generic, list, tuple, range, *PYTHON_SCALARS)


def _with_any_operand(function: ufunc, python: Callable[..., Any]) -> Binary:
    """The operator `python`, for operands that the short path does not know."""

    def apply(a: Any, b: Any) -> Any:
        other = b if isinstance(a, Array) else a
        if isinstance(other, _KNOWN) or type(other) is numpy.ndarray:
            dtype = getattr(other, "dtype", None)
            if dtype is None or dtype.kind in "biufc":
                return function._call_in_full(a, b)
        elif _wraps_arrays(other):
            return NotImplemented
        return call_numpy(function.__name__, python, (a, b), {}, HostData)

    return apply


def _wraps_arrays(other: Any) -> bool:
    """Whether `other` handles the operator itself and can hold device arrays, as Dask does."""
    if getattr(other, "__array_ufunc__", False) is None:
        return True
    hosted = isinstance(other, numpy.ndarray) or hasattr(other, "__pandas_priority__")
    return not hosted and is_foreign(other) and hasattr(other, "__array_ufunc__")


def _in_place(function: ufunc, python: Callable[..., Any]) -> Binary:
    def in_full(self: Any, other: Any) -> Any:
        if function.__name__ not in TABLE:
            return function(self, other, out=self)
        try:
            return function._apply(self, other, out=self)
        except NeedsNumPy as signal:
            reason = type(signal)
        return call_numpy(function.__name__, python, (self, other), {}, reason)

    return function._short.operator(in_full, in_place=True)


def _unary_operator(function: ufunc) -> Callable[[Any], Any]:
    return lambda self: function(self)


def _binary_operators(name: str, function: ufunc) -> tuple[Binary, ...]:
    """The operator, and its reflection."""
    python = divmod if name == "divmod" else getattr(operator, f"__{name}__")
    full = _with_any_operand(function, python)
    return function._short.operator(full), function._short.operator(full, swapped=True)


def _power(general: Binary) -> Binary:
    """NumPy's `**` takes three exponents to other ufuncs, which differ on some special values."""
    simple = {(int, 2): numpy.square, (int, -1): numpy.reciprocal, (float, 0.5): numpy.sqrt}

    def power(base: Any, exponent: Any) -> Any:
        if base.__class__ is ndarray and exponent.__class__ in (int, float):
            original = simple.get((exponent.__class__, exponent))
            if original and (original is numpy.square or base.dtype.kind in "fc"):
                return UFUNCS[original](base)
        return general(base, exponent)

    return power


def _attach() -> None:
    for name, original in _UNARY.items():
        setattr(Array, f"__{name}__", _unary_operator(UFUNCS[original]))
    for name, original in _COMPARISONS.items():
        setattr(Array, f"__{name}__", _binary_operators(name, UFUNCS[original])[0])
    for name, original in _BINARY.items():
        forward, reflected = _binary_operators(name, UFUNCS[original])
        setattr(Array, f"__{name}__", _power(forward) if name == "pow" else forward)
        setattr(Array, f"__r{name}__", reflected)
        if name != "divmod":
            # Scalars have no in-place operators, so `+=` rebinds them.
            python = getattr(operator, f"__i{name}__")
            setattr(ndarray, f"__i{name}__", _in_place(UFUNCS[original], python))
    for name in ("__mul__", "__rmul__"):
        setattr(SCALAR_CLASSES["i"], name, _leaving_sequences(getattr(Array, name)))


def _leaving_sequences(multiply: Binary) -> Binary:
    """A sequence times an integer scalar is the sequence repeated."""
    sequences = (list, tuple, str, bytes)
    return lambda self, x: NotImplemented if isinstance(x, sequences) else multiply(self, x)


_UNARY: dict[str, Any] = {
    "neg": numpy.negative,
    "pos": numpy.positive,
    "abs": numpy.absolute,
    "invert": numpy.invert,
}
_COMPARISONS: dict[str, Any] = {
    "eq": numpy.equal,
    "ne": numpy.not_equal,
    "lt": numpy.less,
    "le": numpy.less_equal,
    "gt": numpy.greater,
    "ge": numpy.greater_equal,
}
_BINARY: dict[str, Any] = {
    "add": numpy.add,
    "sub": numpy.subtract,
    "mul": numpy.multiply,
    "truediv": numpy.divide,
    "floordiv": numpy.floor_divide,
    "mod": numpy.remainder,
    "divmod": numpy.divmod,
    "pow": numpy.power,
    "matmul": numpy.matmul,
    "and": numpy.bitwise_and,
    "or": numpy.bitwise_or,
    "xor": numpy.bitwise_xor,
    "lshift": numpy.left_shift,
    "rshift": numpy.right_shift,
}

_attach()
