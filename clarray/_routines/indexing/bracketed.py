"""`mgrid`, `ogrid`, `r_` and `c_` as users see them, and `bmat`, which is written as text."""

from typing import Any

import numpy

from ..._array.functions import routine
from ..._array.gateway import call_numpy
from ..._array.stand_ins import pickled_as
from ..._meta.settings import settings
from ..._meta.signals import HostData
from ..._runtime.profiling import user_frame

__all__ = ["bmat", "c_", "mgrid", "ogrid", "r_"]


class Bracketed:
    """An object whose indexing makes an array, as NumPy's object of the same name does."""

    __module__ = "clarray"  # where pickles find each by its name

    def __init__(self, name: str) -> None:
        self._name = f"{name}.__getitem__"
        self.__doc__ = getattr(numpy, name).__doc__

    def __getitem__(self, key: Any) -> Any:
        return routine(self._name)(key)

    def __reduce__(self) -> Any:
        name = self._name.partition(".")[0]
        return pickled_as(getattr(numpy, name)) if settings.running_script else name


mgrid, ogrid, r_, c_ = map(Bracketed, ("mgrid", "ogrid", "r_", "c_"))


def bmat(obj: Any, ldict: Any = None, gdict: Any = None) -> Any:
    """As `numpy.bmat`. A matrix is a subclass, and so lives on the host."""
    if isinstance(obj, str) and gdict is None:
        frame, _ = user_frame()
        ldict, gdict = frame.f_locals, frame.f_globals
    return call_numpy("bmat", numpy.bmat, (obj, ldict, gdict), {}, HostData)
