"""Launching a hand-written kernel on arrays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from .._codegen.handwritten import handwritten_source
from .._meta.primitives import pack_long
from .._runtime.devices import check_same_device, lock
from .access import readable, writable
from .plans.common import MAX_GROUPS, product, too_many_groups
from .storage import View

if TYPE_CHECKING:
    from .._runtime.backend import Backend
    from .._runtime.compiler import Kernel


class Written(NamedTuple):
    """Marks an argument that the kernel writes to, and may read as well."""

    array: View


class KernelFile:
    """A file of `kernels/`, specialised as `handwritten_source` describes. Built on first launch.

    Each distinct set of parameters is one build of all the file's kernels, so sizes and the user's
    values belong in the arguments of a launch.
    """

    def __init__(self, backend: "Backend", path: str, **parameters: object) -> None:
        self._backend = backend
        self._description = path, tuple(parameters.items())
        self._program: Any = None

    def launch(
        self,
        name: str,
        groups: int | Sequence[int],
        group_size: int | Sequence[int],
        *args: Any,
        work: float = 0,
    ) -> None:
        """Run the kernel `name` on `groups` work-groups; with none, do nothing.

        | Argument                | The kernel declares                                      |
        |-------------------------|----------------------------------------------------------|
        | an array                | `global const T_MEMORY *x, long x_offset` (in elements)  |
        | `Written(array)`        | `global T_MEMORY *x, long x_offset`                      |
        | `int` or `bool`         | `long`                                                   |
        | a NumPy scalar, `bytes` | that type, or a struct of those bytes                    |

        Pending values that read a written array are stored first. Overlap between the arguments
        is the caller's concern. A launch that does much more than pass over its arrays gives its
        `work`, as `_runtime/watchdog.py` counts it.
        """
        sizes = launch_sizes(name, groups, group_size)
        if sizes is None:
            return
        backend = self._backend
        with lock:
            arguments: list[Any] = []
            for arg in args:
                if type(arg) is bytes:
                    arguments.append(arg)
                elif isinstance(arg, int):
                    arguments.append(pack_long(arg))
                elif isinstance(arg, (View, Written)):
                    array = arg.array if isinstance(arg, Written) else arg
                    if array._storage._backend is not backend:
                        check_same_device(backend, array._storage.backend)
                    buffer = readable(array) if array is arg else writable(array)
                    arguments += buffer, pack_long(array._offset)
                else:
                    arguments.append(as_argument(arg))
            backend.launch(self.kernel(name, work), sizes[0], sizes[1], arguments)

    def kernel(self, name: str, work: float = 0) -> "Kernel":
        """The caller holds the lock."""
        backend = self._backend
        if self._program is None:
            self._program = backend.compiler.program(handwritten_source, *self._description)
        is_long = work > backend.longest_launch
        return (backend.paced(self._program, work) if is_long else self._program).kernels[name]


def launch_sizes(
    name: str, groups: int | Sequence[int], group_size: int | Sequence[int]
) -> tuple[Sequence[int], Sequence[int]] | None:
    """The global and the local size, unless there is no group."""
    counts = (groups,) if isinstance(groups, int) else tuple(groups)
    sizes = (group_size,) if isinstance(group_size, int) else tuple(group_size)
    if not 0 < product(counts) <= MAX_GROUPS:
        if 0 in counts:
            return None
        raise too_many_groups(name, counts)
    return [counts[axis] * sizes[axis] for axis in range(len(counts))], sizes


def as_argument(value: Any) -> Any:
    if isinstance(value, int):
        return pack_long(value)
    return value.tobytes() if isinstance(value, numpy.generic) else value
