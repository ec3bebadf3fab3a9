"""What ufuncs, operators and common kinds of work cost. `catalog` has the other functions.

The times are NumPy's for each unit of work, to within a factor of two or so, and the speed-ups
those of two CPU cores; `benchmarks/functions.py` shows both.
"""

from typing import Any

from . import work
from .estimates import Cost
from .work import Args, Keywords, first_argument

UFUNCS: dict[str, Cost] = {}


def _define(names: str, cost: Cost) -> Cost:
    UFUNCS.update(dict.fromkeys(names.split(), cost))
    return cost


def second_argument(args: Args, kwargs: Keywords) -> Any:
    return first_argument(args[1:], kwargs)


def first_if(position: int, keyword: str, is_set: bool) -> Any:
    def written(args: Args, kwargs: Keywords) -> Any:
        given = args[position] if len(args) > position else kwargs.get(keyword, not is_set)
        return first_argument(args, kwargs) if bool(given) == is_set else None

    return written


def in_place(cost: Cost) -> Cost:
    return Cost(cost.measure, cost.host_ns, cost.launches, cost.cpu_speedup, written=first_argument)


def of_operator(name: str) -> Cost:
    """For the name of a function of `operator`, such as "add" or "iadd"."""
    if name.startswith("i") and name != "invert":
        return in_place(of_operator(name[1:]))
    function = {"floordiv": "floor_divide", "mod": "remainder"}.get(name, name)
    return COSTLY if name == "pow" else UFUNCS.get(function, CHEAP)


# Elementwise work fuses, which is where a CPU device gains, and so shares its launch.
FUSED = 0.75
CHEAP = _define(
    """add subtract multiply negative positive absolute fabs sign square conjugate maximum minimum
    fmax fmin equal not_equal less less_equal greater greater_equal logical_and logical_or
    logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift right_shift floor
    ceil trunc rint isnan isinf isfinite signbit copysign divide reciprocal deg2rad rad2deg degrees
    radians""",
    Cost(work.broadcast, 0.5, FUSED, cpu_speedup=3),
)
_define("sqrt heaviside", Cost(work.broadcast, 1.2, FUSED, cpu_speedup=3))
COSTLY = _define(
    """exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh
    arcsinh arccosh arctanh power float_power cbrt hypot logaddexp logaddexp2""",
    Cost(work.broadcast, 4, FUSED, cpu_speedup=3),
)
# SciPy's ufuncs that have a kernel, by SciPy's names. The last kind has no vectors on a CPU.
SPECIAL = {
    name: cost
    for names, cost in {
        """erf erfc erfinv gamma gammaln psi digamma expit logit ndtr log_ndtr ndtri xlogy entr i0
        i1""": COSTLY,
        "erfcx i0e i1e j0 j1 y0 y1 k0 k1": Cost(work.broadcast, 20, cpu_speedup=2),
        "beta betaln gammainc gammaincc betainc": Cost(work.broadcast, 100, cpu_speedup=0.7),
    }.items()
    for name in names.split()
}
_define(
    "floor_divide remainder fmod divmod modf ldexp gcd lcm nextafter spacing bitwise_count",
    Cost(work.broadcast, 4, cpu_speedup=1.5),
)
_define("frexp", Cost(work.broadcast, 1, cpu_speedup=0.15))
PRODUCT = _define("matmul", Cost(work.product, 0.2, 2, cpu_speedup=0.3))

# A few passes over the operands, and no gain on a CPU device.
USUAL = Cost(work.total, 2, launches=3)
COPY = Cost(work.total, 0.4, cpu_speedup=2)
REDUCTION = Cost(work.total, 0.35, launches=2, cpu_speedup=2, reduces=True)
SOFTMAX = Cost(work.total, 8, launches=4, cpu_speedup=2)
SCAN = Cost(work.total, 2, 3, 1.5)

# Indexing: the work is the elements picked, whatever the size of the table.
ELEMENT = Cost(work.one)
SELECTION = Cost(work.selected, 3, launches=3, cpu_speedup=3)
ASSIGNMENT = Cost(work.selected, 0.4, cpu_speedup=3, assigns=True, written=first_argument)
PART_ASSIGNMENT = Cost(work.broadcast, 0.4, FUSED, 3, assigns=True, written=first_argument)
SCATTER = Cost(work.selected, 1.5, launches=3, cpu_speedup=1.5, written=first_argument)
FLAT_SELECTION = Cost(work.flat_selected, 2, launches=4)
FLAT_ASSIGNMENT = Cost(work.flat_selected, 2, launches=6, written=first_argument)

# Views and questions run wherever the data is.
VIEW = Cost(None, side="data")
# NumPy's own work by nature.
BY_NATURE = Cost(work.total, side="host")
ON_DEVICE = Cost(None, side="device")
