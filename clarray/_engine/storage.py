"""An array's data and its two homes, the host and a device.

| State       | `is_on_host` | `is_host_only` | `value` |
|-------------|--------------|----------------|---------|
| on the host | yes          | yes            | None    |
| on both     | yes          | no             | a Node  |
| on a device | no           | no             | a Node  |
| a selection | no           | no             | None    |

Host memory is written without the lock. A writer first counts itself in `writers`, or takes a loan,
and then checks `is_host_only`. An upload first clears `is_host_only`, and then checks for those.
So whichever comes second sees the other.
"""

from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import ref

import cython
import numpy

from .._meta.dtypes import SINGLE_OF
from .._meta.layout import Layout, dense, dense_like, layout_of
from .._meta.primitives import address_of, element_count, new_instance, weak_reference
from .._meta.signals import HostData
from .._runtime.devices import Device, lock
from .._runtime.exiting import after_exit_handlers, keep_imports
from .state import state

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# A weak reference that never dies, for a loan whose end cannot be seen.
FOR_LIFE = ref(object)
_HostArray = numpy.ndarray


# Storages and arrays come and go at every statement. They refer to nothing that refers back, so the
# collector need not know them.
@cython.no_gc
@cython.freelist(64)
@cython.cclass
class Storage:
    """What an array and its views share. Made by `host_storage` and `device_storage`."""

    __slots__ = (
        "device", "host", "value", "is_on_host", "is_host_only", "writers", "loan", "blank",
        "is_shared", "credit", "is_wanted_on_device", "memos", "selection", "_backend",
        "__weakref__",
    )  # fmt: skip

    if TYPE_CHECKING:
        device: Device
        host: Any  # NumPy's dense array. Once there is one it stays, so that its views do
        value: Any  # the Node, with the same dense layout
        is_on_host: bool
        is_host_only: bool
        writers: int  # how many calls of NumPy are writing to the host memory
        loan: Any  # a weak reference to what every holder of the host memory keeps alive
        blank: str  # "zeros" or "empty", until the first write: then a device needs no copy
        is_shared: bool  # whether pyopencl holds the buffer, and may write to it at any time
        credit: float  # nanoseconds lost by being on the wrong side, which count towards a move
        is_wanted_on_device: bool  # whether large work has used it since its last download
        memos: Any  # facts about the values, until the next write
        selection: Any
        _backend: Any

    @property
    def backend(self) -> "Backend":
        if self._backend is None:
            self._backend = self.device._open()
        return self._backend

    def present_node(self) -> Any:
        """The value on the device, uploaded if need be. Raises HostData if it cannot go there."""
        node = self.value
        return self.bring_to_device() if node is None else node

    @property
    def layout(self) -> Layout:
        self.resolve()
        if self.value is not None:
            return self.value.layout
        if self.host.flags.c_contiguous:
            return dense(self.host.dtype, self.host.shape)
        return dense_like(layout_of(self.host), self.host.dtype)

    def byte_count(self) -> int:
        if self.value is None:
            return self.host.nbytes
        layout: Layout = self.value.layout
        return layout.nbytes

    def resolve(self) -> None:
        """Make a selection an ordinary Storage, which settles its array's shape."""
        if self.selection is None:
            return
        with lock:
            if (selection := self.selection) is None:
                return
            result = selection.compacted()
            other, array, layout = result._storage, selection.array(), result._layout
            reference = ref(self)
            _register(reference)
            if self.selection is not None:  # no call follows, at which Ctrl-C could come
                if array is not None:
                    array._start, array._size = result._start, layout.size
                    array._known_layout = layout
                if other.value is not None:
                    other.value.owner = reference
                self.host, self.value, self.selection = other.host, other.value, None
                self.is_on_host, self.is_host_only = other.is_on_host, other.is_host_only

    def is_lent(self) -> bool:
        """While there is a value on the device, a new holder is still waiting for the lock."""
        if self.value is not None:
            return False
        return self.writers > 0 or (self.loan is not None and self.loan() is not None)

    def lend_for_life(self) -> None:
        self.loan = FOR_LIFE
        self.claim_for_host()

    def bring_to_device(self) -> Any:
        with lock:
            self.resolve()
            if self.value is None:
                self.is_host_only = False
                if self.is_lent():
                    self.is_host_only = not self.blank
                    raise HostData
                if self.host.dtype in SINGLE_OF and not self.backend.has_float64:
                    raise HostData
                _moves().copy_to_device(self)
                _register(ref(self))
            return self.value

    def bring_to_host(self) -> None:
        """A shared buffer can change at any time, so its copy on the host never counts as valid."""
        if self.is_on_host:
            return
        with lock:
            self.resolve()
            if not self.is_on_host:
                _moves().copy_to_host(self)
                self.is_on_host = not self.is_shared
                self.credit = 0
                self.is_wanted_on_device = False

    def claim_for_host(self) -> None:
        """Before a write on the host. Pending values go on reading the Node that they have."""
        if self.is_host_only:
            return
        with lock:
            self.bring_to_host()
            if not self.is_shared:
                self.value = self.memos = None
                self.blank = ""
                self.credit = 0
                self.is_wanted_on_device = False
                self.is_host_only = True

    def leave_host(self) -> None:
        """Before a write on the device, which has the value."""
        self.is_on_host = False
        self.blank = ""
        self.memos = None


@cache
def _moves() -> Any:
    """It brings the whole engine with it, which a program of small arrays never needs."""
    from . import moves

    return moves


def _prepare_for_finalisers() -> None:
    """They can import nothing."""
    if storages_on_devices():
        _moves()
        keep_imports()


