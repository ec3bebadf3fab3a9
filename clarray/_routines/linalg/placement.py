"""When LAPACK on the host, copies included, is faster than the device.

The figures are crossovers that `benchmarks/factorizations.py` shows, on an H200 beside 16 cores and
on PoCL with two.
"""

from typing import NamedTuple

from ..._array.classes import Array
from ..._array.host_choice import host_is_allowed, host_is_free
from .factoring import BLOCK
from .orthogonal import householder, jacobi


class _Crossover(NamedTuple):
    # LAPACK's time follows the number of elements, and a GPU's the number of columns, since it
    # takes launches for each. This many elements take as long as one column.
    elements_per_column: int
    # A CPU device beats NumPy's loop over a long stack of matrices up to this order.
    order_on_cpu: int


_CROSSOVERS = {
    "qr": _Crossover(180, 16),
    "eigh": _Crossover(320, 4),
    "eigvalsh": _Crossover(1500, 3),
    "svd": _Crossover(230, 4),
    "svdvals": _Crossover(600, 4),
}
# The launches before and after the columns, counted in columns.
_FIXED_COLUMNS = 150
_LONG_STACK_ON_CPU = 2**15
# Up to this order, the launches for one blocked LU or Cholesky take longer than LAPACK and copies.
_HOST_ORDER = 128


def host_factors_faster(a: Array) -> bool:
    """For LU and Cholesky."""
    order = a.shape[-1]
    few_and_modest = order > BLOCK and a.size * order <= _HOST_ORDER**3
    return host_is_free(a._storage.backend) or (few_and_modest and host_is_allowed())


def host_is_faster(a: Array, name: str) -> bool:
    """For the orthogonal decomposition `name`."""
    if not host_is_allowed():
        return False
    (m, n), crossover = a.shape[-2:], _CROSSOVERS[name]
    if a._storage.backend.is_cpu:
        return max(m, n) > crossover.order_on_cpu or a.size < _LONG_STACK_ON_CPU
    is_one_launch = m * n <= householder.SMALL_QR if name == "qr" else max(m, n) <= jacobi.LARGEST
    if is_one_launch:
        # A team takes as long over its matrix as LAPACK over about sixteen.
        return a.size < 4096 + 16 * m * n
    return a.size < crossover.elements_per_column * (min(m, n) + _FIXED_COLUMNS)
