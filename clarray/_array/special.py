"""SciPy's special functions as rows of the operation table, and as ufuncs."""

import functools
import importlib.util
from typing import Any

from .._meta.operations import COSTLY, PerLane, define
from .._meta.signals import HostData
from . import costs
from .estimates import Cost
from .own_ufuncs import Loops, OwnUfunc
from .ufunc import ufunc

# The loops of SciPy 1.18 in its order, which decides what small integers and float16 become.
_REAL = ("f->f", "d->d")
_TWO_REALS = ("ff->f", "dd->d")
_WITH_COMPLEX = (*_REAL, "F->F", "D->D")
_SCIPY_NAMES = {"psi": "digamma"}

SPECIAL: dict[str, ufunc] = {}


def in_scipy(name: str) -> Any:
    """SciPy's function, for the arguments that the device does not take."""
    try:
        return getattr(importlib.import_module("scipy.special"), name)
    except ImportError as error:
        raise TypeError(f"clarray.special.{name} needs SciPy for these arguments") from error


def for_scipy(cost: Cost) -> Cost:
    """Without SciPy, the host has no version of these functions."""
    return cost if importlib.util.find_spec("scipy") else costs.ON_DEVICE


def _special(name: str, meaning: str, types: tuple[str, ...], form: str = "") -> None:
    define(name, types[0].index("-"), COSTLY, f=form or f"{name}_$T($a)")
    loops: Any = Loops(name, types, functools.partial(in_scipy, name))
    kernels = OwnUfunc(loops)
    function = SPECIAL[name] = ufunc(loops, for_scipy(costs.SPECIAL[name]), lambda: kernels)
    function.__module__ = "clarray.special"
    function.__doc__ = f"{meaning}, as `scipy.special.{name}`."


_special("erf", "The error function", _WITH_COMPLEX, "erf($a)")
_special("erfc", "1 - erf(x)", _WITH_COMPLEX, "erfc($a)")
_special("erfinv", "The inverse of erf", _REAL)
_special("gamma", "The gamma function", _WITH_COMPLEX, PerLane("gamma_$T($a)"))
_special("gammaln", "log(abs(gamma(x)))", _REAL, PerLane("gammaln_$T($a)"))
_special("digamma", "The derivative of gammaln", _WITH_COMPLEX)
_special("expit", "The logistic function 1 / (1 + exp(-x))", _REAL)
_special("logit", "log(x / (1 - x))", ("d->d", "f->f"))
_special("ndtr", "The standard normal distribution function", _WITH_COMPLEX)
_special("log_ndtr", "log(ndtr(x))", _WITH_COMPLEX)
_special("ndtri", "The inverse of ndtr", _REAL)
_special(
    "xlogy", "x * log(y), and 0 where x is 0", (*_TWO_REALS, "FF->F", "DD->D"), "xlogy_$T($a, $b)"
)
_special("entr", "-x * log(x), and 0 at 0", _REAL)
_special("i0", "The modified Bessel function of order 0", _REAL, "bessel_i_$T($a, 0)")
_special("i1", "The modified Bessel function of order 1", _REAL, "bessel_i_$T($a, 1)")
_special("i0e", "i0(x) / exp(abs(x))", _REAL, "bessel_i_scaled_$T($a, 0)")
_special("i1e", "i1(x) / exp(abs(x))", _REAL, "bessel_i_scaled_$T($a, 1)")
for _letter, _meaning in {
    "j": "The Bessel function of the first kind",
    "y": "The Bessel function of the second kind",
    "k": "The modified Bessel function of the second kind",
}.items():
    for _order in (0, 1):
        _form = f"bessel_{_letter}_$T($a, {_order})"
        _special(f"{_letter}{_order}", f"{_meaning}, of order {_order}", _REAL, _form)
_special("erfcx", "exp(x * x) * erfc(x)", _WITH_COMPLEX)
_special("beta", "The beta function", _TWO_REALS, PerLane("beta_$T($a, $b, false)"))
_special("betaln", "log(abs(beta(a, b)))", _TWO_REALS, PerLane("beta_$T($a, $b, true)"))
_special(
    "gammainc",
    "The regularized lower incomplete gamma function",
    _TWO_REALS,
    PerLane("gamma_tail_$T($a, $b, false)"),
)
_special("gammaincc", "1 - gammainc(a, x)", _TWO_REALS, PerLane("gamma_tail_$T($a, $b, true)"))
_special(
    "betainc",
    "The regularized incomplete beta function",
    ("fff->f", "ddd->d"),
    PerLane("betainc_$T($a, $b, $c)"),
)


@functools.cache
def routed(original: Any) -> OwnUfunc:
    """What runs on the device in the place of one of SciPy's ufuncs."""
    name = _SCIPY_NAMES.get(original.__name__, original.__name__)
    # The loops are those of the installed SciPy, which keeps what the device does not take.
    loops: Any = Loops(name, original.types, lambda: original)
    function = OwnUfunc(loops)
    function._excuse = HostData
    return function
