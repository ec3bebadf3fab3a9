"""What the image kernels share; `kernels/image/strip.cl` says how they divide their work."""

from typing import TYPE_CHECKING, Any

from ..._array.classes import Array
from ..._array.convert import as_arrays
from ..._array.make import snapshot_if_lent
from ..._engine.launch import KernelFile
from ..._engine.plans.common import ceil_div
from ..._meta.layout import Shape
from ..._meta.signals import NeedsNumPy
from ..._runtime.limits import replanned

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

ROWS = 8
_MAX_EXTENT = 2**30


def real_arrays(*values: Any) -> list[Array]:
    """The values on one device. There is no NumPy function to hand other data to."""
    try:
        arrays = list(map(snapshot_if_lent, as_arrays(*values)))
    except NeedsNumPy:
        raise TypeError("image operators take plain arrays of real numbers") from None
    if any(array.dtype.kind == "c" for array in arrays):
        raise TypeError("image operators take real numbers, not complex ones")
    return arrays


def check_extents(shape: Shape) -> None:
    """Within a row or a column of an NHWC `shape`, the kernels count in 32 bits."""
    if max(shape[1], shape[2] * shape[3]) >= _MAX_EXTENT:
        raise ValueError(f"an image's rows and columns must have fewer than {_MAX_EXTENT} values")


@replanned
def launch(kernels: KernelFile, name: str, backend: "Backend", shape: Shape, *args: Any) -> None:
    """Run a kernel with one work-item for each strip of a result whose NHWC shape is `shape`."""
    count, rows, columns, channels = shape
    group = backend.group_size
    strips = count * ceil_div(rows, ROWS) * columns * channels
    kernels.launch(name, ceil_div(strips, group), group, *args)
