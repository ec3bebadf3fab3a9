"""Eigenproblems of finite, real, symmetric tridiagonal matrices: diagonals d, couplings e."""

from ..._array.classes import Array
from ..._array.make import contiguous
from ..._array.reshaping import reshaped
from ..._array.ufuncs import ufuncs
from ..._engine.launch import Written
from ..._engine.plans.common import ceil_div, ceil_power_of_two
from ..._meta.dtypes import INT32
from ..._runtime.limits import replanned
from ..gemm import gemm_into
from .jacobi import jacobi_eigh
from .support import Kernels, largest_part, new, unit_for

_LARGEST_LEAF = 16
# The arrays that `fields_of` in the kernels' file lays out.
_REAL_FIELDS = 10
_INTEGER_FIELDS = 6
_POLES_PER_LANE = 32
# For estimates of work: the multiply-adds that a division counts for, and the steps to a root.
_DIVISION, _STEPS = 4, 10


def _kernels(like: Array) -> Kernels:
    return Kernels(like, "tridiagonal", REAL_FIELDS=_REAL_FIELDS, INTEGER_FIELDS=_INTEGER_FIELDS)


def _below_one(d: Array, e: Array) -> tuple[Array, Array, Array]:
    unit = unit_for(ufuncs.maximum(largest_part(d), largest_part(e)))[:, None]
    return contiguous(d * unit), contiguous(e * unit), unit


@replanned
def largest_eigenvalues(d: Array, e: Array, wanted: int) -> Array:
    """The `wanted` largest in ascending order, by bisection."""
    count, n = d.shape
    d, e, unit = _below_one(d, e)
    values = new(d, count, wanted)
    arguments, bits = (d, e, Written(values), count, n, wanted), 8 * d.itemsize
    _kernels(d).launch("bisect", count * wanted, 1, *arguments, each=_DIVISION * bits * n)
    return values / unit


@replanned
def eigensystem(d: Array, e: Array) -> tuple[Array, Array]:
    """Ascending eigenvalues and their vectors, by divide and conquer.

    All blocks of a level have one size, so a level is a few launches and one stacked product.
    """
    count, n = d.shape
    d, e, unit = _below_one(d, e)
    blocks = ceil_power_of_two(ceil_div(n, _LARGEST_LEAF))
    leaf = ceil_div(n, blocks)
    padded = leaf * blocks
    leaves = new(d, count * blocks, leaf, leaf)
    _kernels(d).launch("tear", count * padded, 1, d, e, Written(leaves), count, n, padded, leaf)
    values, vectors = jacobi_eigh(leaves, with_vectors=True)
    while values.shape[1] < padded:
        values, vectors = _merged(values, vectors, e, padded)
    return values[:, :n] / unit, vectors[:, :n, :n]


def _merged(values: Array, vectors: Array, e: Array, padded: int) -> tuple[Array, Array]:
    """The eigensystems of blocks twice the size."""
    halves, half = values.shape
    merges, size = halves // 2, 2 * half
    kernels, items = _kernels(e), merges * size
    reals, integers = new(e, items * _REAL_FIELDS), new(e, items * _INTEGER_FIELDS, dtype=INT32)
    scratch = Written(reals), Written(integers), merges, size
    team = min(ceil_power_of_two(size // _POLES_PER_LANE), kernels.group)
    merged_values, mixing = new(e, merges, size), new(e, halves, half, size)

    kernels.launch("sort_poles", items, 1, *scratch, values, vectors, e, e.shape[1] + 1, padded)
    kernels.launch("deflate", merges, 1, *scratch)
    kernels.launch("find_roots", items, team, *scratch, team, each=_DIVISION * _STEPS * size)
    kernels.launch("refit", items, 1, *scratch, each=_DIVISION * size)
    kernels.launch("sort_values", items, 1, *scratch, Written(merged_values))
    kernels.launch("form_vectors", items, 1, *scratch, Written(mixing), each=_DIVISION * size)
    merged_vectors = new(e, halves, half, size)
    gemm_into(merged_vectors, vectors, mixing)
    return merged_values, reshaped(merged_vectors, (merges, size, size))
