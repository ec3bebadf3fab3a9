"""What calls a Python function for each element, and so runs on the host."""

from typing import Any

import numpy

from ..._array.gateway import call_numpy
from ..._array.stand_ins import Extension


class vectorize(numpy.vectorize, metaclass=Extension):
    """As `numpy.vectorize`: the function gets host values, and the result is a device array."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return call_numpy("vectorize", super().__call__, args, kwargs)
