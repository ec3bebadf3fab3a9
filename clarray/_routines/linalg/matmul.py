"""The generalised ufuncs: `matmul`, `matvec`, `vecmat` and `vecdot`."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.exceptions import AxisError
from numpy.lib.array_utils import normalize_axis_tuple

from ..._algorithms.contraction import product_of_reshaped, sum_of_products
from ..._algorithms.gemm import matrix_product
from ..._array.classes import Array, ndarray
from ..._array.complex_parts import conjugated
from ..._array.convert import as_arrays, backend_for, check_out, deliver
from ..._array.elementwise import resolve
from ..._array.make import array_or_scalar, cast, copy_of
from ..._array.precision import held, refuse_double_loop
from ..._engine.rules.reshapes import pending_copy
from ..._meta.dtypes import DType
from ..._meta.layout import Shape, as_order
from ..common.axes import with_axes_kept
from ..manipulation.shapes import broadcast_to, moveaxis

_LARGE_MATRIX = 2**22


def _is_bound_by_memory(matrix: Array, vector: Array, dtype: DType) -> bool:
    """A GPU's reduction reads one large matrix faster than the kernels for products do."""
    is_large = matrix._size >= _LARGE_MATRIX and matrix._storage.backend.gpu_schedules
    return is_large and matrix.ndim == 2 and vector.ndim == 1 and dtype.kind == "f"


def contract(a: Array, b: Array, dtype: DType, a_is_matrix: bool, b_is_matrix: bool) -> Array:
    """The product of two stacks, each of matrices or of vectors, whose shapes fit."""
    if not a_is_matrix and not b_is_matrix:
        return sum_of_products(a, b, (max(a.ndim, b.ndim) - 1,), dtype)
    left, right = a._present_layout(), b._present_layout()
    is_single = right.ndim == 1 + b_is_matrix and (left.ndim < 3 or left.c_contiguous)
    if is_single and (pending_copy(a) or pending_copy(b)):
        c = product_of_reshaped(a, b, dtype)
        if c is not None:
            return c
    matrix, vector = (a, b) if a_is_matrix else (b, a)
    if a_is_matrix != b_is_matrix and _is_bound_by_memory(matrix, vector, dtype):
        return sum_of_products(matrix if a_is_matrix else matrix.T, vector, (1,), dtype)
    return matrix_product(a, b, dtype, a_is_matrix, b_is_matrix)


def _plain_product(a: Any, b: Any) -> Array | None:
    """`a @ b` for matrices and vectors of one floating dtype that fit, as most are. Else None."""
    if type(a) is not ndarray or type(b) is not ndarray:
        return None
    left, right, dtype = a._layout, b._layout, a._layout.dtype
    if not (0 < left.ndim < 3 and 0 < right.ndim < 3 and left.shape[-1] == right.shape[0]):
        return None
    if right.dtype is not dtype or dtype.kind != "f":
        return None
    if a._storage.device is not b._storage.device:
        return None
    return contract(a, b, dtype, left.ndim == 2, right.ndim == 2)


def _generalised(original: numpy.ufunc, ranks: Shape | None) -> Callable[..., Any]:
    """`ranks` counts the core axes of the two inputs; for `matmul` the inputs decide."""
    name = original.__name__

    def apply(
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        axes: Any = None,
        axis: Any = None,
        keepdims: Any = None,
        casting: Any = "same_kind",
        order: Any = "K",
        dtype: Any = None,
        subok: bool = True,  # only subclasses care, and calls with those go to NumPy
        signature: Any = None,
    ) -> Any:
        a, b = (x1, x2) if type(x1) is type(x2) is ndarray else as_arrays(x1, x2)
        out, as_array_too = (None, True) if out is Ellipsis else (_only_output(out), False)
        backend = backend_for(a, b, out)
        if signature is not None:
            refuse_double_loop(backend, dtype, signature)
        if dtype is not None:
            if signature is not None:
                raise TypeError("cannot specify both 'signature' and 'dtype'")
            signature = (None, None, numpy.dtype(dtype))
        types = a.dtype, b.dtype, None if out is None else out.dtype
        dtype = held(backend, resolve(original, types, signature, casting)[-1])
        order = order if order == "K" else as_order(order)
        if order == "A":
            order = "F" if a._layout.f_contiguous and b._layout.f_contiguous else "C"

        a_rank, b_rank = ranks or (2 - (a.ndim == 1), 2 - (b.ndim == 1))
        if a.ndim < a_rank or b.ndim < b_rank:
            raise ValueError(
                f"{name}: Input operand {int(a.ndim >= a_rank)} does not have enough dimensions "
                f"for the gufunc signature {original.signature}"
            )
        places = None
        if axes is not None or axis is not None or keepdims is not None:
            places = _core_axes(original, (a_rank, b_rank), axes, axis, keepdims)
            a, b = _with_core_last(a, places[0]), _with_core_last(b, places[1])
        _check_terms(original, a, b, b_rank)
        if name in ("vecdot", "vecmat"):
            a = conjugated(cast(a, dtype))
        c = contract(a, b, dtype, a_rank == 2, b_rank == 2)

        c_rank = a_rank + b_rank - 2
        if keepdims:
            c, c_rank = with_axes_kept(c, (c.ndim,)), 1
        if out is not None:
            c = _fitted_to(out if places is None else _with_core_last(out, places[2]), c, c_rank)
        if places is not None and c_rank:
            c = moveaxis(c, range(-c_rank, 0), places[2])
        if order != "K" and not c.flags[order]:
            c = copy_of(c, order=order)
        return c if as_array_too else deliver(c, out)

    return apply


