"""`einsum`, as matrix products and fused reductions in the order that NumPy's planner gives."""

import functools
import math
import operator
import string
from typing import Any, NamedTuple

import numpy

from ..._algorithms.gemm import matrix_product
from ..._algorithms.reducing import reduced
from ..._array.classes import Array
from ..._array.convert import as_arrays, backend_for, check_cast, check_out, deliver, device_dtype
from ..._array.make import cast, copy_of, laid_out, view_of
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT32
from ..._meta.layout import as_order, broadcast_strides, common_order, dense, strided
from ..common.operands import hollow, viewable
from ..manipulation.shapes import broadcast_to, reshape

__all__ = ["einsum", "einsum_path"]

# A letter names an axis. An axis under an ellipsis is named by its place from the ellipsis's end.
Label = str | int
_LETTERS = string.ascii_uppercase + string.ascii_lowercase


class _Term(NamedTuple):
    """An array with a different label on each axis."""

    array: Array
    labels: list[Label]

    def arranged(self, labels: list[Label]) -> Array:
        """A view with these axes. Those that it lacks, or leaves out, have length 1."""
        layout = self.array._layout
        axes = dict(zip(self.labels, zip(layout.shape, layout.strides, strict=True), strict=True))
        pairs = [axes.get(label, (1, 0)) for label in labels]
        shape, strides = tuple(n for n, _ in pairs), tuple(stride for _, stride in pairs)
        return view_of(self.array, strided(layout.dtype, shape, strides))


