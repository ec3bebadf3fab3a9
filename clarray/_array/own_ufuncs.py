"""Ufuncs that NumPy does not have: SciPy's special functions, and those that users define."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from .._meta.dtypes import DType
from .._meta.operations import TABLE, typed
from .._meta.signals import NeedsNumPy, NoDevicePath
from .make import for_user
from .ufuncs import HOST_SCALARS, DeviceUfunc

_RANK_OF_KIND = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


def parse_loop(text: str) -> tuple[DType, ...]:
    """The dtypes of a loop such as "ff->f"."""
    return tuple(map(numpy.dtype, text.replace("->", "")))


class Loops:
    """Stands in for the `numpy.ufunc` of a row of the table, and chooses loops as one would.

    `on_host` answers the calls that the device cannot.
    """

    nout = 1
    identity = signature = None

    def __init__(self, name: str, types: Sequence[str], on_host: Callable[[], Any]) -> None:
        self.__name__ = name
        self.types, self.ntypes = list(types), len(types)
        self.nin = TABLE[name].arity
        self.nargs = self.nin + 1
        self._loops = [parse_loop(text) for text in types]
        self._on_host = on_host

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def resolve_dtypes(
        self,
        dtypes: tuple[Any, ...],
        *,
        signature: Any = None,
        casting: Any = "same_kind",
        reduction: bool = False,
    ) -> tuple[DType, ...]:
        *inputs, out = dtypes
        if reduction and inputs[0] is None:
            inputs[0] = inputs[1]
        inputs = _without_dominant_numbers(inputs)
        loops = self._allowed_by(signature)
        for rule in ("no", "safe", casting) if len(loops) < self.ntypes else ("no", "safe"):
            for loop in loops:
                if all(_fits(*pair, rule) for pair in zip(inputs, loop, strict=False)):
                    self._check(loop, inputs, out, casting)
                    return loop
        names = ", ".join(getattr(x, "__name__", str(x)) for x in inputs)
        raise TypeError(
            f"ufunc {self.__name__!r} not supported for the input types ({names}); "
            f"its loops are {self.types}"
        )

    def _allowed_by(self, signature: Any) -> list[tuple[DType, ...]]:
        if signature is None:
            return self._loops
        wanted = parse_loop(signature) if isinstance(signature, str) else signature
        return [
            loop
            for loop in self._loops
            if all(x is None or x == dtype for x, dtype in zip(wanted, loop, strict=True))
        ]

    def _check(self, loop: tuple[DType, ...], inputs: list[Any], out: Any, casting: Any) -> None:
        casts = [x for x in zip(inputs, loop, strict=False) if isinstance(x[0], numpy.dtype)]
        for source, target in casts if out is None else [*casts, (loop[-1], out)]:
            if not numpy.can_cast(source, target, casting):
                raise TypeError(
                    f"Cannot cast an operand of ufunc {self.__name__!r} from {source!r} to "
                    f"{target!r} with casting rule {casting!r}"
                )
        if not typed(self.__name__, loop[:-1], loop[-1]).has_form():
            raise NoDevicePath

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._on_host()(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name not in ("reduce", "accumulate", "reduceat", "outer", "at"):
            raise AttributeError(f"'ufunc' object has no attribute {name!r}")
        return getattr(self._on_host(), name)


def _rank(kind: Any) -> int:
    return _RANK_OF_KIND.get(numpy.dtype(kind).kind, 4)


def _without_dominant_numbers(inputs: list[Any]) -> list[Any]:
    """A Python number of a higher kind than every array counts as its default dtype."""
    highest = max((_rank(x) for x in inputs if isinstance(x, numpy.dtype)), default=-1)
    return [numpy.dtype(x) if _rank(x) > highest else x for x in inputs]


def _fits(given: Any, dtype: DType, rule: Any) -> bool:
    if isinstance(given, numpy.dtype):
        return numpy.can_cast(given, dtype, rule)
    return rule != "no" and _rank(given) <= _rank(dtype)


class OwnUfunc(DeviceUfunc):
    """A ufunc over `Loops`. It raises no floating-point errors, whatever `errstate` says."""

    # Why a call that has no loop on the device goes to the host.
    _excuse: type[NeedsNumPy] = NoDevicePath

    def _try_short_path(self, args: tuple[Any, ...]) -> Any:
        try:
            return super()._try_short_path(args)
        except NeedsNumPy:
            return None

    def _call_in_full(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with numpy.errstate(all="ignore"):
                result = self._apply(*args, **kwargs)
        except NoDevicePath:
            raise self._excuse from None
        if "out" not in kwargs and all(isinstance(arg, HOST_SCALARS) for arg in args):
            return result._on_host()
        return for_user(result)
