"""`nditer`, which hands elements to Python and so works on the host."""

from typing import Any

import numpy

from ..._array.classes import ndarray
from ..._array.wrapping import lend


class nditer:
    """As `numpy.nditer`, over the operands' own memory, which stays on the host meanwhile."""

    __slots__ = ("_iterator", "_originals")

    _iterator: Any
    _originals: dict[int, ndarray]

    def __new__(cls, op: Any, *args: Any, **kwargs: Any) -> Any:
        operands = list(op) if isinstance(op, (list, tuple)) else [op]
        lent = [lend(x) if type(x) is ndarray else x for x in operands]
        originals = {id(x): a for x, a in zip(lent, operands, strict=True) if x is not a}
        iterator = numpy.nditer(lent, *args, **kwargs)
        return _standing_for(iterator, originals) if originals else iterator

    @property
    def operands(self) -> tuple[Any, ...]:
        return tuple(self._originals.get(id(x), x) for x in self._iterator.operands)

    def copy(self) -> "nditer":
        return _standing_for(self._iterator.copy(), self._originals)

    def __iter__(self) -> Any:
        return self._iterator

    def __next__(self) -> Any:
        return next(self._iterator)

    def __enter__(self) -> "nditer":
        self._iterator.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._iterator.close()

    def __len__(self) -> int:
        return len(self._iterator)

    def __getitem__(self, key: Any) -> Any:
        return self._iterator[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._iterator[key] = value

    def __getattr__(self, name: str) -> Any:
        return getattr(self._iterator, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._iterator, name, value)


def _standing_for(iterator: Any, originals: dict[int, ndarray]) -> nditer:
    ours = object.__new__(nditer)
    object.__setattr__(ours, "_iterator", iterator)
    object.__setattr__(ours, "_originals", originals)
    return ours
