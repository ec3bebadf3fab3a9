"""Reading NumPy's files. The other functions for files need only the gateway."""

from typing import Any

import numpy
from numpy.lib.npyio import NpzFile

from .._array.convert import HostData
from .._array.dispatch import implements
from .._array.gateway import call_numpy


class _Archive(NpzFile):  # type: ignore[type-arg]
    """An open .npz file, whose arrays go to the device as they are read."""

    def __getitem__(self, key: str) -> Any:
        read = super().__getitem__
        return call_numpy("load", read, (key,), {}, HostData)


@implements
def load(file: Any, *args: Any, **kwargs: Any) -> Any:
    loaded = call_numpy("load", numpy.load, (file, *args), kwargs, HostData)
    if type(loaded) is NpzFile:
        loaded.__class__ = _Archive
    return loaded
