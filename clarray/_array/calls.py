"""A user's call, from its arguments to NumPy or to the routine that runs it on the device."""

import inspect
import sys
from collections.abc import Callable
from threading import get_ident
from types import MethodType
from typing import Any

import numpy

from .._engine.storage import Storage, View
from .._meta.error_state import trapped_errors
from .._meta.primitives import element_count, have_same_shape, is_numeric
from .._meta.settings import settings
from .._meta.signals import Foreign, HostData, NeedsNumPy, NoDevicePath
from .._runtime import profiling
from .._runtime.devices import Device, entered_devices, find_device, lock
from .catalog import DEVICE_PATHS
from .copies import copy_on_device, copy_on_host, is_view_of_copy, with_copies
from .estimates import Cost
from .gateway import call_numpy, call_on_loans, count_fallback, write_back_shared
from .placement import (
    inherit_credit,
    is_any_lent,
    must_stay_on_host,
    open_device,
    open_forced_device,
    prefers_device,
    skips_the_rule,
)
from .stand_ins import pickled_as
from .standard import copying
from .work import Args, Found, Keywords, broadcast
from .wrapping import (
    CLASSES,
    PLAIN,
    StandIn,
    adopted,
    adopted_from,
    is_foreign,
    is_opaque,
    new_array,
    new_scalar,
    unwrapped,
    unwrapped_tuple,
)

# The threads that are inside a routine, whose own operations all stay on the device.
_inside_routines: set[int] = set()
_NUMBERS = frozenset([bool, int, float, complex])
_HostArray, _HostFloat = numpy.ndarray, numpy.float64
_entered = entered_devices.get
_profiles = profiling.active
_NONE: Found = []
_UNKNOWN = -1
# Larger blank arrays may fit on a device alone.
_LARGEST_BLANK = 2.0**29
# Larger zeros are fresh pages, which cost nothing until they are used.
_CLEARED = 2**18, 2**22


def host_is_open() -> bool:
    """Whether this thread's operations may be given to NumPy."""
    if _inside_routines and get_ident() in _inside_routines:
        return False
    return not settings.forces_device


def host_operand(value: Any, device: Device) -> Any:
    """NumPy's form of a number, or of an array that is at hand on the host. Otherwise None."""
    kind = type(value)
    if kind is float or kind is int:
        return value
    if isinstance(value, View):
        array = value
        storage = array._storage
        return array._host if storage.is_on_host and storage.device is device else None
    return value if kind in _NUMBERS or (kind in CLASSES and kind is not _HostArray) else None


def _size(host: Any) -> float:
    return element_count(host) if type(host) is _HostArray else 1


def _apply(function: Any, args: Args, kwargs: Keywords) -> Any:
    """Compiled, `**kwargs` copies even an empty dict."""
    return function(*args, **kwargs) if kwargs else function(*args)


def _apply_to(function: Any, first: Any, args: Args) -> Any:
    """`function(first, *args[1:])`, spelled out to spare the compiled code a tuple."""
    if len(args) == 1:
        return function(first)
    if len(args) == 2:
        return function(first, args[1])
    return function(first, *args[1:])


def _are_plain(args: Args, start: int) -> bool:
    for position in range(start, len(args)):  # noqa: SIM110  (a generator would cost more)
        if not _is_plain(args[position]):
            return False
    return True


def _is_plain(value: Any) -> bool:
    kind = type(value)
    if value is None or kind is int:
        return True
    if kind is tuple:
        return len(value) < 8 and _are_plain(value, 0)
    return kind in PLAIN


def _work_of(cost: Cost, found: Found, args: Args, kwargs: Keywords) -> float:
    return 0 if cost.measure is None else cost.measure(found, args, kwargs)


def _new(result: Any, device: Device) -> Any:
    """The result of an operator or a ufunc, which shares no memory with its operands."""
    kind = type(result)
    if kind is _HostArray:
        return new_array(result, device) if is_numeric(result) else result
    if kind in CLASSES:
        return new_scalar(result, device)
    return tuple([_new(item, device) for item in result]) if kind is tuple else result


