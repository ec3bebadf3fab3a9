"""`nditer`, which hands elements to Python and so works on the host."""

from typing import Any

import numpy

from .._array.classes import ndarray
from .._array.wrapping import lend


class _StandsForNumPys(type):
    def __call__(cls, op: Any, *args: Any, **kwargs: Any) -> Any:
        operands = op if isinstance(op, (list, tuple)) else [op]
        lent = [lend(x) if type(x) is ndarray else x for x in operands]
        return numpy.nditer(lent, *args, **kwargs)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, numpy.nditer)


class nditer(metaclass=_StandsForNumPys):
    """Makes a `numpy.nditer` over the operands' own memory, which stays on the host meanwhile."""

    __module__ = "clarray"
