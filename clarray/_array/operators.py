"""Python's operators on arrays, and the short path that records an ordinary operation.

Recording is most of the host's time in a loop over small arrays. So each ufunc remembers, for the
layouts and scalar types that it has met, the operation and the layout of the result.
"""

import operator
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy

from .._engine.defer import defer
from .._engine.graph import node_of
from .._meta.dtypes import DEVICE_DTYPES, DType, scalar_bytes
from .._meta.layout import Layout, broadcast_shapes, result_layout
from .._meta.operations import TABLE, Operation, typed
from .classes import SCALAR_CLASSES, Array, ndarray
from .convert import PYTHON_SCALARS, HostData, NeedsNumPy, is_foreign
from .elementwise import resolve
from .gateway import call_numpy
from .make import wrap
from .ufuncs import UFUNCS, ufunc

_MAX_RULES = 1024
_ARRAY_CLASSES = frozenset([ndarray, *SCALAR_CLASSES.values()])
_SCALAR_TYPES: dict[type, Any] = {
    **{dtype.type: dtype for dtype in DEVICE_DTYPES},
    **{kind: kind for kind in PYTHON_SCALARS},
    bool: numpy.dtype(bool),
}
_KNOWN = (Array, numpy.generic, list, tuple, range, *PYTHON_SCALARS)


class _Rule(NamedTuple):
    operation: Operation
    layout: Layout
    pack: Callable[[Any], bytes]


def _packer(dtype: DType) -> Callable[[Any], bytes]:
    if dtype.kind == "c" or dtype.char == "e":
        return lambda value: scalar_bytes(value, dtype)
    code = {"i8": "q", "u8": "Q", "i4": "i", "u4": "I"}.get(dtype.str[1:], dtype.char)
    return struct.Struct(f"={code}{8 - dtype.itemsize}x").pack


def _learn(original: numpy.ufunc, rules: dict[Any, Any], key: tuple[Any, ...]) -> _Rule | None:
    """`key` has each operand's Layout, or its class. None leaves such calls to the full path."""
    layouts = [item for item in key if isinstance(item, Layout)]
    types = [item.dtype if isinstance(item, Layout) else _SCALAR_TYPES.get(item) for item in key]
    rule = None
    if any(layout.ndim for layout in layouts) and all(kind is not None for kind in types):
        *inputs, output = resolve(original, (*types, None))
        shape = broadcast_shapes([layout.shape for layout in layouts])
        pack = _packer(inputs[-1 if isinstance(key[0], Layout) else 0])
        operation = typed(original.__name__, tuple(inputs), output)
        rule = _Rule(operation, result_layout(output, shape, layouts), pack)
    if len(rules) >= _MAX_RULES:
        rules.clear()
    rules[key] = rule
    return rule


def _short_unary(function: ufunc) -> Callable[[Any], Any]:
    rules: dict[Any, Any] = {}

    def record(x: Any) -> Any:
        if x.__class__ is ndarray:
            key = (x._layout,)
            if rule := rules.get(key) or _learn(function._original, rules, key):
                return wrap(defer(x._storage.backend, rule[0], (node_of(x),), rule[1]))
        return function._call_in_full(x)

    return record


def _short_binary(function: ufunc, otherwise: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    rules: dict[Any, Any] = {}

    def record(a: Any, b: Any) -> Any:
        a_is_array, b_is_array = a.__class__ in _ARRAY_CLASSES, b.__class__ in _ARRAY_CLASSES
        key = (a._layout if a_is_array else a.__class__, b._layout if b_is_array else b.__class__)
        rule = rules.get(key) or _learn(function._original, rules, key)
        if rule is None:
            return otherwise(a, b)
        operation, layout, pack = rule
        backend = (a if a_is_array else b)._storage.backend
        if a_is_array and b_is_array:
            if b._storage.backend is not backend:
                return otherwise(a, b)
            args: tuple[Any, Any] = (node_of(a), node_of(b))
        else:
            try:
                args = (node_of(a), pack(b)) if a_is_array else (pack(a), node_of(b))
            except (struct.error, OverflowError, TypeError):
                return otherwise(a, b)
        return wrap(defer(backend, operation, args, layout))

    return record


def _with_any_operand(function: ufunc, python: Callable[..., Any]) -> Callable[[Any, Any], Any]:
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


def _in_place(function: ufunc, python: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    def apply(self: Any, other: Any) -> Any:
        if function.__name__ not in TABLE:
            return function(self, other, out=self)
        try:
            return function._apply(self, other, out=self)
        except NeedsNumPy as signal:
            reason = type(signal)
        return call_numpy(function.__name__, python, (self, other), {}, reason)

    return apply


def _reflected(forward: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda self, other: forward(other, self)


def _has_short_path(function: ufunc) -> bool:
    # What a power computes depends on the exponent's value.
    return function.__name__ in TABLE and function.__name__ != "power"


def _binary_operator(name: str, function: ufunc) -> Callable[[Any, Any], Any]:
    full = _with_any_operand(
        function, divmod if name == "divmod" else getattr(operator, f"__{name}__")
    )
    return _short_binary(function, full) if _has_short_path(function) else full


def _power(general: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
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
    for function in filter(_has_short_path, UFUNCS.values()):
        short = _short_binary(function, function._call_in_full)
        function._short_paths[function.nin] = short if function.nin == 2 else _short_unary(function)

    for name, original in _UNARY.items():
        setattr(Array, f"__{name}__", _short_unary(UFUNCS[original]))
    for name, original in _COMPARISONS.items():
        setattr(Array, f"__{name}__", _binary_operator(name, UFUNCS[original]))
    for name, original in _BINARY.items():
        forward = _binary_operator(name, UFUNCS[original])
        setattr(Array, f"__{name}__", _power(forward) if name == "pow" else forward)
        setattr(Array, f"__r{name}__", _reflected(forward))
        if name != "divmod":
            # Scalars have no in-place operators, so `+=` rebinds them.
            python = getattr(operator, f"__i{name}__")
            setattr(ndarray, f"__i{name}__", _in_place(UFUNCS[original], python))
    for name in ("__mul__", "__rmul__"):
        setattr(SCALAR_CLASSES["i"], name, _leaving_sequences(getattr(Array, name)))


def _leaving_sequences(multiply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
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