class Routine(StandIn):
    """A function that runs each call where it is cheaper: in `host`, or on the device."""

    def __init__(
        self,
        name: str,
        host: Callable[..., Any],
        cost: Cost,
        device: Callable[..., Any] | None = None,
        original: Any = None,
    ) -> None:
        """`device` defaults to the device path of this name, and `original` to `host`."""
        StandIn.__init__(self, host if original is None else original)
        self._name = name
        self._host = profiling.timed(profiling.Part.NUMPY, host) if _profiles else host
        self._cost = cost
        self._device = device
        self._first_out = self._last_out = _UNKNOWN

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.call(args, kwargs)

    def __get__(self, instance: Any, owner: Any) -> Any:
        """As an attribute of a class, it binds if NumPy's function would."""
        binds = instance is not None and hasattr(type(self._original), "__get__")
        return MethodType(self, instance) if binds else self

    def __repr__(self) -> str:
        return f"<function {self._name}>"

    def __reduce__(self) -> Any:
        if settings.running_script:
            return pickled_as(self._original)
        return self.__qualname__  # type: ignore[attr-defined]

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def unary(self, a: View) -> Any:
        """`call` for one operand and a result that is new, without its scan of the arguments."""
        storage = a._storage
        if storage.is_on_host and a._host is not None and host_is_open():  # noqa: SIM102
            if skips_the_rule(self._cost, a._size, storage.device):
                return _new(self._host(a._host), storage.device)
        if _is_settled(a, 0, self._cost):
            return self._on_device((a,), {}, [a], _NONE, storage.device, [])
        return self.call((a,), {})

    def binary(self, a: Any, b: Any, device: Device) -> Any:
        """The same for two, of which at least one is an array with this home."""
        left, right = host_operand(a, device), host_operand(b, device)
        if left is not None and right is not None and host_is_open():
            first, second, cost = _size(left), _size(right), self._cost
            size = first * second  # which bounds the result's
            if 1 < first == second and cost.measure is broadcast and have_same_shape(left, right):
                size = first
            is_exact = size == max(first, second)
            if size < cost.limit or (is_exact and skips_the_rule(cost, size, device)):
                return _new(self._host(left, right), device)
        if _is_settled(a, b, self._cost):
            return self._on_device((a, b), {}, [a, b], _NONE, device, [])
        return self._of_two(a, b)

    def in_place(self, a: View, b: Any) -> Any:
        """The same for an elementwise `a += b`."""
        storage = a._storage
        right = host_operand(b, storage.device)
        if right is not None and a._host is not None and host_is_open():  # noqa: SIM102
            if skips_the_rule(self._cost, a._size, storage.device):
                storage.writers += 1
                try:
                    if storage.is_host_only:
                        self._host(a._host, right)
                        return a
                finally:
                    storage.writers -= 1
        if _is_settled(a, b, self._cost):
            with lock:
                if storage.value is not None:  # as it was before the lock
                    return self._on_device((a, b), {}, [a, b], [a], storage.device, [])
        return self._of_two(a, b)

    def _of_two(self, a: Any, b: Any) -> Any:
        """An operand that is only on a device calls for the rule, and numbers need no scan."""
        first, second = _size_on_device(a), _size_on_device(b)
        if first < 0 or second < 0 or not (_is_only_on_device(a) or _is_only_on_device(b)):
            return self.call((a, b), {})
        return self._placed((a, b), {}, [a, b] if first and second else [a if first else b], None)

    def call(self, args: Args, kwargs: Keywords) -> Any:
        """The commonest calls, on one small array or on none, need no scan of their arguments."""
        cost = self._cost
        if kwargs or not args or not _are_plain(args, 1) or not host_is_open():
            return self._scanned(args, kwargs)
        if isinstance(args[0], View):
            array = args[0]
            is_at_hand = array._storage.is_on_host and array._host is not None
            if is_at_hand and array._size < cost.limit_of_one:
                return adopted_from(_apply_to(self._host, array._host, args), array)
        elif _is_plain(args[0]) and _work_of(cost, _NONE, args, kwargs) < cost.limit:
            return adopted(self._host(*args), [], _entered()[-1], True)
        return self._scanned(args, kwargs)

    def _scanned(self, args: Args, kwargs: Keywords) -> Any:
        found: Found = []
        host_args, host_kwargs = unwrapped_tuple(args, found, 0), kwargs
        if kwargs:
            if kwargs.get("device") is not None or kwargs.get("like") is not None:
                unwrapped(list(_for_numpy(kwargs).values()), found, 0)
                return self._placed(args, kwargs, found, named_home(kwargs))
            host_kwargs = {key: unwrapped(value, found, 0) for key, value in kwargs.items()}
        cost, device = self._cost, _common_home(found)
        if device is None or not host_is_open():
            return self._placed(args, kwargs, found, None)
        if _work_of(cost, found, args, kwargs) >= cost.limit:
            return self._placed(args, kwargs, found, None)
        if cost.converts and found and type(found[0]) is _HostArray:
            return self._placed(args, kwargs, found, None)
        targets = self._targets(args, kwargs)
        if not targets:
            return adopted(_apply(self._host, host_args, host_kwargs), found, device, True)
        if len(targets) == 1 and isinstance(targets[0], View):
            array = targets[0]
            storage = array._storage
            storage.writers += 1
            try:
                if storage.is_host_only:
                    return adopted(_apply(self._host, host_args, host_kwargs), found, device, True)
            finally:
                storage.writers -= 1
        return self._placed(args, kwargs, found, None)

    def _targets(self, args: Args, kwargs: Keywords) -> Found:
        """The arrays that the call writes to."""
        written = None if self._cost.written is None else self._cost.written(args, kwargs)
        out = kwargs.get("out") if kwargs else None
        if out is None and len(args) > 1:
            if self._first_out == _UNKNOWN:
                self._first_out = _position_of_out(self._original)
                self._last_out = self._first_out + getattr(self._original, "nout", 1)
            if len(args) > self._first_out:
                out = args[self._first_out : self._last_out]
        if written is None and out is None:
            return _NONE
        targets: Found = []
        if isinstance(written, View):
            targets.append(written)
        else:
            unwrapped(written, targets, 0)
        unwrapped(out, targets, 0)
        return targets

    def _placed(self, args: Args, kwargs: Keywords, found: Found, named: Device | None) -> Any:
        """`call` where the rule has to be asked, or data has to move."""
        if _has_selection(found):
            result = self._on_selections(args, kwargs, found)
            if result is not NotImplemented:
                return result
            for item in found:
                if isinstance(item, View):
                    item._storage.resolve()
        cost, targets = self._cost, self._targets(args, kwargs)
        home = named or _home_of(found, cost.side == "rule" or _joins_arrays(cost, args))
        copied: list[Storage] = []
        if not targets:
            if self._runs_on_device(args, kwargs, found, targets, home, copied):
                return self._on_device(args, kwargs, found, targets, home, copied)
        else:
            # No other thread may take a target to the host between the choice and the write.
            with lock:
                if self._runs_on_device(args, kwargs, found, targets, home, copied):
                    return self._on_device(args, kwargs, found, targets, home, copied)
        if cost.side == "host" or cost.side == "gap":
            self._count(HostData if cost.side == "host" else NoDevicePath, found)
        result = self._on_host(args, kwargs, found, targets, home, copied)
        inherit_credit(result, found)
        return result

    def _on_selections(self, args: Args, kwargs: Keywords, found: Found) -> Any:
        device = self._device or DEVICE_PATHS[self._name]
        # The elements that are not selected must raise no floating-point error.
        if device is None or self._cost.side != "rule" or trapped_errors():
            return NotImplemented
        if any(map(is_opaque, found)):
            return NotImplemented
        home = _home_of(found, False)
        call = self._name, device, args, kwargs
        return _ON_SELECTIONS._on_device(call, {}, _NONE, _NONE, home, [])

    def _runs_on_device(
        self,
        args: Args,
        kwargs: Keywords,
        found: Found,
        targets: Found,
        home: Device,
        copied: list[Storage],
    ) -> bool:
        cost = self._cost
        if cost.side == "device":
            return not is_any_lent(targets)
        if cost.side != "rule" and cost.side != "data":
            return False
        if cost.side == "data" and _is_viewed_on_host(found, cost.converts):
            return False
        if not host_is_open():
            backend = home._backend or open_forced_device(home)
            return backend is not None and not must_stay_on_host(found, targets, backend)
        is_shared, is_resident = False, True
        for item in found:
            if isinstance(item, View):
                array = item
                if array._storage.device is not home:
                    return False
                is_shared = is_shared or array._storage.is_shared
                is_resident = is_resident and array._storage.value is not None
        if settings.forces_host and not is_shared:
            return False
        work = _work_of(cost, found, args, kwargs)
        if is_shared:
            on_device = True
        elif work < 0 or (cost.side == "data" and not _joins_arrays(cost, args)):
            on_device = _follows_data(cost, work, found, home, is_resident)
        elif (
            cost.access == "blank" and work < _LARGEST_BLANK and not _clears(self._name, work, home)
        ):
            on_device = False
        else:
            on_device = prefers_device(self._name, cost, work, found, targets, home, copied)
        if on_device and must_stay_on_host(found, targets, home._backend):
            copied.clear()
            return False
        return on_device

    def _on_device(
        self,
        args: Args,
        kwargs: Keywords,
        found: Found,
        targets: Found,
        home: Device,
        copied: list[Storage],
    ) -> Any:
        if _profiles:
            profiling.count_placement(found, True)
        if self._device is None:
            self._device = DEVICE_PATHS[self._name]
            if self._device is None:
                return call_numpy(self._name, self._host, args, kwargs)
        thread = get_ident()
        is_outermost = thread not in _inside_routines
        try:
            _inside_routines.add(thread)
            for item in targets:
                # From here on, a thread that would write to it on the host must wait for the lock.
                if isinstance(item, View) and item._storage.value is None:
                    item._storage.bring_to_device()
            for item in found:
                if isinstance(item, View):
                    array = item
                    if array._storage.is_lent():
                        copied.append(array._storage)
            if copied:
                copies: list[Storage] = []
                given, named = with_copies(args, kwargs, copied, copies, copy_on_device)
                result = self._device(*given, **named)
                if is_view_of_copy(result, copies):
                    raise HostData
            else:
                result = _apply(self._device, args, kwargs)
        except NeedsNumPy as signal:
            reason = type(signal)
        except MemoryError:
            if settings.forces_device or self._cost.side == "device" or not is_outermost:
                raise
            reason = HostData
        else:
            inherit_credit(result, found)
            return result
        finally:
            if is_outermost:
                _inside_routines.discard(thread)
        if reason is Foreign:
            return call_numpy(self._name, self._host, args, kwargs, Foreign)
        self._count(reason, found)
        return self._on_host(args, kwargs, found, targets, home, [])

    def _count(self, reason: type[NeedsNumPy], found: Found) -> None:
        if any([isinstance(item, View) for item in found]):  # noqa: C419
            count_fallback(self._name, Foreign if any(map(is_foreign, found)) else reason, found)

    def _on_host(
        self,
        args: Args,
        kwargs: Keywords,
        found: Found,
        targets: Found,
        home: Device,
        copied: list[Storage],
    ) -> Any:
        if _profiles:
            profiling.count_placement(found, False)
        access = self._cost.access
        if kwargs:
            kwargs = _for_numpy(kwargs)
        if access == "lends" or (access != "exports" and any(map(is_opaque, found))):
            is_theirs = access != "converts" and any(map(is_foreign, found))
            return call_on_loans(self._for_host(args), args, kwargs, None if is_theirs else home)
        if copied:
            copies: list[Storage] = []
            given, named = with_copies(args, kwargs, copied, copies, copy_on_host)
            result = self._with_numpy(given, named, targets, home)
            if not is_view_of_copy(result, copies):
                return result
        result = self._with_numpy(args, kwargs, targets, home)
        if isinstance(result, View):
            array = result
            if array._storage.device is not home and not targets:  # it was asked to go elsewhere
                return adopted(array._host_view().copy("K"), [array], home, True)
            if access == "blank" and array._size >= self._cost.limit:
                _mark_blank(array._storage, self._name)
        return result

    def _for_host(self, args: Args) -> Callable[..., Any]:
        return copying(self._host, args[0]) if self._cost.converts and args else self._host

    def _with_numpy(self, args: Args, kwargs: Keywords, targets: Found, home: Device) -> Any:
        claimed = []
        try:
            for item in targets:
                if isinstance(item, View):
                    storage = item._storage
                    storage.writers += 1
                    claimed += [storage]  # no call, at which Ctrl-C could come
                    storage.claim_for_host()
            found: Found = []
            unwrapped((args, tuple(kwargs.values())), found, 0)
            for item in found:
                if isinstance(item, View):
                    item._storage.bring_to_host()
            host_kwargs = {key: unwrapped(value, [], 0) for key, value in kwargs.items()}
            result = self._for_host(args)(*unwrapped(args, [], 0), **host_kwargs)
            if targets:
                write_back_shared(targets)
            return adopted(result, found, home, True)
        finally:
            for storage in claimed:
                storage.writers -= 1