def _as_text(arguments: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """The subscripts and the operands, from either form of the arguments."""
    if len(arguments) < 2:
        raise ValueError("must specify the einstein sum subscripts and at least one operand")
    if isinstance(arguments[0], (str, bytes)):
        text = arguments[0] if isinstance(arguments[0], str) else arguments[0].decode()
        return text.replace(" ", ""), arguments[1:]
    text = ",".join(map(_spelled, arguments[1::2]))
    if len(arguments) % 2:
        return f"{text}->{_spelled(arguments[-1])}", arguments[:-1:2]
    return text, arguments[::2]


def _spelled(sublist: Any) -> str:
    if not all(x is Ellipsis or 0 <= operator.index(x) < len(_LETTERS) for x in sublist):
        raise ValueError(f"subscript is not within the valid range [0, {len(_LETTERS)})")
    return "".join("..." if x is Ellipsis else _LETTERS[x] for x in sublist)


def _labels(text: str, hidden: int) -> list[Label]:
    """`hidden` is the number of axes that an ellipsis stands for."""
    head, ellipsis, tail = text.partition("...")
    if invalid := set(head + tail).difference(_LETTERS):
        raise ValueError(f"invalid subscript {min(invalid)!r}: subscripts must be letters")
    return [*head, *(range(-hidden, 0) if ellipsis else ()), *tail]


def _parse(text: str, arrays: list[Array]) -> tuple[list[_Term], list[Label]]:
    """The operands, and the labels of the result."""
    left, arrow, right = text.partition("->")
    parts = left.split(",")
    if len(parts) != len(arrays):
        raise ValueError(f"the subscripts are for {len(parts)} operands, not {len(arrays)}")
    inputs = [
        _labels(part, x.ndim - len(part.replace("...", "")))
        for part, x in zip(parts, arrays, strict=True)
    ]
    terms = [_on_diagonals(x, labels) for x, labels in zip(arrays, inputs, strict=True)]
    used = [label for labels in inputs for label in labels]
    hidden = len({label for label in used if isinstance(label, int)})
    if not arrow:
        right = "..." + "".join(x for x in _LETTERS if x in left and used.count(x) == 1)
    output = _labels(right, hidden)
    if hidden and "..." not in right:
        raise ValueError("the operands have axes under '...', but the output has no '...'")
    for label in output:
        if label not in used or output.count(label) > 1:
            raise ValueError(f"the output subscript {label!r} is repeated or is in no input")
    return terms, output


def _on_diagonals(array: Array, labels: list[Label]) -> _Term:
    if len(labels) != array.ndim:
        raise ValueError(f"an operand has {array.ndim} dimensions but {len(labels)} subscripts")
    extents: dict[Label, int] = {}
    strides = dict.fromkeys(labels, 0)
    for label, extent, stride in zip(labels, array.shape, array._layout.strides, strict=True):
        if extents.setdefault(label, extent) != extent:
            raise ValueError(
                f"dimensions for collapsing index {label!r} don't match "
                f"({extents[label]} != {extent})"
            )
        strides[label] += stride
    layout = strided(array.dtype, tuple(extents.values()), tuple(strides.values()))
    return _Term(view_of(array, layout), list(extents))


def _extents(terms: list[_Term]) -> dict[Label, int]:
    extents: dict[Label, int] = {}
    for array, labels in terms:
        for label, extent in zip(labels, array.shape, strict=True):
            if extents.get(label, 1) == 1:
                extents[label] = extent
            elif extent not in (1, extents[label]):
                raise ValueError(
                    f"operands could not be broadcast together: subscript {label!r} has the sizes "
                    f"{extents[label]} and {extent}"
                )
    return extents


def _squeezed(term: _Term) -> _Term:
    """Without its axes of length 1, so that nothing is left to broadcast."""
    labels = [x for x, extent in zip(term.labels, term.array.shape, strict=True) if extent != 1]
    return _Term(term.arranged(labels), labels)


def _fused(terms: list[_Term], wanted: set[Label]) -> _Term:
    """The product of the terms, summed over the other labels, in one kernel."""
    labels = list(dict.fromkeys(label for term in terms for label in term.labels))
    factors = [term.arranged(labels) for term in terms]
    product = functools.reduce(ufuncs.multiply._array, factors)
    if axes := tuple(k for k, label in enumerate(labels) if label not in wanted):
        product = reduced(ufuncs.add, product, axes, product.dtype)
    return _Term(product, [label for label in labels if label in wanted])


def _memory_order(terms: list[_Term], output: list[Label]) -> list[Label]:
    """The result's labels from the slowest to the fastest, as in NumPy's nest of loops."""
    labels = output + sorted({x for term in terms for x in term.labels} - set(output))
    strides = [broadcast_strides(term.arranged(labels)._layout, len(labels)) for term in terms]
    return [labels[k] for k in common_order(strides) if k < len(output)]


def _contracted(
    terms: list[_Term], wanted: set[Label], extents: dict[Label, int], fastest: list[Label]
) -> _Term:
    """A product's columns come from the term that has the label in `fastest`, if there is one."""
    if len(terms) != 2:
        return _fused(terms, wanted)
    a, b = terms[::-1] if set(fastest) & {*terms[0].labels} - {*terms[1].labels} else terms
    a, b = _fused([a], wanted.union(b.labels)), _fused([b], wanted.union(a.labels))
    inner = [x for x in a.labels if x not in wanted]
    rows = [x for x in a.labels if x not in b.labels]
    columns = [x for x in b.labels if x not in a.labels]
    if not inner or not (rows or columns):
        return _fused([a, b], wanted)
    stack = [x for x in a.labels if x in wanted and x in b.labels]

    def matrices(term: _Term, down: list[Label], across: list[Label]) -> Array:
        sides = [math.prod(extents[x] for x in labels) for labels in (down, across)]
        return reshape(term.arranged(stack + down + across), [extents[x] for x in stack] + sides)

    c = matrix_product(matrices(a, rows, inner), matrices(b, inner, columns), a.array.dtype)
    labels = stack + rows + columns
    return _Term(reshape(c, [extents[x] for x in labels]), labels)


def _path(text: str, arrays: list[Array], optimize: Any) -> list[Any]:
    """The operands of each step. Sums are planned even where NumPy would run one nest of loops."""
    if isinstance(optimize, bool) and len(arrays) <= 2:
        return [range(len(arrays))]
    return numpy.einsum_path(text, *hollow(arrays), optimize=optimize or True)[0][1:]


def einsum(
    *operands: Any,
    out: Any = None,
    optimize: Any = False,
    dtype: Any = None,
    order: str | None = "K",
    casting: Any = "safe",
) -> Any:
    text, values = _as_text(operands)
    arrays = as_arrays(*values)
    terms, output = _parse(text, arrays)
    extents, order = _extents(terms), as_order(order)
    dtypes = [x.dtype for x in arrays]
    if out is not None:
        check_out(out)
        backend_for(arrays[0], out)
        dtypes.append(out.dtype)
    dtype = numpy.result_type(*dtypes) if dtype is None else device_dtype(dtype)
    for array in arrays:
        check_cast(array.dtype, dtype, casting)
    is_view = len(arrays) == 1 and len(output) == len(extents) and dtype == dtypes[0]
    if is_view and out is None:
        viewable(values[0])
        return deliver(terms[0].arranged(output))

    in_memory = _memory_order(terms, output)
    working = FLOAT32 if dtype == FLOAT16 else dtype
    terms = [_squeezed(_Term(cast(cast(x, dtype), working), labels)) for x, labels in terms]
    for step in _path(text, arrays, optimize):
        taken, terms = [terms[k] for k in step], [x for k, x in enumerate(terms) if k not in step]
        wanted = set(output).union(*(term.labels for term in terms))
        terms.append(_contracted(taken, wanted, extents, in_memory[-1:]))
    result = cast(_fused(terms, set(output)).arranged(output), dtype)
    if out is not None:
        fitted = broadcast_to(result, out.shape) if out.ndim == result.ndim else result
        return deliver(fitted, out, casting)
    if order == "A":
        order = "F" if all(x._layout.f_contiguous for x in arrays) else "C"
    # Summing over axes of length 1 alone computes nothing, and the result must still be new.
    is_new = all(result._storage is not x._storage for x in arrays)
    if not is_new or (order != "K" and not result.flags[order]):
        result = copy_of(result, order=order)
    if order == "K" and not optimize:
        result = laid_out(
            result, dense(result.dtype, result.shape, tuple(map(output.index, in_memory)))
        )
    return deliver(result)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> Any:
    return numpy.einsum_path(*hollow(operands), optimize=optimize)
