"""For the measures of SciPy's functions, which read a call's arguments and never raise."""

from typing import Any

from ..._array.work import Args, Keywords, is_array


def argument(args: Args, kwargs: Keywords, position: int, name: str) -> Any:
    return args[position] if position < len(args) else kwargs.get(name)


def shape_of(value: Any) -> tuple[int, ...]:
    return value.shape if is_array(value) else ()
