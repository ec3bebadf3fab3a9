"""Jacobi's method, which solves a whole stack of small matrices in one launch."""

from ..._array.classes import Array
from ..._engine.launch import Written
from ..._meta.dtypes import real_dtype
from ..._runtime.limits import replanned
from ..factor.blocks import strides_of
from .support import Kernels, new

LARGEST = 32
_SWEEPS = 10  # about as many as it takes


@replanned
def _launch(name: str, a: Array, written: tuple[Array, ...], *sizes: int) -> None:
    """A team has a work-item for each pair of columns, and works on a scaled copy of its matrix."""
    kernels, (count, m, n) = Kernels(a, "jacobi"), a.shape
    team, copy = min((n + 1) // 2, kernels.group), new(a, *a.shape)
    arrays = a, strides_of(a._layout), *map(Written, (copy, *written))
    kernels.launch(name, count, team, *arrays, *sizes, team, each=4 * _SWEEPS * m * n * n)


def jacobi_eigh(a: Array, with_vectors: bool) -> tuple[Array, Array]:
    """As `spectra.diagonalise`."""
    count, n, _ = a.shape
    values = new(a, count, n, dtype=real_dtype(a.dtype))
    scratch, vectors = (new(a, count * with_vectors, n, n) for _ in range(2))
    _launch("jacobi_eigh", a, (scratch, values, vectors), with_vectors, count, n)
    return values, vectors


def jacobi_svd(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    """As `spectra.decompose`."""
    count, m, n = a.shape
    norms, values = (new(a, count, n, dtype=real_dtype(a.dtype)) for _ in range(2))
    scratch, vh = (new(a, count * bool(u_columns), n, n) for _ in range(2))
    u = new(a, count, m, u_columns)
    _launch("jacobi_svd", a, (scratch, norms, u, values, vh), u_columns, count, m, n)
    return u, values, vh
