"""`einsum`, as matrix products and fused reductions in the order that NumPy's planner gives."""

import functools
import operator
import string
from typing import Any, NamedTuple

import numpy

from ..._algorithms.contraction import contracted
from ..._algorithms.gemm import cast_once
from ..._algorithms.reducing import reduced
from ..._array.classes import Array
from ..._array.convert import as_arrays, backend_for, check_cast, check_out, deliver, device_dtype
from ..._array.make import cast, copy_of, laid_out, view_of
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT32
from ..._meta.layout import Layout, as_order, common_order, dense, strided
from ..common.operands import hollow, viewable
from ..manipulation.shapes import broadcast_to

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
        return view_of(self.array, _arranged(self.array._layout, (*self.labels,), (*labels,)))


class _Problem(NamedTuple):
    """What follows from the subscripts and the operands' layouts. Nothing may change its lists."""

    operands: list[tuple[Layout, list[Label]]]  # on their diagonals
    output: list[Label]
    in_memory: list[Label]  # the same, from the slowest to the fastest
    has_sum: bool


@functools.lru_cache(maxsize=1024)
def _arranged(layout: Layout, own: tuple[Label, ...], wanted: tuple[Label, ...]) -> Layout:
    axes = dict(zip(own, zip(layout.shape, layout.strides, strict=True), strict=True))
    pairs = [axes.get(label, (1, 0)) for label in wanted]
    return strided(layout.dtype, tuple(n for n, _ in pairs), tuple(stride for _, stride in pairs))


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


@functools.lru_cache(maxsize=256)
def _parse(text: str, *layouts: Layout) -> _Problem:
    left, arrow, right = text.partition("->")
    parts = left.split(",")
    if len(parts) != len(layouts):
        raise ValueError(f"the subscripts are for {len(parts)} operands, not {len(layouts)}")
    inputs = [
        _labels(part, x.ndim - len(part.replace("...", "")))
        for part, x in zip(parts, layouts, strict=True)
    ]
    operands = [_on_diagonals(x, labels) for x, labels in zip(layouts, inputs, strict=True)]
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
    has_sum = len(_extents(operands)) > len(output)
    return _Problem(operands, output, _memory_order(operands, output), has_sum)


def _on_diagonals(layout: Layout, labels: list[Label]) -> tuple[Layout, list[Label]]:
    if len(labels) != layout.ndim:
        raise ValueError(f"an operand has {layout.ndim} dimensions but {len(labels)} subscripts")
    extents: dict[Label, int] = {}
    strides = dict.fromkeys(labels, 0)
    for label, extent, stride in zip(labels, layout.shape, layout.strides, strict=True):
        if extents.setdefault(label, extent) != extent:
            raise ValueError(
                f"dimensions for collapsing index {label!r} don't match "
                f"({extents[label]} != {extent})"
            )
        strides[label] += stride
    return strided(layout.dtype, tuple(extents.values()), tuple(strides.values())), list(extents)


def _extents(operands: list[tuple[Layout, list[Label]]]) -> dict[Label, int]:
    extents: dict[Label, int] = {}
    for layout, labels in operands:
        for label, extent in zip(labels, layout.shape, strict=True):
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
    if 1 not in term.array.shape:
        return term
    labels = [x for x, extent in zip(term.labels, term.array.shape, strict=True) if extent != 1]
    return _Term(term.arranged(labels), labels)


def _fused(terms: list[_Term], wanted: set[Label]) -> _Term:
    """The product of the terms, summed over the other labels, in one kernel."""
    if len(terms) == 1 and wanted.issuperset(terms[0].labels):
        return terms[0]
    labels = list(dict.fromkeys(label for term in terms for label in term.labels))
    factors = [term.arranged(labels) for term in terms]
    product = functools.reduce(ufuncs.multiply._array, factors)
    if axes := tuple(k for k, label in enumerate(labels) if label not in wanted):
        product = reduced(ufuncs.add, product, axes, product.dtype)
    return _Term(product, [label for label in labels if label in wanted])


def _memory_order(operands: list[tuple[Layout, list[Label]]], output: list[Label]) -> list[Label]:
    """The result's labels from the slowest to the fastest, as in NumPy's nest of loops."""
    labels = output + sorted({x for _, own in operands for x in own} - set(output))
    strides = [_arranged(layout, (*own,), (*labels,)).moves for layout, own in operands]
    return [labels[k] for k in common_order(strides) if k < len(output)]


def _contracted(terms: list[_Term], wanted: set[Label], fastest: list[Label]) -> _Term:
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
    left, right = a.arranged(stack + rows + inner), b.arranged(stack + columns + inner)
    c = contracted(left, right, len(stack), len(inner), left.dtype)
    return _Term(c, stack + rows + columns)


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
    described, output, in_memory, has_sum = _parse(text, *[x._layout for x in arrays])
    terms = [_Term(view_of(x, own[0]), own[1]) for x, own in zip(arrays, described, strict=True)]
    order = as_order(order)
    dtypes = [x.dtype for x in arrays]
    if out is not None:
        check_out(out)
        backend_for(arrays[0], out)
        dtypes.append(out.dtype)
    dtype = numpy.result_type(*dtypes) if dtype is None else device_dtype(dtype)
    for array in arrays:
        check_cast(array.dtype, dtype, casting)
    is_view = len(arrays) == 1 and not has_sum and dtype == dtypes[0]
    if is_view and out is None:
        viewable(values[0])
        return deliver(terms[0].arranged(output))

    working = FLOAT32 if dtype == FLOAT16 else dtype
    terms = [
        _squeezed(_Term(cast_once(cast_once(x, dtype), working), labels)) for x, labels in terms
    ]
    for step in _path(text, arrays, optimize):
        taken, terms = [terms[k] for k in step], [x for k, x in enumerate(terms) if k not in step]
        wanted = set(output).union(*(term.labels for term in terms))
        terms.append(_contracted(taken, wanted, in_memory[-1:]))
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
