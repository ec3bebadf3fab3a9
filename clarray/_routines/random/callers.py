"""Telling a call by SciPy or pandas, which need NumPy's arrays, from a call by the user."""

from types import FrameType, FunctionType, ModuleType
from typing import Any

from ..._meta.origins import LIBRARY, NUMPY, TOLERANT, origin_of

_verdicts: dict[str, bool] = {}


def needs_host_arrays(frame: FrameType) -> bool:
    """Whether `frame` runs a module of an installed library that imports nothing of clarray."""
    path = frame.f_code.co_filename
    verdict = _verdicts.get(path)
    if verdict is None:
        verdict = _needs_host_arrays(frame.f_globals)
        if not path.startswith("<"):  # any module can run code named "<string>"
            _verdicts[path] = verdict
    return verdict


def _needs_host_arrays(namespace: dict[str, Any]) -> bool:
    # Dask draws from our generators only to fill device chunks.
    if "__file__" not in namespace or namespace.get("__name__") == "dask.array.random":
        return False
    is_library = origin_of(namespace) in (LIBRARY, NUMPY, TOLERANT)
    return is_library and not any(map(_is_ours, list(namespace.values())))


def _is_ours(value: Any) -> bool:
    # By type(), since an object may compute its __class__ and other attributes.
    if issubclass(type(value), ModuleType):
        name = value.__name__
    elif issubclass(type(value), (FunctionType, type)):
        name = value.__module__
    else:
        return False
    return str(name).partition(".")[0] == "clarray"
