import math
from collections.abc import Callable
from typing import Any

from ...._array.estimates import Cost
from ...._array.work import Args, Keywords, count_of, is_array, size_of
from ..arguments import argument, shape_of
from ..estimates import estimated

# SciPy's nanoseconds for each element of the input, from the input's rank and the arguments.
Rate = Callable[[int, Args, Keywords], float]


def _cost(rate: Rate, launches: float, cpu_speedup: float, output_at: int | None = None) -> Cost:
    def nanoseconds(args: Args, kwargs: Keywords) -> float:
        x = argument(args, kwargs, 0, "input")
        return size_of(x) * rate(len(shape_of(x)) or 1, args, kwargs)

    def output(args: Args, kwargs: Keywords) -> Any:
        return None if output_at is None else _array(argument(args, kwargs, output_at, "output"))

    return estimated(nanoseconds, launches, cpu_speedup, output)


def _array(value: Any) -> Any:
    return value if is_array(value) else None


def _per_axis(value: Any, rank: int, usual: float) -> list[float]:
    """An array's values are not read, since they may be on the device."""
    values = value if type(value) in (list, tuple) else [value] * rank
    return [abs(x) if isinstance(x, (int, float)) else count_of(x) * usual for x in values]


def _passes(taps: list[float]) -> float:
    return sum(4 + count / 3 for count in taps if count > 1)


def _fixed(per_element: float, per_axis: float = 0) -> Rate:
    return lambda rank, args, kwargs: per_element + per_axis * rank


def _line(rank: int, args: Args, kwargs: Keywords) -> float:
    return 4 + size_of(argument(args, kwargs, 1, "weights")) / 2


def _weights(rank: int, args: Args, kwargs: Keywords) -> float:
    return 3 + 0.7 * size_of(argument(args, kwargs, 1, "weights"))


def _gaussian(rank: int, args: Args, kwargs: Keywords) -> float:
    return _passes([8 * x + 1 for x in _per_axis(argument(args, kwargs, 1, "sigma"), rank, 2)])


def _gaussian_line(rank: int, args: Args, kwargs: Keywords) -> float:
    return _gaussian(1, args, kwargs)


def _gaussian_derivatives(rank: int, args: Args, kwargs: Keywords) -> float:
    return rank * _gaussian(rank, args, kwargs)


def _extreme(times: int) -> Rate:
    def rate(rank: int, args: Args, kwargs: Keywords) -> float:
        footprint = max(
            size_of(kwargs.get("structure")), size_of(argument(args, kwargs, 2, "footprint"))
        )
        return times * max(10 * rank, footprint / 2)

    return rate


def _rank(size_at: int) -> Rate:
    def rate(rank: int, args: Args, kwargs: Keywords) -> float:
        footprint = argument(args, kwargs, size_at + 1, "footprint")
        sizes = _per_axis(argument(args, kwargs, size_at, "size"), rank, 1)
        return (
            50
            if rank == 1
            else 12 * (math.prod(sizes) if footprint is None else size_of(footprint))
        )

    return rate


def _binary(times: int) -> Rate:
    return lambda rank, args, kwargs: (
        times * (6 + size_of(argument(args, kwargs, 1, "structure")) / 8)
    )


def _spline(order_at: int, growth: Rate = _fixed(1)) -> Rate:  # noqa: B008
    """`growth` is the size of the result over that of the input."""

    def rate(rank: int, args: Args, kwargs: Keywords) -> float:
        order = argument(args, kwargs, order_at, "order")
        order = min(5, count_of(3 if order is None else order))
        prefilter = 10 * rank if order > 1 else 0
        return prefilter + growth(rank, args, kwargs) * (8 + 3 * (order + 1) ** rank)

    return rate


def _listed(rank: int, args: Args, kwargs: Keywords) -> float:
    positions = size_of(argument(args, kwargs, 1, "coordinates")) / rank
    return positions / max(1, size_of(argument(args, kwargs, 0, "input")))


