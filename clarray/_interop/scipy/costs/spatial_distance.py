from ...._array.work import Args, Keywords
from ..arguments import argument, shape_of
from ..estimates import estimated


def _pairs(count: float, dimensions: int, args: Args, kwargs: Keywords) -> float:
    power = kwargs.get("p", 2)
    takes_powers = isinstance(power, (int, float)) and power not in (1, 2, float("inf"))
    return count * (2 + dimensions * (12 if takes_powers else 0.4))


def _between(args: Args, kwargs: Keywords) -> float:
    count, dimensions = shape_of(argument(args, kwargs, 0, "XA"))
    others = shape_of(argument(args, kwargs, 1, "XB"))[0]
    return _pairs(count * others, dimensions, args, kwargs)


def _within(args: Args, kwargs: Keywords) -> float:
    count, dimensions = shape_of(argument(args, kwargs, 0, "X"))
    return _pairs(count * count / 2, dimensions, args, kwargs)


COSTS = {"cdist": estimated(_between, 8, 3), "pdist": estimated(_within, 5, 3)}
