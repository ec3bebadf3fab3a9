"""Ufuncs made from a user's OpenCL C expression."""

import hashlib
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from ..._array.convert import backend_for
from ..._array.costs import ON_DEVICE
from ..._array.own_ufuncs import Loops, OwnUfunc, parse_loop
from ..._array.ufunc import ufunc
from ..._codegen.user_code import form_of, trial_source
from ..._meta.dtypes import FLOAT64, real_dtype
from ..._meta.operations import COSTLY, OPERANDS, TABLE, Row, typed
from ..._meta.signals import NeedsNumPy
from ..._runtime.devices import lock

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def elementwise(parameters: str, expression: str, types: Sequence[str] | None = None) -> ufunc:
    """A ufunc that computes the OpenCL C `expression` of the comma-separated `parameters`.

    `types` lists its loops as `numpy.ufunc.types` does, such as `["fi->f", "dl->d"]`. The default
    is all float32, then all float64. In the expression, `T` is the type of the result.
    """
    if not isinstance(parameters, str) or not isinstance(expression, str):
        raise TypeError("the parameters and the expression must be strings")
    names = [name.strip() for name in parameters.split(",")]
    if not all(re.fullmatch(r"(?!T$)[A-Za-z_]\w*", name, re.ASCII) for name in names):
        raise ValueError(f"expected names other than T, separated by commas, not {parameters!r}")
    if len(set(names)) < len(names) or len(names) > len(OPERANDS):
        raise ValueError(f"expected at most {len(OPERANDS)} different names, not {parameters!r}")
    if types is None:
        types = [f"{code * len(names)}->{code}" for code in "fd"]
    loops = (types,) if isinstance(types, str) else tuple(types)
    if not loops or not all(_is_loop(loop, len(names)) for loop in loops):
        raise ValueError(
            f"types must be loops of numeric type codes, such as '{'f' * len(names)}->f', "
            f"not {types!r}"
        )
    return _UserUfunc(_Expression(names, expression, loops))


def _is_loop(text: str, inputs: int) -> bool:
    return bool(re.fullmatch(f"[?bBhHiIlLqQefdFD]{{{inputs}}}->[?bBhHiIlLqQefdFD]", text))


class _UserUfunc(ufunc):
    def __init__(self, kernels: "_Expression") -> None:
        super().__init__(kernels._original, ON_DEVICE, lambda: kernels)
        self._definition = kernels.definition
        self.__doc__ = f"{kernels.definition[0]} -> {kernels.definition[1]}"

    def __reduce__(self) -> Any:
        return elementwise, self._definition


class _OnHostMemory:
    """Where NumPy would answer a call, there is only the device, with copies of the operands."""

    def __init__(self, kernels: "_Expression") -> None:
        self._kernels = kernels

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._kernels(*args, **kwargs)
        except NeedsNumPy:
            return _no_host_version()

    def __getattr__(self, name: str) -> Any:
        return _no_host_version()


def _no_host_version() -> NoReturn:
    raise TypeError("a ufunc written in OpenCL C has no version for these arguments")


class _Expression(OwnUfunc):
    def __init__(self, names: list[str], expression: str, types: tuple[str, ...]) -> None:
        self.definition = (", ".join(names), expression, types)
        # Equal definitions share a row and its kernels, in this process and in the disk cache.
        name = "custom_" + hashlib.sha256(repr(self.definition).encode()).hexdigest()[:12]
        with lock:
            row = TABLE.setdefault(name, Row(len(names), COSTLY))
            self._operations = [typed(name, x[:-1], x[-1]) for x in map(parse_loop, types)]
            row.forms.update({repr(x): form_of(x, names, expression) for x in self._operations})
        self._builds_on: set[Backend] = set()
        loops: Any = Loops(name, types, lambda: _OnHostMemory(self))
        super().__init__(loops)

    def _try_short_path(self, args: tuple[Any, ...]) -> Any:
        self._try_building(args)
        return super()._try_short_path(args)

    def _apply(self, *args: Any, **kwargs: Any) -> Any:
        self._try_building(args)
        return super()._apply(*args, **kwargs)

    def _try_building(self, args: tuple[Any, ...]) -> None:
        """An error must come from this call, and not from a later one that needs the value."""
        backend = backend_for(*args)
        if backend in self._builds_on:
            return
        operations = [
            x
            for x in self._operations
            if backend.has_float64 or FLOAT64 not in map(real_dtype, (*x.inputs, x.output))
        ]
        with lock:
            backend.compiler.program(trial_source, tuple(operations or self._operations))
        self._builds_on.add(backend)
