"""The `dask.sizeof` entry point. It does not need Dask to be installed."""

from typing import Any

from ._array.classes import Array
from ._meta.layout import distinct_bytes, layout_of


def register_sizeof(sizeof: Any) -> None:
    """Without it, Dask would count only the Python object."""
    sizeof.register(Array, lambda x: distinct_bytes(layout_of(x)))
