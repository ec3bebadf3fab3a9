"""The two ways in which Dask meets a device array by itself. Neither needs Dask to be installed."""

import hashlib
import importlib
import sys
from typing import Any

from ._array.classes import Array
from ._meta.layout import distinct_bytes


def register_sizeof(sizeof: Any) -> None:
    """The `dask.sizeof` entry point. Without it, Dask would count only the Python object."""
    sizeof.register(Array, lambda array: distinct_bytes(array._layout))


def _tokenize(array: Array) -> tuple[Any, ...]:
    # Dask asks for a token whenever it is handed an array, so this is the moment to register.
    if "dask.array" in sys.modules:
        importlib.import_module("clarray.dask")
    digest = hashlib.sha1(array.to_numpy().tobytes(), usedforsecurity=False).hexdigest()
    return type(array).__qualname__, "clarray", array.dtype.str, array.shape, digest


Array.__dask_tokenize__ = _tokenize  # type: ignore[attr-defined]
