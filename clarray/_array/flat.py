"""`ndarray.flat`."""

import operator
from collections.abc import Callable
from typing import Any

import numpy

from .._meta.layout import Shape
from . import costs
from .calls import Routine


def _set_on_host(a: numpy.ndarray, key: Any, value: Any) -> None:
    a.flat[key] = value


_GET = Routine("flatiter.__getitem__", lambda a, key: a.flat[key], costs.FLAT_SELECTION)
_SET = Routine("flatiter.__setitem__", _set_on_host, costs.FLAT_ASSIGNMENT)


def coordinates(flat: Any, shape: Shape) -> tuple[Any, ...]:
    """Where the valid indices `flat`, an integer or an array, lie in C order."""
    found = []
    for extent in shape[::-1]:
        flat, index = divmod(flat, extent)
        found.append(index)
    return tuple(found[::-1])


def _compared(comparison: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda self, other: comparison(self.base.ravel(), other)


class flatiter:
    """As `numpy.flatiter`: the elements of an array in C order, to iterate over or index."""

    __hash__ = None  # type: ignore[assignment]
    __eq__, __ne__ = _compared(operator.eq), _compared(operator.ne)
    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)

    def __init__(self, base: Any) -> None:
        self.base = base
        self.index = 0

    @property
    def coords(self) -> Shape:
        shape = self.base.shape
        if self.index < len(self):
            return coordinates(self.index, shape)
        return tuple([0 if axis else extent for axis, extent in enumerate(shape)])

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> "flatiter":
        return self

    def __next__(self) -> Any:
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        return self.base[coordinates(self.index - 1, self.base.shape)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
        return self.base.ravel().__array__(dtype, copy)

    def copy(self) -> Any:
        return self.base.flatten()

    def __getitem__(self, key: Any) -> Any:
        return _GET(self.base, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        _SET(self.base, key, value)
