"""The operation table: every elementwise operation, as an OpenCL C expression per dtype kind.

A row named after a NumPy ufunc becomes that ufunc. Its keywords are the kinds of its last
operand that a form serves: b(ool), i(nt), u(nsigned), f(loat), c(omplex), and m for a signed and
an unsigned 64-bit integer together. A form for one loop alone has its Operation's repr as keyword.

In a form, `$a`, `$b` and `$c` are the operands and `$T` is their type, which may be a vector.
`$ua` and `$ub` are the operands as unsigned integers, whose overflow is defined. A function named
`..._$T` comes from `kernels/library/`. The value is then converted to the result's dtype.
"""

from dataclasses import dataclass, field
from functools import cache

from .dtypes import FLOAT16, INT64, DType

# What an operation adds to the weight of a pending value, in additions.
CHEAP, COSTLY = 1, 6
# The placeholders of a form's operands.
OPERANDS = "abcdefghijklmnop"


class PerLane(str):
    """A form that is valid for scalars only, and is applied to a vector lane by lane."""


@dataclass(frozen=True)
class Row:
    arity: int
    cost: int
    forms: dict[str, str] = field(default_factory=dict)


TABLE: dict[str, Row] = {}


def define(name: str, arity: int, cost: int = CHEAP, half: str = "", **forms: str) -> None:
    """Add a row. `half` is a form for float16, where rounding the float form would be wrong."""
    by_kind = {kind: form for kinds, form in forms.items() for kind in kinds}
    TABLE[name] = Row(arity, cost, by_kind | ({"half": half} if half else {}))


def _function(name: str, real: str) -> None:
    define(name, 1, COSTLY, f=real, c=f"{name}_$T($a)")


def _comparison(name: str, symbol: str, complex_form: str) -> None:
    mixed = PerLane(f"compare_$A($a, $b) {symbol} 0")
    define(name, 2, biuf=f"$a {symbol} $b", c=complex_form, m=mixed)


# Arithmetic
define("add", 2, b="$a | $b", iu="$ua + $ub", fc="$a + $b")
define("subtract", 2, iu="$ua - $ub", fc="$a - $b")
define("multiply", 2, b="$a & $b", iu="$ua * $ub", f="$a * $b", c="multiply_$T($a, $b)")
define("divide", 2, fc="divide_$T($a, $b)")
define("floor_divide", 2, COSTLY, iuf=PerLane("floor_divide_$T($a, $b)"))
define("remainder", 2, COSTLY, iuf=PerLane("remainder_$T($a, $b)"))
define("fmod", 2, COSTLY, iu=PerLane("fmod_$T($a, $b)"), f=PerLane("fmod($a, $b)"))
define("negative", 1, iu="-$ua", fc="-$a")
define("positive", 1, biufc="$a")
define("absolute", 1, bu="$a", i="abs($a)", f="fabs($a)", c="absolute_$T($a)")
define("fabs", 1, f="fabs($a)")
define("sign", 1, iufc="sign_$T($a)")
define("conjugate", 1, iuf="$a", c="($T)($a.x, -$a.y)")
define("square", 1, iu="$ua * $ua", f="$a * $a", c="multiply_$T($a, $a)")
define(
    "reciprocal", 1, iu=PerLane("reciprocal_$T($a)"), f="divide_$T(1, $a)", c="reciprocal_$T($a)"
)
define("power", 2, COSTLY, iu=PerLane("power_$T($a, $b)"), f="pow($a, $b)", c="power_$T($a, $b)")
define("float_power", 2, COSTLY, f="pow($a, $b)", c="power_$T($a, $b)")
define("sqrt", 1, fc="sqrt_$T($a)")
define("cbrt", 1, COSTLY, f="cbrt($a)")
define("hypot", 2, COSTLY, f="hypot($a, $b)")
define("gcd", 2, COSTLY, iu=PerLane("gcd_$T($a, $b)"))
define("lcm", 2, COSTLY, iu=PerLane("lcm_$T($a, $b)"))
define("heaviside", 2, f="heaviside_$T($a, $b)")

# Exponentials and trigonometry
_function("exp", "exp_$T($a)")
_function("exp2", "exp2($a)")
_function("expm1", "expm1($a)")
_function("log", "log($a)")
_function("log2", "log2($a)")
_function("log10", "log10($a)")
_function("log1p", "log1p($a)")
_function("sin", "sin_$T($a)")
_function("cos", "cos_$T($a)")
_function("tan", "tan_$T($a)")
_function("arcsin", "asin($a)")
_function("arccos", "acos($a)")
_function("arctan", "atan($a)")
_function("sinh", "sinh_$T($a)")
_function("cosh", "cosh_$T($a)")
_function("tanh", "tanh($a)")
_function("arcsinh", "asinh($a)")
_function("arccosh", "acosh($a)")
_function("arctanh", "atanh($a)")
define("arctan2", 2, COSTLY, f="atan2($a, $b)")
define("logaddexp", 2, COSTLY, f="logaddexp_$T($a, $b)")
define("logaddexp2", 2, COSTLY, f="logaddexp2_$T($a, $b)")
define("deg2rad", 1, f="$a * ($PI / 180)")
define("radians", 1, f="$a * ($PI / 180)")
define("rad2deg", 1, f="$a * (180 / $PI)")
define("degrees", 1, f="$a * (180 / $PI)")