_ON_SELECTIONS = Routine("on_selections", lambda *args: NotImplemented, Cost(None, side="device"))


def _clears(name: str, work: float, home: Device) -> bool:
    """Whether NumPy would have to write these zeros, while a GPU that need not is at work."""
    is_on_gpu = home._backend is not None and not home._backend.is_cpu
    return is_on_gpu and name == "zeros" and _CLEARED[0] <= work <= _CLEARED[1]


def _has_selection(found: Found) -> bool:
    for item in found:
        if isinstance(item, View):
            array = item
            if array._storage.selection is not None:
                return True
    return False


def _is_settled(a: Any, b: Any, cost: Cost) -> bool:
    """Whether the operands tell, without the rule, that elementwise work is the device's."""
    if cost.measure is not broadcast or cost.side != "rule":
        return False
    first, second = _size_on_device(a), _size_on_device(b)
    if first < 0 or second < 0:
        return False
    array = a if isinstance(a, View) else b
    if first and second:
        other = b
        if other._storage.device is not array._storage.device:
            return False
    backend = array._storage._backend
    if not backend.has_float64:
        return False
    if not host_is_open():
        return True
    if max(first, second) < 2 * cost.limit or backend.is_cpu or settings.forces_host:
        return False
    array._storage.credit = 0
    if first and second:
        other._storage.credit = 0
    return True