def _only_output(out: Any) -> Any:
    if isinstance(out, tuple):
        if len(out) != 1:
            raise ValueError("The 'out' tuple must have exactly one entry per ufunc output")
        out = out[0]
    if out is not None:
        check_out(out)
    return out


def _check_terms(original: numpy.ufunc, a: Array, b: Array, b_rank: int) -> None:
    if a.shape[-1] != b.shape[-b_rank]:
        raise ValueError(
            f"{original.__name__}: Input operand 1 has a mismatch in its core dimension 0, with "
            f"gufunc signature {original.signature} "
            f"(size {b.shape[-b_rank]} is different from {a.shape[-1]})"
        )


def _core_axes(
    original: numpy.ufunc, ranks: Shape, axes: Any, axis: Any, keepdims: Any
) -> list[tuple[Any, ...]]:
    """Where the core axes of the two inputs and of the output are."""
    name = original.__name__
    if name != "vecdot" and (axis is not None or keepdims is not None):
        keyword = "keepdims" if axis is None else "axis"
        raise TypeError(f"{name} does not support {keyword}: its signature is {original.signature}")
    if keepdims is not None and not isinstance(keepdims, bool):
        raise TypeError("'keepdims' must be a boolean")
    ranks = (*ranks, 1 if keepdims else sum(ranks) - 2)
    if axes is None:
        return [(-1 if axis is None else axis,) * rank for rank in ranks]
    if axis is not None:
        raise TypeError("cannot specify both 'axis' and 'axes'")
    if not isinstance(axes, list):
        raise TypeError("axes should be a list.")
    if len(axes) == 2 and name == "vecdot":
        axes = [*axes, (-1,) * ranks[2]]
    if len(axes) != 3:
        raise ValueError("axes should be a list with an entry for all 3 inputs and outputs")
    if any(isinstance(entry, list) for entry in axes):
        raise TypeError(f"{name}: each axes item should be a tuple")
    places = [entry if isinstance(entry, tuple) else (entry,) for entry in axes]
    for index, (place, rank) in enumerate(zip(places, ranks, strict=True)):
        if len(place) != rank:
            raise AxisError(
                f"{name}: operand {index} has {rank} core dimensions, "
                f"but {len(place)} dimensions are specified by axes tuple."
            )
    return places


def _with_core_last(x: Any, place: tuple[Any, ...]) -> Any:
    move = moveaxis if isinstance(x, Array) else numpy.moveaxis
    return move(x, normalize_axis_tuple(place, x.ndim), range(-len(place), 0))


def _fitted_to(out: Any, c: Array, rank: int) -> Array:
    """The stack of `c`, but not its core, may be broadcast to that of `out`."""
    if out.shape == c.shape:
        return c
    if out.ndim < c.ndim or out.shape[out.ndim - rank :] != c.shape[c.ndim - rank :]:
        raise ValueError(f"output operand has shape {out.shape}, but the result has {c.shape}")
    return broadcast_to(c, out.shape)


def matmul(x1: Any, x2: Any, /, *args: Any, **kwargs: Any) -> Any:
    c = None if args or kwargs else _plain_product(x1, x2)
    return _matmul_in_full(x1, x2, *args, **kwargs) if c is None else array_or_scalar(c)


_matmul_in_full = _generalised(numpy.matmul, None)
matvec = _generalised(numpy.matvec, (2, 1))
vecmat = _generalised(numpy.vecmat, (1, 2))
vecdot = _generalised(numpy.vecdot, (1, 1))


def ndarray_imatmul(a: ndarray, other: Any) -> Any:
    b = as_arrays(a, other)[1]
    if a.ndim < 1 or b.ndim < 2:
        raise ValueError(
            "inplace matrix multiplication requires the first operand to have at least one and "
            "the second at least two dimensions."
        )
    return matmul(a, b, out=a)
