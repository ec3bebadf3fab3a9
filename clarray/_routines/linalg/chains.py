"""Products of many matrices."""

import operator
from typing import Any

from ..._array.classes import ndarray
from ..._array.convert import as_array, as_arrays, deliver
from ..._array.make import copy_of, laid_out
from ..._meta.layout import dense_like
from ..creation.matrices import eye
from ..manipulation.shapes import broadcast_to, reshape
from .inputs import check_one_matrix, check_square
from .matmul import matmul
from .products import dot
from .solving import inv

__all__ = ["matrix_power", "multi_dot"]


def matrix_power(a: Any, n: int) -> ndarray:
    a = as_array(a)
    check_square(a)
    try:
        n = operator.index(n)
    except TypeError as error:
        raise TypeError("exponent must be an integer") from error
    if n == 0:
        identity = eye(a.shape[-1], dtype=a.dtype, device=a.device)
        return copy_of(laid_out(broadcast_to(identity, a.shape), dense_like(a._layout, a.dtype)))
    power = base = inv(a) if n < 0 else a
    for bit in f"{abs(n):b}"[1:]:
        power = matmul(power, power)
        if bit == "1":
            power = matmul(power, base)
    return power


def _cheapest_cuts(sides: list[int]) -> dict[tuple[int, int], int]:
    """Where to cut each run of a chain, whose matrix k has the shape `sides[k : k + 2]`."""
    count = len(sides) - 1
    costs, cuts = {(k, k + 1): 0 for k in range(count)}, {}
    for length in range(2, count + 1):
        for start in range(count - length + 1):
            end = start + length
            costs[start, end], cuts[start, end] = min(
                (costs[start, cut] + costs[cut, end] + sides[start] * sides[cut] * sides[end], cut)
                for cut in range(start + 1, end)
            )
    return cuts


def multi_dot(arrays: Any, *, out: Any = None) -> Any:
    chain = as_arrays(*arrays)
    if len(chain) < 2:
        raise ValueError("Expecting at least two arrays.")
    if len(chain) == 2:
        return dot(chain[0], chain[1], out)
    shape = chain[0].shape[:-1] + chain[-1].shape[1:]
    if chain[0].ndim == 1:
        chain[0] = chain[0][None]
    if chain[-1].ndim == 1:
        chain[-1] = chain[-1][:, None]
    for matrix in chain:
        check_one_matrix(matrix)
    cuts = _cheapest_cuts([matrix.shape[0] for matrix in chain] + [chain[-1].shape[1]])

    def product(start: int, end: int, out: Any = None) -> Any:
        if end == start + 1:
            return chain[start]
        return dot(product(start, cuts[start, end]), product(cuts[start, end], end), out)

    result = product(0, len(chain), out)
    return result if len(shape) == 2 else deliver(reshape(result, shape))