def _is_only_on_device(value: Any) -> bool:
    if not isinstance(value, View):
        return False
    array = value
    return not array._storage.is_on_host


def _size_on_device(value: Any) -> float:
    """0 for a number, and -1 for all else but an array that has a value on its device."""
    if isinstance(value, View):
        array = value
        return -1 if array._storage.value is None or not array._size else array._size
    kind = type(value)
    return 0 if kind is float or kind is int or kind is _HostFloat else -1


def _common_home(found: Found) -> Device | None:
    """The home of the arrays, if they have the same, and NumPy can take them all as they are."""
    device = None
    for item in found:
        if isinstance(item, View):
            array = item
            storage = array._storage
            if not storage.is_on_host or (device is not None and storage.device is not device):
                return None
            device = storage.device
        elif is_opaque(item):
            return None
    return _entered()[-1] if device is None else device


def _home_of(found: Found, must_agree: bool) -> Device:
    home = None
    for item in found:
        if isinstance(item, View):
            array = item
            if home is None:
                home = array._storage.device
            elif must_agree and array._storage.device is not home:
                raise ValueError(
                    f"operands are on different devices, {home} and {array._storage.device}; "
                    "move one with to_device()"
                )
    return _entered()[-1] if home is None else home


def named_home(kwargs: Keywords) -> Device | None:
    device, like = kwargs.get("device"), kwargs.get("like")
    # A script means NumPy's only device.
    if device is not None and not (settings.running_script and device == "cpu"):
        return find_device(device)
    return like._storage.device if isinstance(like, View) else None


