"""Python's operators on the device. Each takes its operands from left to right."""

from collections.abc import Callable
from typing import Any

import numpy

from .._meta.signals import HostData
from .catalog import DEVICE_PATHS
from .classes import Array, ndarray
from .convert import PYTHON_SCALARS
from .short_path import Binary
from .ufuncs import DEVICE_UFUNCS, DeviceUfunc

_KNOWN = (Array, numpy.generic, list, tuple, range, *PYTHON_SCALARS)


def _binary(function: DeviceUfunc) -> Binary:
    def in_full(a: Any, b: Any) -> Any:
        other = b if isinstance(a, Array) else a
        if isinstance(other, _KNOWN) or type(other) is numpy.ndarray:
            dtype = getattr(other, "dtype", None)
            if dtype is None or dtype.kind in "biufc":
                return function._call_in_full(a, b)
        raise HostData

    return function._short.operator(in_full)


def _in_place(function: DeviceUfunc) -> Binary:
    return function._short.operator(lambda a, b: function._apply(a, b, out=a), in_place=True)


def _power(general: Binary) -> Binary:
    """NumPy's `**` takes three exponents to other ufuncs, which differ on some special values."""
    simple = {(int, 2): numpy.square, (int, -1): numpy.reciprocal, (float, 0.5): numpy.sqrt}

    def power(base: Any, exponent: Any) -> Any:
        if type(base) is ndarray and exponent.__class__ in (int, float):
            original = simple.get((exponent.__class__, exponent))
            if original and (original is numpy.square or base.dtype.kind in "fc"):
                return DEVICE_UFUNCS[original](base)
        return general(base, exponent)

    return power


def _product(general: Binary) -> Binary:
    def matmul(a: Any, b: Any) -> Any:
        return DEVICE_PATHS["matmul"](a, b) if type(a) is type(b) is ndarray else general(a, b)

    return matmul


def _paths() -> dict[str, Callable[..., Any]]:
    paths: dict[str, Callable[..., Any]] = {x: DEVICE_UFUNCS[_UNARY[x]] for x in _UNARY}
    paths |= {name: _binary(DEVICE_UFUNCS[x]) for name, x in (_COMPARISONS | _BINARY).items()}
    paths["pow"], paths["matmul"] = _power(paths["pow"]), _product(paths["matmul"])
    for name in _BINARY.keys() - {"divmod", "matmul"}:
        paths[f"i{name}"] = _in_place(DEVICE_UFUNCS[_BINARY[name]])
    return {f"ndarray.__{name}__": path for name, path in paths.items()}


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

DEVICE_PATHS.update(_paths())
