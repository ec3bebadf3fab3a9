"""Arrays on another library's memory, by DLPack."""

from typing import Any

import numpy

from .._array.calls import named_home
from .._array.classes import Array
from .._array.functions import routine
from .._array.wrapping import borrowed_array
from .._runtime.devices import current_device

_DLPACK_CPU = 1


def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> Any:
    """As `numpy.from_dlpack`. Memory on the host is shared, and so stays there."""
    if isinstance(x, Array):
        return routine("asarray")(x, device=device, copy=copy)[...]
    is_on_host = x.__dlpack_device__()[0] == _DLPACK_CPU
    host = numpy.from_dlpack(x, device=None if is_on_host else "cpu", copy=copy)
    array = borrowed_array(host, named_home({"device": device}) or current_device())
    return array.copy("K") if copy or not is_on_host else array
