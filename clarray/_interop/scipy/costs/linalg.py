from ...._array import work
from ...._array.estimates import Cost
from ...._array.work import Args, Found, Keywords


def _substitutions(found: Found, args: Args, kwargs: Keywords) -> float:
    """The matrix is read once, and BLAS does some thirty products in the time of reading one."""
    sides = work.size_of(found[-1]) if found else 0
    return work.total(found, args, kwargs) + work.order_of(found) * sides / 32


def _for(names: str, cost: Cost) -> dict[str, Cost]:
    return dict.fromkeys(names.split(), cost)


def _orthogonal(host_ns: float) -> Cost:
    return Cost(work.total, host_ns, 130, cpu_speedup=0.1, launches_per_column=0.8)


# LAPACK beats a CPU device at all of them.
COSTS = {
    **_for(
        "solve inv det lu_factor cholesky cho_factor",
        Cost(work.elimination, 0.3, launches=20, cpu_speedup=0.1, launches_per_column=0.06),
    ),
    **_for(
        "solve_triangular lu_solve cho_solve",
        Cost(_substitutions, 1, launches=20, cpu_speedup=0.1, launches_per_column=0.02),
    ),
    "expm": Cost(work.elimination, 3, launches=40, cpu_speedup=0.2),
    "norm": Cost(work.total, 1, launches=8, cpu_speedup=1.5),
    "qr": _orthogonal(180),
    "eigh": _orthogonal(100),
    "eigvalsh": _orthogonal(25),
    **_for("svd pinv", _orthogonal(140)),
    **_for("svdvals lstsq", _orthogonal(55)),
}
