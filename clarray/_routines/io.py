"""Reading NumPy's files. The other functions for files are NumPy's as they are."""

from typing import Any

import numpy
from numpy.lib.npyio import NpzFile

from .._array.gateway import call_numpy
from .._array.stand_ins import stands_for
from .._meta.signals import HostData


class _Archive(NpzFile):  # type: ignore[type-arg]
    """An open .npz file, whose arrays become ours as they are read."""

    def __getitem__(self, key: str) -> Any:
        return call_numpy("load", super().__getitem__, (key,), {}, HostData)


@stands_for(numpy.load)
def load(file: Any, *args: Any, **kwargs: Any) -> Any:
    """As `numpy.load`."""
    loaded = call_numpy("load", numpy.load, (file, *args), kwargs, HostData)
    if type(loaded) is NpzFile:
        loaded.__class__ = _Archive
    return loaded
