"""What is measured, and the bound that each function must keep.

Every row of the operation table that takes floats is measured, unless it is listed here as exact.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy

import clarray
from clarray._array.special import SPECIAL
from clarray._meta.operations import TABLE

DTYPES = ["float16", "float32", "float64", "complex64", "complex128"]

# Rows that give NumPy's bits.
EXACT = {
    *["add", "subtract", "negative", "positive", "fabs", "conjugate", "copysign", "heaviside"],
    *["floor", "ceil", "trunc", "rint", "floor_divide", "remainder", "fmod", "nextafter"],
    *["spacing", "maximum", "minimum", "fmax", "fmin", "signbit", "isnan", "isinf", "isfinite"],
    *["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"],
    *["_fraction", "_mantissa", "_exponent", "_above", "_below", "_copy", "_where", "_clip"],
    *["_complex", "_real", "_imag"],
}
EXACT_IF_REAL = {"multiply", "divide", "square", "reciprocal", "sqrt", "absolute", "sign"}

# These are measured for parameters of moderate size. mpmath takes too long for others.
WITH_PARAMETERS = [f"special.{x}" for x in ("beta", "betaln", "gammainc", "gammaincc", "betainc")]

USUAL_BOUND = 4
# float16 is computed in float32, and rounded once more.
FLOAT16_BOUND = 0.51
# For a part of a complex value, in its own last place.
PART_BOUND = 8
# Where OpenCL allows its builtin more than the usual bound. ndtr and erfcx are made from
# erfc, and the beta function and the incomplete ones from gamma and power.
OPENCL_BOUNDS = {
    **dict.fromkeys(["tan", "tanh", "arctan", "arctanh"], 5),
    **dict.fromkeys(["arctan2", "angle"], 6),
    **dict.fromkeys(["power", "float_power", "special.erf", "special.erfc", "special.gamma"], 16),
    **dict.fromkeys(["special.ndtr", "special.log_ndtr", "special.erfcx"], 16),
    **dict.fromkeys(WITH_PARAMETERS, 16),
}
# A part of these complex functions is a difference of products, which may cancel or underflow.
WITHOUT_PART_BOUND = {"multiply", "divide", "square", "reciprocal", "power", "float_power"}
WITHOUT_PART_BOUND |= {"exp2", "expm1", "sinc"}


class Allowance(NamedTuple):
    """Where no relative bound holds: the size whose last place is the unit, if it is the larger."""

    kind: str
    description: str
    size: Callable[..., Any]  # of the exact value and the arguments


_log_gamma = numpy.vectorize(math.lgamma)
_LOG_SUM = Allowance(
    "f",
    "`-max(a, b)`: the logarithm that is added to a negative maximum may cancel it",
    lambda exact, a, b: -numpy.maximum(a, b),
)
_POWER = Allowance(
    "c",
    "the value times `abs(b) * (1 + abs(log(a)))`, which is what rounding `a` and `b` does to it",
    lambda exact, a, b: abs(exact) * abs(b) * (1 + abs(numpy.log(a))),
)
_EXPONENTIAL = Allowance(
    "f",
    "the value times `1 + abs(log(value))`, which is what rounding its exponent does to it",
    lambda exact, *arguments: abs(exact) * (1 + abs(numpy.log(abs(exact)))),
)


def _wave(start: float) -> Allowance:
    return Allowance(
        "f",
        f"`sqrt(2 / (pi * abs(x)))` beyond {start}: the height of the wave, which has roots",
        lambda exact, x: (abs(x) > start) * numpy.sqrt(2 / numpy.pi / abs(x)),
    )


ALLOWANCES = {
    "logaddexp": _LOG_SUM,
    "logaddexp2": _LOG_SUM,
    "power": _POWER,
    "float_power": _POWER,
    "special.gammaln": Allowance(
        "f",
        "`1 + gammaln(1 - x)` for `x < -2`, where the reflection formula cancels at each root",
        lambda exact, x: (x < -2) * (1 + _log_gamma(1 - x.clip(-1e300, -2).astype(float))),
    ),
    "special.digamma": Allowance(
        "f",
        "`2 + log(1 - x)` for `x < 0`, where the reflection formula cancels at each root",
        lambda exact, x: (x < 0) * (2 + numpy.log1p(abs(x))),
    ),
    **{f"special.{x}": _wave(start) for x, start in [("j0", 1), ("j1", 2), ("y0", 0.5), ("y1", 1)]},
    **dict.fromkeys(WITH_PARAMETERS, _EXPONENTIAL),
    "special.betaln": Allowance(
        "f",
        "`1 + abs(log(abs(a))) + abs(log(abs(b)))`: terms of that size cancel at its roots",
        lambda exact, a, b: 1 + abs(numpy.log(abs(a))) + abs(numpy.log(abs(b))),
    ),
}
# The angle of a complex power. Its last digits decide the value once it nears 1 / eps.
ANGLES = {
    "power": lambda a, b: (b * numpy.log(a)).imag * 64,
    "float_power": lambda a, b: (b * numpy.log(a)).imag * 64,
    "exp2": lambda z: z.imag,
}


class Function(NamedTuple):
    name: str  # within clarray
    dtype: numpy.dtype

    def __str__(self) -> str:
        return f"{self.name} {self.dtype}"

    @property
    def ours(self) -> Any:
        module, _, name = self.name.rpartition(".")
        return getattr(clarray.special if module else clarray, name)

    @property
    def arity(self) -> int:
        return getattr(self.ours, "nin", 1)

    @property
    def bound(self) -> float:
        if self.dtype == "float16":
            return FLOAT16_BOUND
        return OPENCL_BOUNDS.get(self.name, USUAL_BOUND)

    @property
    def has_part_bound(self) -> bool:
        return self.dtype.kind == "c" and self.name not in WITHOUT_PART_BOUND

    @property
    def allowance(self) -> Allowance | None:
        allowance = ALLOWANCES.get(self.name)
        return allowance if allowance and allowance.kind == self.dtype.kind else None


def inexact_functions(dtype: Any) -> list[Function]:
    dtype = numpy.dtype(dtype)
    exact = EXACT | EXACT_IF_REAL if dtype.kind == "f" else EXACT
    names = [
        f"special.{name}" if name in SPECIAL else name.lstrip("_")
        for name, row in TABLE.items()
        if dtype.kind in row.forms and name not in exact
    ]
    composed = ["angle"] if dtype.kind == "c" else []
    functions = [Function(name, dtype) for name in names + composed]
    return [function for function in functions if _has_loop(function)]


def _has_loop(function: Function) -> bool:
    start = function.dtype.char * function.arity + "->"
    return any(loop.startswith(start) for loop in getattr(function.ours, "types", [start]))
