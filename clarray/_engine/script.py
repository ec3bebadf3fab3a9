"""Many launches in a row, planned once from layouts and then run on any arrays that have them.

Making the views and arguments of a launch takes several times as long as the launch itself, and a
blocked factorization has hundreds.
"""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._meta.dtypes import DType
from .._meta.layout import Layout, Shape, dense
from .._runtime.devices import check_same_device, lock
from .._runtime.limits import plan_cache
from .access import writable
from .launch import KernelFile, as_argument, launch_sizes
from .storage import View

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_MAX_SCRIPTS = 16


class Place(NamedTuple):
    """Stands for a view of one of a script's buffers."""

    buffer: int
    layout: Layout
    offset: int

    @property
    def shape(self) -> Shape:
        return self.layout.shape

    @property
    def dtype(self) -> DType:
        return self.layout.dtype


class Script:
    def __init__(self, backend: "Backend", operands: int) -> None:
        self.backend = backend
        self._operands = operands
        self._scratch_bytes: dict[str, int] = {}
        # Among a launch's arguments, a number stands for that buffer.
        self._launches: list[tuple[Any, Sequence[int], Sequence[int], list[bytes | int]]] = []

    def scratch(self, name: str, dtype: DType, shape: Shape) -> Place:
        """Uninitialised memory, which all who ask for this name share."""
        layout, sizes = dense(dtype, shape), self._scratch_bytes
        sizes[name] = max(sizes.get(name, 0), layout.nbytes)
        return Place(self._operands + list(sizes).index(name), layout, 0)

    def launch(
        self,
        kernels: KernelFile,
        name: str,
        groups: int | Sequence[int],
        group_size: int | Sequence[int],
        *args: Any,
        work: float = 0,
    ) -> None:
        """As `KernelFile.launch`, with Places for arrays."""
        if sizes := launch_sizes(name, groups, group_size):
            arguments: list[bytes | int] = []
            for arg in args:
                if isinstance(arg, Place):
                    arguments += arg.buffer, as_argument(arg.offset)
                else:
                    arguments.append(as_argument(arg))
            self._launches.append((kernels.kernel(name, work), *sizes, arguments))

    def run(self, arrays: Sequence[View]) -> None:
        buffers = [writable(array) for array in arrays]
        buffers += map(self.backend.pool.allocate, self._scratch_bytes.values())
        launch = self.backend.launch
        for kernel, global_size, group_size, arguments in self._launches:
            filled = [buffers[x] if type(x) is int else x for x in arguments]
            launch(kernel, global_size, group_size, filled)


def scripted(plan: Callable[..., None]) -> Callable[..., None]:
    """From `plan(script, *places, **options)`, makes a function of `(*arrays, **options)`.

    Every array counts as written.
    """

    @functools.wraps(plan)
    def run(*arrays: View, **options: Any) -> None:
        backend = arrays[0]._storage.backend
        for array in arrays:
            check_same_device(backend, array._storage.backend)
        places = [Place(k, array._layout, array._offset) for k, array in enumerate(arrays)]
        with lock:
            _planned(plan, backend, backend.gpu_schedules, *places, **options).run(arrays)

    return run


@plan_cache(_MAX_SCRIPTS)
def _planned(
    plan: Callable[..., None], backend: "Backend", gpu: bool, *places: Place, **options: Any
) -> Script:
    script = Script(backend, len(places))
    plan(script, *places, **options)
    return script