def _for_numpy(kwargs: Keywords) -> Keywords:
    """Without the keywords that have chosen the result's home."""
    return {
        key: value
        for key, value in kwargs.items()
        if key != "device" and not (key == "like" and isinstance(value, View))
    }


def _is_viewed_on_host(found: Found, is_conversion: bool) -> bool:
    """Whether a view would have to share memory that cannot leave the host."""
    for item in found:
        if isinstance(item, View):
            array = item
            if array._storage.is_lent():
                return True
        elif type(item) is _HostArray and (not is_conversion or settings.running_script):
            return not is_conversion or host_is_open()
    return False


def _joins_arrays(cost: Cost, args: Args) -> bool:
    return cost.converts and len(args) > 0 and type(args[0]) in (list, tuple)


def _follows_data(cost: Cost, work: float, found: Found, home: Device, is_resident: bool) -> bool:
    for item in found:
        if isinstance(item, View):
            array = item
            if not array._storage.is_on_host:
                return True
    if work < cost.limit or not found:
        return False
    # With `import clarray`, converting NumPy's array is the way to ask for the device.
    if type(found[0]) is _HostArray and cost.converts:
        return (backend := open_device(home)) is not None and backend.pool.can_take(found[0].nbytes)
    return is_resident and isinstance(found[0], View)


def _mark_blank(storage: Storage, name: str) -> None:
    backend = storage.device._backend
    storage.is_host_only = False
    storage.blank = "zeros" if name == "zeros" else "empty"
    # Where a GPU is at work, a write to an edge must not make all of it worth an upload.
    storage.is_wanted_on_device = backend is not None and not backend.is_cpu


def _position_of_out(function: Any) -> int:
    if hasattr(function, "nin"):
        return function.nin
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError, ImportError):  # the last in a finaliser at exit
        return sys.maxsize // 2
    for position, parameter in enumerate(parameters):
        if parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
            break
        if parameter.name == "out":
            return position
    return sys.maxsize // 2
