"""Recording an ordinary operation quickly, which is most of the host's time in a loop.

Each ufunc remembers, for the layouts and scalar types that it has met, the operation and the
layout of the result. A call that needs anything more takes the full path: functions here give
None for it, and operators pass it on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy

from .._engine.access import update
from .._engine.defer import defer
from .._engine.graph import node_of
from .._meta.dtypes import BOOL, DEVICE_DTYPES, PACKING_ERRORS, SINGLE_OF, scalar_packer
from .._meta.error_state import trapped_errors
from .._meta.layout import Layout, broadcast_shapes, result_layout
from .._meta.operations import TABLE, Operation, typed
from .classes import SCALAR_CLASSES, ndarray
from .convert import PYTHON_SCALARS
from .elementwise import resolve
from .precision import any_device_lacks_float64, held_operation

Binary = Callable[[Any, Any], Any]

# Powers that NumPy computes with a simpler operation.
SIMPLE_POWERS = {2: "square", 0.5: "sqrt", -1: "reciprocal", 1: "positive"}
_MAX_RULES = 1024
_ARRAY_CLASSES = frozenset([ndarray, *SCALAR_CLASSES.values()])
_SCALAR_TYPES: dict[type, Any] = {
    **{dtype.type: dtype for dtype in DEVICE_DTYPES},
    **{kind: kind for kind in PYTHON_SCALARS},
    bool: numpy.dtype(bool),
}


@dataclass(slots=True)
class _Rule:
    operation: Operation
    layout: Layout
    kind: Any  # the class of the result
    pack: Callable[[Any], bytes] | None  # for the operand that is a host scalar
    fits_first: bool  # whether the first operand has the result's shape and dtype


def _brings_in_double(operation: Operation, layouts: list[Layout]) -> bool:
    uses_double = any(dtype in SINGLE_OF for dtype in (*operation.inputs, operation.output))
    return uses_double and not any(layout.dtype in SINGLE_OF for layout in layouts)


def _give_up(a: Any, b: Any) -> None:
    return None


class ShortPath:
    def __init__(self, original: numpy.ufunc) -> None:
        self._original = original
        self._rules: dict[Any, _Rule | None] = {}
        self.binary = self.operator(_give_up)

    def unary(self, x: Any) -> Any:
        if type(x) not in _ARRAY_CLASSES or trapped_errors():
            return None
        rule = self._rules.get(x._layout) or self._learn(x._layout, (x._layout,), x)
        # A 0-d array may be a view, whose buffer the scalar result must not keep alive.
        if rule is None or (rule.kind is not ndarray and type(x) is ndarray):
            return None
        return defer(x._storage.backend, rule.operation, (node_of(x),), rule.layout, rule.kind)

    def operator(self, otherwise: Binary, in_place: bool = False) -> Binary:
        """A function of two operands, which hands those without a rule to `otherwise`."""
        find, learn = self._rules.get, self._learn

        def apply(a: Any, b: Any, /) -> Any:
            key: tuple[Any, Any]
            if type(a) not in _ARRAY_CLASSES:
                if type(b) not in _ARRAY_CLASSES:
                    return otherwise(a, b)
                array, key = b, (type(a), b._layout)
            elif type(b) not in _ARRAY_CLASSES:
                array, key = a, (a._layout, type(b))
            elif a._storage.backend is b._storage.backend:
                array, key = a, (a._layout, b._layout)
            else:
                return otherwise(a, b)
            rule = find(key) or learn(key, key, array)
            if rule is None or trapped_errors():
                return otherwise(a, b)
            args: tuple[Any, Any] | None
            try:
                if (pack := rule.pack) is None:
                    args = node_of(a), node_of(b)
                else:
                    args = (node_of(a), pack(b)) if array is a else (pack(a), node_of(b))
            except PACKING_ERRORS:
                args = None  # called from here, `otherwise` would chain its error to this one
            if args is None:
                return otherwise(a, b)
            if in_place:
                if not (rule.fits_first and a._writeable):
                    return otherwise(a, b)
                update(a, rule.operation, args)
                return a
            if rule.kind is not ndarray and ndarray in (type(a), type(b)):
                return otherwise(a, b)
            return defer(array._storage.backend, rule.operation, args, rule.layout, rule.kind)

        return apply

    def _learn(self, key: Any, operands: tuple[Any, ...], array: Any) -> _Rule | None:
        """`operands` has each array's Layout, and the class of anything else.

        A rule that depends on the device of `array`, one of the operands, has that in its key.
        """
        if key in self._rules:
            return None
        backend = array._storage.backend
        if rule := self._rules.get((key, backend)):
            return rule
        name = self._original.__name__
        layouts = [x for x in operands if isinstance(x, Layout)]
        types = [x.dtype if isinstance(x, Layout) else _SCALAR_TYPES.get(x) for x in operands]
        is_plain = name in TABLE and len(operands) == self._original.nin
        if is_plain and all(kind is not None for kind in types):
            *inputs, output = resolve(self._original, (*types, None))
            operation = typed(name, tuple(inputs), output)
            if _brings_in_double(operation, layouts) and any_device_lacks_float64():
                operation, key = held_operation(backend, operation), (key, backend)
            shape = broadcast_shapes([layout.shape for layout in layouts])
            scalars = [
                t for x, t in zip(operands, operation.inputs, strict=True) if x not in layouts
            ]
            rule = _Rule(
                operation,
                result_layout(operation.output, shape, layouts),
                ndarray if shape else SCALAR_CLASSES[output.kind],
                scalar_packer(scalars[0]) if scalars else None,
                (layouts[0].shape, layouts[0].dtype) == (shape, operation.output),
            )
        if len(self._rules) >= _MAX_RULES:
            self._rules.clear()
        self._rules[key] = rule
        return rule


class PowerShortPath(ShortPath):
    """What a power computes can depend on the exponent's value, and one of integers can fail."""

    def operator(self, otherwise: Binary, in_place: bool = False) -> Binary:
        general = super().operator(otherwise, in_place=in_place)

        def apply(a: Any, b: Any, /) -> Any:
            if type(a) not in _ARRAY_CLASSES or a._layout.dtype.kind != "f":
                return otherwise(a, b)
            if type(b) in _ARRAY_CLASSES or (type(b) in _SCALAR_TYPES and b not in SIMPLE_POWERS):
                return general(a, b)
            return otherwise(a, b)

        return apply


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
