"""Recording an ordinary operation quickly, which is most of the host's time in a loop.

Each ufunc remembers, for the layouts and scalar types that it has met, the operation and the
layout of the result. A call that needs anything more takes the full path: functions here give
None for it, and operators pass it on.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy

from .._engine.access import node_of
from .._engine.defer import defer
from .._engine.storage import View
from .._engine.write import update
from .._meta.dtypes import BOOL, DEVICE_DTYPES, PACKING_ERRORS, SINGLE_OF, scalar_packer
from .._meta.error_state import trapped_errors
from .._meta.layout import Layout, broadcast_shapes, result_layout
from .._meta.operations import TABLE, Operation, typed
from .classes import SCALAR_CLASSES, ndarray
from .convert import PYTHON_SCALARS
from .elementwise import resolve

Binary = Callable[[Any, Any], Any]

# Powers that NumPy computes with a simpler operation.
SIMPLE_POWERS = {2: "square", 0.5: "sqrt", -1: "reciprocal", 1: "positive"}
_MAX_RULES = 256
_SCALAR_TYPES: dict[type, Any] = {
    **{dtype.type: dtype for dtype in DEVICE_DTYPES},
    **{kind: kind for kind in PYTHON_SCALARS},
    bool: numpy.dtype(bool),
}


class _Rule:
    """What an operation on operands of certain layouts and types comes to."""

    def settle(self, operation: Operation, pack: Any, operands: list[Layout]) -> None:
        first, last = operands[0], operands[-1]
        shape = broadcast_shapes((first.shape, last.shape))
        self.operation = operation
        self.pack = pack  # for the operand that is a host scalar
        self.layout = result_layout(operation.output, shape, operands)
        self.kind = ndarray if shape else SCALAR_CLASSES[operation.output.kind]
        # Whether the first operand has the result's shape and dtype.
        self.fits_first = first.shape == shape and first.dtype == self.layout.dtype


def _key_of(operand: Any) -> Any:
    """An array's Layout, or the class of anything else."""
    if isinstance(operand, View):
        array = operand
        return array._present_layout()
    return type(operand)


def _kind_of(key: Any) -> Any:
    """A class is wrapped, since a dtype may equal one."""
    return key.dtype if type(key) is Layout else (key,)


class ShortPath:
    def __init__(self, original: numpy.ufunc) -> None:
        self._original = original
        self._is_power = original is numpy.power
        self._rules: dict[Any, _Rule] = {}
        # By dtypes alone, which spares a new shape most of the work.
        self._operations: dict[Any, Any] = {}

    def unary(self, x: Any) -> Any:
        if not isinstance(x, View) or trapped_errors():
            return None
        array = x
        node, backend = node_of(array), array._storage._backend
        rule = self._rule((backend, array._present_layout()))
        # A 0-d array may be a view, whose buffer the scalar result must not keep alive.
        if rule is None or (rule.kind is not ndarray and type(x) is ndarray):
            return None
        return defer(backend, rule.operation, (node,), rule.layout, rule.kind)

    def binary(self, a: Any, b: Any, in_place: bool = False) -> Any:
        is_first, is_second = isinstance(a, View), isinstance(b, View)
        if not (is_first or is_second) or (self._is_power and not _is_plain_power(a, b)):
            return None
        array = a if is_first else b
        backend = array._storage._backend or array._storage.backend
        if is_first and is_second:
            other = b
            if other._storage.device is not array._storage.device:
                return None
        rule = self._rule((backend, _key_of(a), _key_of(b)))
        if rule is None or trapped_errors():
            return None
        try:
            args = (
                node_of(a) if is_first else rule.pack(a),
                node_of(b) if is_second else rule.pack(b),
            )
        except PACKING_ERRORS:
            return None
        if in_place:
            if not (rule.fits_first and a._writeable):
                return None
            update(a, rule.operation, args)
            return a
        if rule.kind is not ndarray and (type(a) is ndarray or type(b) is ndarray):
            return None
        return defer(backend, rule.operation, args, rule.layout, rule.kind)

    def operator(self, otherwise: Binary, in_place: bool = False) -> Binary:
        """A function of two operands, which hands those without a rule to `otherwise`."""

        def apply(a: Any, b: Any, /) -> Any:
            result = self.binary(a, b, in_place)
            return otherwise(a, b) if result is None else result

        return apply

    def _rule(self, key: tuple[Any, ...]) -> Any:
        """The key is the backend, and then `_key_of` each operand."""
        rule = self._rules.get(key)
        if rule is None:
            kinds = key[0], _kind_of(key[1]), _kind_of(key[-1]), len(key)
            found = self._operations.get(kinds, False)
            if found is False:
                found = self._operations[kinds] = _operation_for(self._original, key[0], key[1:])
            if found is None:
                return None
            if len(self._rules) >= _MAX_RULES:
                self._rules.clear()
            rule = _Rule()
            rule.settle(found[0], found[1], [x for x in key if type(x) is Layout])
            self._rules[key] = rule
        return rule


def _operation_for(original: numpy.ufunc, backend: Any, operands: tuple[Any, ...]) -> Any:
    """The operation, with the packer of its host scalar. None where the full path is needed."""
    types = [x.dtype if isinstance(x, Layout) else _SCALAR_TYPES.get(x) for x in operands]
    is_plain = original.__name__ in TABLE and len(operands) == original.nin
    if not is_plain or any(kind is None for kind in types):
        return None
    *inputs, output = resolve(original, (*types, None))
    operation = typed(original.__name__, tuple(inputs), output)
    if not backend.has_float64 and not SINGLE_OF.keys().isdisjoint([*inputs, output]):
        return None
    pairs = zip(operands, operation.inputs, strict=True)
    packers = [scalar_packer(dtype) for x, dtype in pairs if not isinstance(x, Layout)]
    return operation, packers[0] if packers else None


def _is_plain_power(a: Any, b: Any) -> bool:
    """What a power computes can depend on the exponent's value, and one of integers can fail."""
    if not isinstance(a, View) or a._layout.dtype.kind != "f":
        return False
    return isinstance(b, View) or (type(b) in _SCALAR_TYPES and b not in SIMPLE_POWERS)


def short_ternary(name: str, a: Any, b: Any, c: Any) -> Any:
    """`_where` or `_clip`, of an array and of two operands that are arrays or Python numbers."""
    if type(a) is not ndarray or not (backend := a._storage.backend).has_float64:
        return None
    key: list[Any] = [a._layout]
    for x in (b, c):
        if type(x) is ndarray and x._storage.backend is backend:
            key.append(x._layout)
        elif type(x) is float or type(x) is int:
            key.append(type(x))
        else:
            return None
    operation, layout, pack = _ternary_rule(name, *key)
    try:
        second = node_of(b) if type(b) is ndarray else pack(b)
        third = node_of(c) if type(c) is ndarray else pack(c)
    except PACKING_ERRORS:
        return None
    return defer(backend, operation, (node_of(a), second, third), layout, ndarray)


@lru_cache(maxsize=_MAX_RULES)
def _ternary_rule(name: str, *operands: Any) -> tuple[Operation, Layout, Callable[[Any], bytes]]:
    is_selection = name == "_where"
    values = operands[1:] if is_selection else operands
    dtype = numpy.result_type(*[x.dtype if isinstance(x, Layout) else x() for x in values])
    layouts = [x for x in operands if isinstance(x, Layout)]
    layout = result_layout(dtype, broadcast_shapes([x.shape for x in layouts]), layouts)
    operation = typed(name, (BOOL if is_selection else dtype, dtype, dtype), dtype)
    return operation, layout, scalar_packer(dtype)
