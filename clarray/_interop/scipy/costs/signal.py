from ...._array.work import Args, Keywords, size_of
from ..arguments import argument
from ..estimates import estimated


def _planes(args: Args, kwargs: Keywords) -> float:
    first, second = (size_of(argument(args, kwargs, k, f"in{k + 1}")) for k in range(2))
    is_valid = argument(args, kwargs, 2, "mode") == "valid"
    results = (first**0.5 - second**0.5) ** 2 if is_valid else first
    return 2 * results * (min(first, second) if is_valid else second)


COSTS = dict.fromkeys(["convolve2d", "correlate2d"], estimated(_planes, 4, 15))