# Rounding and the parts of a float
define("floor", 1, biu="$a", f="floor($a)")
define("ceil", 1, biu="$a", f="ceil($a)")
define("trunc", 1, biu="$a", f="trunc($a)")
define("rint", 1, fc="rint($a)")
define("copysign", 2, f="copysign($a, $b)")
define("signbit", 1, f="signbit($a)")
define("isnan", 1, biu="$a != $a", f="isnan($a)", c="isnan($a.x) || isnan($a.y)")
define("isinf", 1, biu="$a != $a", f="isinf($a)", c="isinf($a.x) || isinf($a.y)")
define("isfinite", 1, biu="$a == $a", f="isfinite($a)", c="isfinite($a.x) && isfinite($a.y)")
define("ldexp", 2, COSTLY, i=PerLane("ldexp_$A($a, $b)"))
define(
    "nextafter",
    2,
    COSTLY,
    f=PerLane("($a == $b ? $b : nextafter($a, $b))"),  # libclc keeps the sign of a zero `a`
    half=PerLane("half_nextafter_$T($a, $b)"),
)
define("spacing", 1, COSTLY, f=PerLane("spacing_$T($a)"), half=PerLane("half_spacing_$T($a)"))
define("_fraction", 1, f="fraction_$T($a)")
define("_mantissa", 1, COSTLY, f=PerLane("mantissa_$T($a)"))
define("_exponent", 1, COSTLY, f=PerLane("exponent_$T($a)"))

# Comparisons. Complex numbers are ordered by their real parts first.
_comparison("equal", "==", "$a.x == $b.x && $a.y == $b.y")
_comparison("not_equal", "!=", "$a.x != $b.x || $a.y != $b.y")
_comparison("less", "<", "less_$T($a, $b)")
_comparison("less_equal", "<=", "less_equal_$T($a, $b)")
_comparison("greater", ">", "less_$T($b, $a)")
_comparison("greater_equal", ">=", "less_equal_$T($b, $a)")
define("maximum", 2, biu="max($a, $b)", fc="maximum_$T($a, $b)")
define("minimum", 2, biu="min($a, $b)", fc="minimum_$T($a, $b)")
define("fmax", 2, biu="max($a, $b)", fc="fmax_$T($a, $b)")
define("fmin", 2, biu="min($a, $b)", fc="fmin_$T($a, $b)")
# The orders of argmax and argmin, in which NaN beats everything else.
define("_above", 2, biu="$a > $b", f="!($a <= $b) && $b == $b", c="above_$T($a, $b)")
define("_below", 2, biu="$a < $b", f="!($a >= $b) && $b == $b", c="above_$T(-$a, -$b)")

# Logic and bits. The logical operations get their operands as bools.
define("logical_and", 2, b="$a & $b")
define("logical_or", 2, b="$a | $b")
define("logical_xor", 2, b="$a ^ $b")
define("logical_not", 1, b="!$a")
define("bitwise_and", 2, biu="$a & $b")
define("bitwise_or", 2, biu="$a | $b")
define("bitwise_xor", 2, biu="$a ^ $b")
define("invert", 1, b="!$a", iu="~$a")
define("left_shift", 2, iu="left_shift_$T($a, $b)")
define("right_shift", 2, iu="right_shift_$T($a, $b)")
define("bitwise_count", 1, iu="popcount(abs($a))")

# Not ufuncs
define("_copy", 1, biufc="$a")
define("_where", 3, biufc="$mask ? $b : $c")
define("_clip", 3, biu="min(max($a, $b), $c)", fc="minimum_$T(maximum_$T($a, $b), $c)")
define("_complex", 2, f="($R)($a, $b)")
define("_real", 1, c="$a.x")
define("_imag", 1, c="$a.y")
define("_i0", 1, COSTLY, f="bessel_i_$T($a, 0)")
define("_sinc", 1, COSTLY, fc="sinc_$T($a)")

# Ufuncs with two results are one operation for each.
PAIRS = {
    "divmod": ("floor_divide", "remainder"),
    "modf": ("_fraction", "trunc"),
    "frexp": ("_mantissa", "_exponent"),
}


class Operation:
    """A row of the table with its dtypes settled. Interned: compare by identity.

    The kinds of Node that `_engine/graph.py` lists by name have no row.
    """

    __slots__ = ("cost", "inputs", "name", "output")

    def __init__(self, name: str, inputs: tuple[DType, ...], output: DType) -> None:
        self.name = name
        self.inputs = inputs
        self.output = output
        self.cost = (
            TABLE[name].cost if name in TABLE else {"gather": COSTLY, "wrap": CHEAP}.get(name, 0)
        )

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.inputs))}) -> {self.output}"

    def has_form(self) -> bool:
        return not TABLE[self.name].forms.keys().isdisjoint([repr(self), self.inputs[-1].kind])

    @property
    def form(self) -> str:
        forms = TABLE[self.name].forms
        if "m" in forms and self.inputs[0] != self.inputs[1]:
            return forms["m"]
        if "half" in forms and self.inputs[-1] == FLOAT16:
            return forms["half"]
        return forms.get(repr(self)) or forms[self.inputs[-1].kind]


typed = cache(Operation)


@cache
def copy_as(dtype: DType) -> Operation:
    return typed("_copy", (dtype,), dtype)


@cache
def gather_of(dtype: DType) -> Operation:
    return typed("gather", (dtype, INT64), dtype)
