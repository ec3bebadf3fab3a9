"""Jacobi's method, which solves a whole stack of small matrices in one launch."""

from ...._array.classes import Array
from ...._engine.launch import Written
from ...._meta.dtypes import real_dtype
from ...._runtime.limits import replanned
from ..factoring import strides_of
from .support import Kernels, new

LARGEST = 32


@replanned
def jacobi_eigh(a: Array, with_vectors: bool) -> tuple[Array, Array]:
    """As `spectra.diagonalise`."""
    count, n, _ = a.shape
    kernels = Kernels(a, "jacobi")
    team = min((n + 1) // 2, kernels.group)
    values = new(a, count, n, dtype=real_dtype(a.dtype))
    scratch, vectors = (new(a, count * with_vectors, n, n) for _ in range(2))
    arrays = a, strides_of(a._layout), *map(Written, (new(a, *a.shape), scratch, values, vectors))
    kernels.launch("jacobi_eigh", count, team, *arrays, with_vectors, count, n, team)
    return values, vectors


@replanned
def jacobi_svd(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    """As `spectra.decompose`."""
    count, m, n = a.shape
    kernels = Kernels(a, "jacobi")
    team = min((n + 1) // 2, kernels.group)
    norms, values = (new(a, count, n, dtype=real_dtype(a.dtype)) for _ in range(2))
    scratch, vh = (new(a, count * bool(u_columns), n, n) for _ in range(2))
    u = new(a, count, m, u_columns)
    arrays = (
        a,
        strides_of(a._layout),
        *map(Written, (new(a, *a.shape), scratch, norms, u, values, vh)),
    )
    kernels.launch("jacobi_svd", count, team, *arrays, u_columns, count, m, n, team)
    return u, values, vh
