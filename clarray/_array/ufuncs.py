"""The ufuncs on the device: one for each of NumPy's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy

from .._meta.dtypes import BOOL, DType
from .._meta.error_state import trapped_errors
from .._meta.layout import Shape, as_order
from .._meta.operations import PAIRS, TABLE, Operation, copy_as, typed
from .._meta.signals import NoDevicePath
from .._runtime.profiling import warn
from .catalog import DEVICE_PATHS
from .classes import Array, ndarray, scalar
from .convert import PYTHON_SCALARS, as_array, backend_for, check_out, deliver
from .elementwise import (
    Operand,
    as_mask,
    as_operands,
    choose,
    compute,
    compute_into,
    resolve,
    shape_with_outputs,
    type_of,
)
from .make import cast, for_user, wrap
from .precision import refuse_double_loop
from .short_path import SIMPLE_POWERS, ShortPath
from .traps import check_for_traps

if TYPE_CHECKING:
    from .._runtime.backend import Backend

COMPARISONS = {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}
HOST_SCALARS = (*PYTHON_SCALARS, numpy.generic)


class DeviceUfunc:
    """What a ufunc runs on the device, and what routines call."""

    def __init__(self, original: numpy.ufunc) -> None:
        self._original = original
        self.__name__ = original.__name__
        self._short = ShortPath(original)

    def __getattr__(self, name: str) -> Any:
        if name == "_original":
            raise AttributeError(name)
        return getattr(self._original, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = None if kwargs else self._try_short_path(args)
        return self._call_in_full(*args, **kwargs) if result is None else result

    def _try_short_path(self, args: tuple[Any, ...]) -> Any:
        if len(args) == 1:
            return self._short.unary(args[0])
        return self._short.binary(args[0], args[1]) if len(args) == 2 else None

    def _array(self, *operands: Any) -> Any:
        """For routines: the result as a device array, even if it is 0-d."""
        result = self._try_short_path(operands)
        if result is None:
            return self._apply(*operands, out=...)
        return result if type(result) is ndarray else wrap(result._storage)

    def _call_in_full(self, *args: Any, **kwargs: Any) -> Any:
        name = self.__name__
        if name not in TABLE and name not in PAIRS:
            if DEVICE_PATHS[name] is None:  # matmul and its kin have one
                raise NoDevicePath
            return DEVICE_PATHS[name](*args, **kwargs)
        if "out" not in kwargs and all(isinstance(arg, HOST_SCALARS) for arg in args):
            return self._original(*args, **kwargs)
        result = self._apply(*args, **kwargs)
        # Where users get host scalars, a device scalar comes from a routine, which wants one.
        return result if any(isinstance(arg, scalar) for arg in args) else for_user(result)

    def _apply(
        self,
        *args: Any,
        out: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        dtype: Any = None,
        subok: bool = True,  # only subclasses care, and calls with those go to NumPy
        signature: Any = None,
    ) -> Any:
        original = self._original
        inputs, outs = args[: original.nin], self._outputs(args, out)
        backend, operands = as_operands([*inputs, *[x for x in outs if type(x) is ndarray]])
        del operands[original.nin :]
        if not backend.has_float64:
            refuse_double_loop(backend, dtype, signature)
        if dtype is not None:
            if signature is not None:
                raise TypeError("cannot specify both 'signature' and 'dtype'")
            signature = (None,) * original.nin + (numpy.dtype(dtype),) * original.nout
        types = (*map(type_of, operands), *[None if x is None else x.dtype for x in outs])
        dtypes = resolve(original, types, signature, casting)
        mask = None if where is True else as_mask(where, backend)
        backend_for(*operands, mask)
        shape = shape_with_outputs([*operands, mask], outs)
        if mask is not None and out is None and len(args) == original.nin:
            warn("'where' used without 'out', expect unitialized memory in output.", UserWarning)

        names = PAIRS.get(self.__name__, (self.__name__,))
        work = [
            _settle(typed(name, dtypes[: original.nin], output), operands, mask, shape)
            for name, output in zip(names, dtypes[original.nin :], strict=True)
        ]
        traps = trapped_errors()
        target = outs[0] if len(outs) == 1 and mask is None and not traps else None
        if type(target) is ndarray and target.dtype == dtypes[-1]:
            compute_into(target, *work[0])
            return target
        results = [compute(backend, *item, as_order(order), shape) for item in work]
        if traps:
            check_for_traps(self.__name__, tuple(results), operands, elementwise=True)
        if out is not Ellipsis:
            results = [_hand_over(*pair, mask, backend) for pair in zip(results, outs, strict=True)]
        return results[0] if len(results) == 1 else tuple(results)

    def _outputs(self, args: tuple[Any, ...], out: Any) -> tuple[Any, ...]:
        nin, nout = self._original.nin, self._original.nout
        if not nin <= len(args) <= nin + nout:
            raise TypeError(
                f"{self.__name__}() takes from {nin} to {nin + nout} positional arguments "
                f"but {len(args)} were given"
            )
        if out is None or out is Ellipsis:
            outs = args[nin:] + (None,) * (nin + nout - len(args))
        elif len(args) > nin:
            raise TypeError("cannot specify 'out' as both a positional and keyword argument")
        elif not isinstance(out, tuple) and nout > 1:
            raise TypeError("'out' must be a tuple of arrays")
        else:
            outs = out if isinstance(out, tuple) else (out,)
        if len(outs) != nout:
            raise ValueError("The 'out' tuple must have exactly one entry per ufunc output")
        for target in outs:
            if target is not None:
                check_out(target)
        return outs


def _hand_over(result: Array, out: Any, mask: Array | None, backend: "Backend") -> Any:
    if mask is not None and out is not None:
        result = choose(mask, cast(result, out.dtype), as_array(out, backend=backend))
    return deliver(result, out)


def _settle(
    operation: Operation, operands: Sequence[Operand], mask: Array | None, shape: Shape
) -> tuple[Operation, Sequence[Operand]]:
    """Apply the rules of NumPy that depend on the operands' values."""
    name, dtype = operation.name, operation.inputs[0]
    if name in COMPARISONS and dtype.kind in "iu":
        beyond = [_beyond_range(x, t) for x, t in zip(operands, operation.inputs, strict=True)]
        if any(beyond):
            return copy_as(BOOL), [getattr(numpy, name)(*beyond)]
    if name == "power":
        base, exponent = operands
        if 0 not in shape:
            refuse_negative_powers(dtype, exponent, mask)
        simple = None if isinstance(exponent, Array) else SIMPLE_POWERS.get(exponent)
        if simple and (dtype.kind == "f" or simple in ("square", "positive")):
            return typed(simple, (dtype,), dtype), [base]
    return operation, operands


