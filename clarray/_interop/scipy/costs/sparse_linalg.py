import sys
from typing import Any

from ...._array.estimates import Cost
from ...._array.work import Args, Found, Keywords, size_of
from ..arguments import argument, shape_of


def _products(found: Found, args: Args, kwargs: Keywords) -> float:
    data, _, pointers, _, x = args
    return (size_of(data) + 2 * size_of(pointers)) * (*shape_of(x), 1, 1)[1]


def _entries(matrix: Any) -> float:
    """0 for an operator, which only SciPy can apply. BLAS is quicker at those of a dense matrix."""
    return matrix.nnz if sys.modules["scipy.sparse"].issparse(matrix) else size_of(matrix) // 4


def _iteration(args: Args, kwargs: Keywords) -> float:
    matrices = [x for x in (argument(args, kwargs, 0, "A"), kwargs.get("M")) if x is not None]
    entries = list(map(_entries, matrices))
    return sum(entries) + 6 * size_of(argument(args, kwargs, 1, "b")) if all(entries) else 0


def _solver(products: float, launches: float, fewest: int) -> Cost:
    """For the fifty iterations that a solve is taken to need. A `maxiter` below `fewest` would not
    repay the matrix's upload."""

    def measure(found: Found, args: Args, kwargs: Keywords) -> float:
        most = kwargs.get("maxiter")
        return 0 if type(most) is int and most < fewest else _iteration(args, kwargs)

    return Cost(measure, 50 * products, 50 * launches, cpu_speedup=0.7)


PRODUCT = Cost(_products, 1, launches=3, cpu_speedup=0.5)
COSTS = {"cg": _solver(1, 8, 5), "bicgstab": _solver(2, 18, 3), "gmres": _solver(4, 24, 1)}
