"""Telling a call by SciPy or pandas, which need NumPy's arrays, from a call by the user."""

from types import FrameType, FunctionType, ModuleType
from typing import Any

_verdicts: dict[str, bool] = {}


def needs_host_arrays(frame: FrameType) -> bool:
    """Whether `frame` runs a module of an installed library that imports nothing of clarray."""
    path = frame.f_code.co_filename
    if "site-packages" not in path and "dist-packages" not in path:
        return False
    if path not in _verdicts:
        # Dask draws from our generators only to fill device chunks.
        is_dask = frame.f_globals.get("__name__") == "dask.array.random"
        _verdicts[path] = not is_dask and not any(map(_is_ours, list(frame.f_globals.values())))
    return _verdicts[path]


def _is_ours(value: Any) -> bool:
    # By type(), since an object may compute its __class__ and other attributes.
    if issubclass(type(value), ModuleType):
        name = value.__name__
    elif issubclass(type(value), (FunctionType, type)):
        name = value.__module__
    else:
        return False
    return str(name).partition(".")[0] == "clarray"