after_exit_handlers(_prepare_for_finalisers)


def _new_storage(device: Device, host: Any, value: Any, backend: Any) -> Storage:
    storage = Storage.__new__(Storage)
    storage.device = device
    storage.host = host
    storage.value = value
    storage.is_on_host = storage.is_host_only = value is None
    storage.writers = 0
    storage.loan = storage.memos = storage.selection = None
    storage.blank = ""
    storage.is_shared = storage.is_wanted_on_device = False
    storage.credit = 0
    storage._backend = backend
    return storage


def host_storage(device: Device, host: Any) -> Storage:
    return _new_storage(device, host, None, None)


def device_storage(backend: "Backend", node: Any) -> Storage:
    """A new Storage, which owns the Node."""
    storage = _new_storage(backend.device, None, node, backend)
    node.owner = reference = weak_reference(storage)
    _register(reference)
    return storage


def _register(reference: Any) -> None:
    known = state.on_devices
    known.append(reference)
    if len(known) > state.pruning_length:
        with lock:
            # Other threads append meanwhile. A live Storage has one weak reference, however often.
            count = len(known)
            live = {id(x): x for x in known[:count] if x() is not None}
            known[:count] = live.values()
            state.pruning_length = 2 * len(live) + 1024


def storages_on_devices() -> list[Storage]:
    for reference in state.selections.copy():
        if (storage := reference()) is not None:
            storage.resolve()
    found = [reference() for reference in state.on_devices.copy()]
    return [storage for storage in found if storage is not None and storage.value is not None]


@cython.no_gc
@cython.freelist(64)
@cython.cclass
class View:
    """The base class of arrays: some elements of a Storage.

    The host knows them by NumPy's view, and a device by a Layout and an offset. A View is born with
    one of these, and works out the other when it is first asked for it.
    """

    __slots__ = (
        "_storage", "_base", "_size", "_host", "_known_layout", "_start", "_may_write",
        "__weakref__",
    )  # fmt: skip

    if TYPE_CHECKING:
        _storage: Storage
        _base: Any  # the array that owns the Storage, unless this one does
        _size: int
        _host: Any  # its elements are valid only while the Storage is on the host
        _known_layout: Any
        _start: int
        _may_write: bool  # counts only while there is no `_host`

    @property
    def _layout(self) -> Layout:
        return self._present_layout()

    def _present_layout(self) -> Layout:
        if self._known_layout is None:
            self._describe()
        return self._known_layout

    @property
    def _offset(self) -> int:
        if self._known_layout is None:
            self._describe()
        return self._start

    @property
    def _writeable(self) -> bool:
        host = self._host
        return host.flags.writeable if type(host) is _HostArray else self._may_write

    @_writeable.setter
    def _writeable(self, value: bool) -> None:
        if type(self._host) is _HostArray:
            host = self._host.view()  # the Storage's own array must stay writable
            host.flags.writeable = value
            self._host = host
        self._may_write = value

    def _describe(self) -> None:
        if self._host is None:
            self._storage.resolve()
            return
        host, memory = self._host, self._storage.host
        if host is memory:
            self._start, self._known_layout = 0, self._storage.layout
        else:
            self._start = (
                (address_of(host) - address_of(memory)) // host.itemsize if self._size else 0
            )
            self._known_layout = layout_of(host)

    def _is_same_view(self, other: "View") -> bool:
        """Whether the two are the very same elements, in one shape."""
        if self._storage is not other._storage:
            return False
        own, others = self._present_layout(), other._present_layout()
        if self._start != other._start or own.shape != others.shape:
            return False
        return own.moves == others.moves and own.dtype == others.dtype

    def _host_view(self) -> Any:
        """NumPy's view of the host memory, which the Storage must have."""
        if self._host is None:
            layout, memory = self._present_layout(), self._storage.host
            size = layout.dtype.itemsize
            host = numpy.ndarray(
                layout.shape,
                layout.dtype,
                memory.ravel("K"),
                self._start * size if layout.size else 0,
                [stride * size for stride in layout.strides],
            )
            host.flags.writeable = self._may_write
            self._host = self._as_numpy_has_it(host)
        return self._host

    def _as_numpy_has_it(self, host: numpy.ndarray) -> Any:
        return host

    def _become(self, other: "View") -> None:
        """Take another array's elements in place, as for `a.shape = ...`."""
        self._storage.resolve()
        other._storage.resolve()
        self._storage, self._size, self._host = other._storage, other._size, other._host
        self._known_layout, self._start = other._known_layout, other._start
        self._may_write = other._writeable


def device_view(
    kind: Any, storage: Storage, layout: Layout, offset: int, base: Any, writeable: bool
) -> Any:
    view = new_instance(kind)
    view._storage = storage
    view._base = base
    view._size = layout.size
    view._host = None
    view._known_layout = layout
    view._start = offset
    view._may_write = writeable
    return view


def selection_view(kind: Any, model: View, selection: Any) -> Any:
    """An array whose layout is unknown until it is asked for. The model's size bounds its own."""
    storage = _new_storage(model._storage.device, None, None, model._storage._backend)
    storage.is_on_host = storage.is_host_only = False
    storage.selection = selection
    view = device_view(kind, storage, model._layout, 0, None, True)
    view._known_layout = None
    selection.array = ref(view)
    return view


def host_view(kind: Any, storage: Storage, host: Any, base: Any) -> Any:
    view = new_instance(kind)
    view._storage = storage
    view._base = base
    view._size = element_count(host) if type(host) is _HostArray else 1
    view._host = host
    view._known_layout = None
    view._start = 0
    view._may_write = True
    return view
