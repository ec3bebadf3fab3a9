"""Applying a row of the operation table to operands, with NumPy's promotion and broadcasting."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy

from .._engine.access import node_of
from .._engine.defer import defer
from .._engine.write import update
from .._meta.dtypes import BOOL, DType, on_device, scalar_bytes
from .._meta.layout import Layout, Shape, broadcast_shapes, result_layout, shape_text
from .._meta.operations import Operation, typed
from .._meta.signals import Foreign, HostData
from .._runtime.devices import check_same_device
from .classes import Array, ndarray
from .convert import PYTHON_SCALARS, as_array, backend_for, check_writeable
from .precision import held_operation
from .wrapping import is_foreign

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# A device array, or a host scalar, which reaches the kernel by value.
Operand = Any
_WEAK = (int, float, complex)


def as_operands(values: Sequence[Any]) -> tuple["Backend", list[Operand]]:
    others = [x for x in values if not isinstance(x, Array) and x.__class__ not in _WEAK]
    if not others:
        return backend_for(*values), list(values)
    if any(map(is_foreign, others)):
        raise Foreign
    backend = backend_for(*values)
    return backend, [_as_operand(value, backend) for value in values]


def _as_operand(value: Any, backend: "Backend") -> Operand:
    if isinstance(value, Array) or value.__class__ in _WEAK:
        return value
    if isinstance(value, (*PYTHON_SCALARS, numpy.generic, numpy.ndarray)) and not numpy.ndim(value):
        host = numpy.asarray(value)
        if not on_device(host.dtype):
            raise HostData
        return host[()]
    return as_array(value, backend=backend)


def type_of(operand: Operand) -> Any:
    """The dtype, or for a Python number its type, which takes part in promotion weakly."""
    return operand.__class__ if operand.__class__ in _WEAK else operand.dtype


def common_dtype(*operands: Operand) -> DType:
    return numpy.result_type(*[x.dtype if isinstance(x, Array) else x for x in operands])


@lru_cache(maxsize=4096)
def resolve(
    ufunc: numpy.ufunc, types: tuple[Any, ...], signature: Any = None, casting: Any = "same_kind"
) -> tuple[DType, ...]:
    """The dtypes of NumPy's loop for these inputs and outputs, or NumPy's error."""
    options = {} if signature is None else {"signature": signature}
    dtypes = ufunc.resolve_dtypes(types, casting=casting, **options)
    if not all(map(on_device, dtypes)):
        raise HostData
    if ufunc.__name__.startswith("logical_"):
        return (BOOL,) * len(dtypes)
    return dtypes


def layouts_of(operands: Sequence[Operand]) -> list[Layout]:
    return [x._layout for x in operands if isinstance(x, Array)]


def _arguments(
    backend: "Backend", operation: Operation, operands: Sequence[Operand]
) -> tuple[Any, ...]:
    arguments: list[Any] = []
    for position, operand in enumerate(operands):
        if isinstance(operand, Array):
            check_same_device(backend, operand._storage.backend)
            arguments.append(node_of(operand))
        else:
            arguments.append(scalar_bytes(operand, operation.inputs[position]))
    return tuple(arguments)


def compute(
    backend: "Backend",
    operation: Operation,
    operands: Sequence[Operand],
    order: str = "K",
    shape: Shape | None = None,
) -> ndarray:
    """The pending result, as an array even if it is 0-d."""
    if not backend.has_float64:
        operation = held_operation(backend, operation)
    layout = _layout_of_result(operation, order, shape, *layouts_of(operands))
    return defer(backend, operation, _arguments(backend, operation, operands), layout, ndarray)


@lru_cache(maxsize=4096)
def _layout_of_result(
    operation: Operation, order: str, shape: Shape | None, *operands: Layout
) -> Layout:
    if shape is None:
        shape = broadcast_shapes([layout.shape for layout in operands])
    return result_layout(operation.output, shape, operands, order)


def compute_into(target: Array, operation: Operation, operands: Sequence[Operand]) -> None:
    """The target has the operation's dtype, and the operands broadcast to it."""
    backend = target._storage.backend
    if not backend.has_float64:
        operation = held_operation(backend, operation)
    update(target, operation, _arguments(backend, operation, operands))


def shape_with_outputs(operands: Sequence[Any], outs: Sequence[Any]) -> Shape:
    """The broadcast shape, which each `out=` must have."""
    shapes = [x.shape for x in (*operands, *outs) if isinstance(x, (Array, numpy.ndarray))]
    shape = broadcast_shapes(shapes)
    for out in outs:
        if out is not None and out.shape != shape:
            raise ValueError(
                f"non-broadcastable output operand with shape {shape_text(out.shape)} "
                f"doesn't match the broadcast shape {shape_text(shape)}"
            )
    return shape


def choose(condition: Any, if_true: Any, if_false: Any, dtype: DType | None = None) -> ndarray:
    """`numpy.where` of three arguments."""
    backend, operands = as_operands((condition, if_true, if_false))
    dtype = common_dtype(*operands[1:]) if dtype is None else dtype
    return compute(backend, typed("_where", (BOOL, dtype, dtype), dtype), operands)


def assign_where(target: Array, condition: Array, values: Array) -> None:
    """Both broadcast to the target, whose dtype the values have."""
    check_writeable(target)
    dtype = target._layout.dtype
    compute_into(target, typed("_where", (BOOL, dtype, dtype), dtype), (condition, values, target))


def as_mask(where: Any, backend: "Backend") -> Array:
    """A `where=` argument."""
    if isinstance(where, (Array, numpy.ndarray)) and where.dtype != BOOL:
        raise TypeError(
            f"Cannot cast array data from {where.dtype!r} to dtype('bool') "
            "according to the rule 'safe'"
        )
    return as_array(where, BOOL, backend)