def _beyond_range(operand: Operand, dtype: DType) -> int:
    """1 or -1 for a Python integer above or below the range of `dtype`, else 0."""
    if operand.__class__ is not int:
        return 0
    limits = numpy.iinfo(dtype)
    return int(operand > limits.max) - int(operand < limits.min)


def refuse_negative_powers(dtype: DType, exponent: Operand, mask: Array | None = None) -> None:
    """NumPy's check on a power in `dtype`. For an array of signed exponents it waits."""
    if dtype.kind != "i" or (isinstance(exponent, Array) and exponent.dtype.kind != "i"):
        return
    negative = exponent < 0 if mask is None else mask & (exponent < 0)
    if negative.any() if isinstance(negative, Array) else negative:
        raise ValueError("Integers to negative integer powers are not allowed.")


DEVICE_UFUNCS: dict[numpy.ufunc, DeviceUfunc] = {
    original: DeviceUfunc(original)
    for original in vars(numpy).values()
    if isinstance(original, numpy.ufunc)
}


class _ByName:
    """`ufuncs.add` and so on, for routines."""

    def __getattr__(self, name: str) -> DeviceUfunc:
        found = self.__dict__[name] = DEVICE_UFUNCS[getattr(numpy, name)]
        return found


ufuncs = _ByName()