def _reshaped(rank: int, args: Args, kwargs: Keywords) -> float:
    shape = argument(args, kwargs, 3, "output_shape")
    return (
        1
        if shape is None
        else count_of(shape) / max(1, size_of(argument(args, kwargs, 0, "input")))
    )


def _zoomed(rank: int, args: Args, kwargs: Keywords) -> float:
    return math.prod(_per_axis(argument(args, kwargs, 1, "zoom"), rank, 1))


def _rotated(rank: int, args: Args, kwargs: Keywords) -> float:
    return _spline(5)(2, args, kwargs)


def _measured(per_element: float, per_axis: float = 0) -> Rate:
    """For one group, it is NumPy's sum."""

    def rate(rank: int, args: Args, kwargs: Keywords) -> float:
        index = argument(args, kwargs, 2, "index")
        is_one = index is None or (
            not shape_of(index) and not isinstance(index, (list, tuple, range))
        )
        return (per_element + per_axis * rank) / (10 if is_one else 1)

    return rate


def _transform_outputs(args: Args, kwargs: Keywords) -> Any:
    return argument(args, kwargs, 4, "distances"), argument(args, kwargs, 5, "indices")


def _transform(args: Args, kwargs: Keywords) -> float:
    return 60 * size_of(argument(args, kwargs, 0, "input"))


# The rate, the launches, a CPU device's speed-up, and the position of `output`.
_TABLE = {
    "correlate1d convolve1d": _cost(_line, 3, 3, 3),
    "correlate convolve": _cost(_weights, 3, 3, 2),
    "gaussian_filter1d": _cost(_gaussian_line, 3, 3, 4),
    "gaussian_filter": _cost(_gaussian, 6, 3, 3),
    "gaussian_laplace gaussian_gradient_magnitude": _cost(_gaussian_derivatives, 14, 3, 2),
    "sobel prewitt": _cost(_fixed(0, 5), 6, 3, 2),
    "laplace": _cost(_fixed(0, 5), 7, 3, 1),
    "uniform_filter1d": _cost(_fixed(5), 4, 2, 3),
    "uniform_filter": _cost(_fixed(0, 5), 7, 2, 2),
    "minimum_filter1d maximum_filter1d": _cost(_fixed(10), 4, 4, 3),
    "minimum_filter maximum_filter": _cost(_extreme(1), 7, 4, 3),
    "grey_erosion grey_dilation": _cost(_extreme(1), 7, 4, 4),
    "grey_opening grey_closing": _cost(_extreme(2), 14, 4, 4),
    "morphological_gradient white_tophat black_tophat": _cost(_extreme(2), 15, 4, 4),
    "median_filter": _cost(_rank(1), 5, 10, 3),
    "rank_filter percentile_filter": _cost(_rank(2), 5, 10, 4),
    "binary_erosion binary_dilation": _cost(_binary(1), 4, 8, 4),
    "binary_opening binary_closing": _cost(_binary(2), 8, 8, 3),
    "binary_fill_holes": _cost(_fixed(25), 12, 4, 2),
    "map_coordinates": _cost(_spline(3, _listed), 6, 2, 2),
    "affine_transform": _cost(_spline(5, _reshaped), 6, 2, 4),
    "shift": _cost(_spline(3), 6, 2, 2),
    "zoom": _cost(_spline(3, _zoomed), 6, 2, 2),
    "rotate": _cost(_rotated, 8, 2, 4),
    "label": _cost(_fixed(6), 12, 1.2, 2),
    "sum_labels sum mean": _cost(_measured(6), 25, 1.5),
    "center_of_mass": _cost(_measured(6, 8), 25, 6),
    "distance_transform_edt": estimated(_transform, 12, 2, _transform_outputs),
}
COSTS = {name: cost for names, cost in _TABLE.items() for name in names.split()}
