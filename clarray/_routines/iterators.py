"""`nditer`, which hands elements to Python and so works on the host."""

from typing import Any

import numpy

from .._array.classes import ndarray
from .._runtime.profiling import count_fallback
from .conversion import copyto


def _with_same_directions(a: ndarray) -> numpy.ndarray:
    """A host copy that an iterator in memory order walks as it would walk `a`."""
    flips = (*[slice(None, None, -1 if stride < 0 else 1) for stride in a.strides], ...)
    host: numpy.ndarray = a[flips].copy("K").to_numpy()[flips]
    host.flags.writeable = a.flags.writeable
    return host


def _bits(host: numpy.ndarray) -> numpy.ndarray:
    """A copy that compares equal only where nothing changed, NaN and the sign of zero included."""
    return host.copy().view(f"V{host.itemsize}")


class nditer:
    """As `numpy.nditer`, over host copies of device operands.

    The elements that were changed through it go back to the device when it ends, is closed or is
    dropped. Without a device operand, the result is NumPy's own iterator.
    """

    __module__ = "clarray"
    __slots__ = ("_copies", "_iterator")

    _iterator: Any
    _copies: list[tuple[ndarray, numpy.ndarray, numpy.ndarray]]

    def __new__(cls, op: Any, *args: Any, **kwargs: Any) -> Any:
        operands = list(op) if isinstance(op, (list, tuple)) else [op]
        arrays = {id(x): x for x in operands if isinstance(x, ndarray)}
        if not arrays:
            return numpy.nditer(op, *args, **kwargs)
        count_fallback("nditer")
        hosts = {key: _with_same_directions(a) for key, a in arrays.items()}
        iterator = numpy.nditer([hosts.get(id(x), x) for x in operands], *args, **kwargs)
        self = super().__new__(cls)
        self._iterator = iterator
        self._copies = [(arrays[key], host, _bits(host)) for key, host in hosts.items()]
        return self

    def _write_back(self) -> None:
        for array, host, before in self._copies:
            now = _bits(host)
            # Only what changed, since the loop may also have written to the array itself.
            if (changed := now != before).any():
                copyto(array, host, where=changed)
                before[...] = now

    def __next__(self) -> Any:
        try:
            return next(self._iterator)
        except StopIteration:
            self._write_back()
            raise

    def iternext(self) -> bool:
        if not (has_more := self._iterator.iternext()):
            self._write_back()
        return bool(has_more)

    def close(self) -> None:
        self._iterator.close()
        self._write_back()

    @property
    def operands(self) -> tuple[Any, ...]:
        self._write_back()
        originals = {id(host): array for array, host, _ in self._copies}
        return tuple(originals.get(id(x), x) for x in self._iterator.operands)

    def copy(self) -> "nditer":
        twin = object.__new__(nditer)
        twin._iterator, twin._copies = self._iterator.copy(), self._copies
        return twin

    def __iter__(self) -> "nditer":
        return self

    def __enter__(self) -> "nditer":
        self._iterator.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self._write_back()

    def __len__(self) -> int:
        return len(self._iterator)

    def __getitem__(self, key: Any) -> Any:
        return self._iterator[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._iterator[key] = value

    def __getattr__(self, name: str) -> Any:
        return getattr(self._iterator, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__slots__:
            super().__setattr__(name, value)
        else:
            setattr(self._iterator, name, value)
