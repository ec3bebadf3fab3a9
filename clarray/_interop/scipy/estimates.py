"""Costs of the functions that SciPy computes in double precision, whatever the input's dtype."""

from collections.abc import Callable
from typing import Any

from ..._array.estimates import Cost
from ..._array.work import Args, Found, Keywords, is_array

_UNIT_NS = 10


def estimated(
    nanoseconds: Callable[[Args, Keywords], float],
    launches: float,
    cpu_speedup: float,
    written: Callable[[Args, Keywords], Any] | None = None,
) -> Cost:
    """From SciPy's time for a whole call. Arguments that it cannot read count as no work."""

    def measure(found: Found, args: Args, kwargs: Keywords) -> float:
        # The rule takes narrow elements to be quicker.
        itemsize = max([x.dtype.itemsize for x in found if is_array(x)], default=8)
        try:
            return float(nanoseconds(args, kwargs)) / _UNIT_NS * 8 / max(1, itemsize)
        except (TypeError, ValueError, LookupError, OverflowError):
            return 0

    return Cost(measure, _UNIT_NS, launches, cpu_speedup, written=written)
