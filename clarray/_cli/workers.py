"""Under `clarray run`, a forked child goes on with NumPy, since it cannot use OpenCL.

Starting workers with "spawn" instead would run the script's top level again in each of them, with
other random numbers, and would lose whatever the script had set up since.
"""

import contextlib
import functools
import gc
import importlib
import sys
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy

from .. import _swap
from .._array.classes import Array, ndarray
from .._engine.access import writable
from .._engine.defer import force_all
from .._engine.graph import Storage
from .._engine.transfer import download_bytes
from .._meta.settings import settings
from .._runtime import forks
from .._runtime.devices import lock
from .substitution import Substitution

# What lasts from just before a fork until just after it.
_during_fork = contextlib.ExitStack()
_inherited: list[tuple[Array, numpy.ndarray]] = []
# A pool forks once for each worker, and all can share one copy of a GPU's array.
_copies: WeakKeyDictionary[Storage, numpy.ndarray] = WeakKeyDictionary()
_copied_after: dict[Any, int] = {}


def install() -> None:
    forks.register(before=_prepare, after_in_parent=_resume, after_in_child=_turn_to_numpy)


def _prepare() -> None:
    if not settings.running_script:
        return
    _during_fork.enter_context(lock)
    _during_fork.callback(_inherited.clear)
    force_all()
    arrays = [x for x in gc.get_objects() if issubclass(type(x), Array)]
    owners = {array._storage: array for array in arrays}
    backends = {storage.backend for storage in owners}
    if any(x.pool.shared or x.completed_commands() != _copied_after.get(x) for x in backends):
        _copies.clear()
    memory = {storage: _host_bytes(array) for storage, array in owners.items()}
    _copied_after.update({backend: backend.completed_commands() for backend in backends})
    _inherited.extend((array, memory[array._storage]) for array in arrays)


def _host_bytes(array: Array) -> numpy.ndarray:
    """All of the array's Storage, in memory that a child inherits."""
    storage = array._storage
    if storage.backend.is_cpu:
        return _during_fork.enter_context(storage.backend.mapped(writable(array), True))
    if storage not in _copies:
        _copies[storage] = download_bytes(array, 0, storage.node.layout.nbytes)
    return _copies[storage]


def _resume() -> None:
    if settings.running_script:
        _during_fork.pop_all().close()


def _turn_to_numpy() -> None:
    if not settings.running_script:
        return
    forks.abandon(_during_fork)
    _swap.uninstall()
    pairs = [(array, _host_array(array, data)) for array, data in _inherited]
    pairs += _exchange_public_names()
    Substitution(pairs, _of_numpy, _swap.is_own_module).apply(_roots())


def _host_array(array: Array, data: numpy.ndarray) -> Any:
    start = array._offset * array.itemsize if array.size else 0
    host = numpy.ndarray(array.shape, array.dtype, data, start, array.strides)
    host.flags.writeable = array._writeable
    return host if isinstance(array, ndarray) else host[()]


def _exchange_public_names() -> Iterator[tuple[Any, Any]]:
    """Make clarray's modules hold NumPy's objects. Yields each of ours with its replacement."""
    for name in ("fft", "linalg", "random"):  # a pickled task may name these later
        importlib.import_module(f"clarray.{name}")
    for name, ours in list(sys.modules.items()):
        package, dot, path = name.partition(".")
        theirs = sys.modules.get(f"numpy{dot}{path}") if package == "clarray" else None
        if theirs is None or theirs is ours or "._" in name:
            continue
        namespace = vars(ours)
        for key in namespace.keys() & {*getattr(theirs, "__all__", ())}:
            if not key.startswith("_"):
                yield namespace[key], (replacement := getattr(theirs, key))
                namespace[key] = replacement
        namespace["__getattr__"] = functools.partial(getattr, theirs)
    vars(sys.modules["clarray"])["_unpickle"] = lambda version, host: host


def _of_numpy(value: Any) -> Any:
    """NumPy's form of an instance of one of clarray's classes, if it has one."""
    if isinstance(value, (numpy.random.Generator, numpy.random.RandomState)):
        return vars(value)["_host"]
    if isinstance(value, numpy.vectorize):
        value.__class__ = numpy.vectorize
    return value


def _roots() -> Iterator[Any]:
    """The program's modules, and the variables of the calls under way, which hold the worker."""
    for module in list(sys.modules.values()):
        if type(module) is type(sys) and _swap.is_own_module(vars(module)):
            yield vars(module)
    frame: Any = sys._getframe()
    while frame:
        is_ours = frame.f_globals.get("__name__", "").startswith("clarray.")
        if not is_ours and frame.f_locals is not frame.f_globals:
            yield from list(frame.f_locals.values())
        frame = frame.f_back
