"""Values in higher precision.

NumPy and SciPy in double precision serve the narrower dtypes. Double precision is served by NumPy's
long double (64 bits on x86, 113 on Arm Linux), and by mpmath for the special functions.
"""

import contextlib
import functools
import math

import mpmath
import numpy
import scipy.special

from .functions import Function

LONG_DOUBLE_IS_WIDER = numpy.finfo(numpy.longdouble).nmant >= 63


def widened(x: numpy.ndarray) -> numpy.ndarray:
    wider = numpy.longdouble if numpy.finfo(x.dtype).bits == 64 else numpy.float64
    return x.astype(numpy.result_type(x.dtype, wider))


def is_slow(function: Function) -> bool:
    return function.dtype == "float64" and _bare_name(function) in _IN_MPMATH


def exact_values(function: Function, arguments: list[numpy.ndarray]) -> numpy.ndarray:
    name = _bare_name(function)
    usual = getattr(scipy.special if function.name != name or name == "i0" else numpy, name)
    with numpy.errstate(all="ignore"):
        if is_slow(function):
            values = _from_mpmath(name, *arguments)
        else:
            values = _OWN.get((name, function.dtype.kind), usual)(*map(widened, arguments))
        if name in ("beta", "betaln") and not is_slow(function):  # SciPy's steps overflow
            suspect = numpy.isinf(values) | (values == 0)
            values[suspect] = _from_mpmath(name, *(widened(x[suspect]) for x in arguments))
        if name == "gamma":  # SciPy loses the sign of a value that underflows far out
            values[values == 0] = numpy.where(numpy.floor(*arguments) % 2, -0.0, 0.0)[values == 0]
    # SciPy drops the sign of a zero in these odd functions.
    return numpy.copysign(values, *arguments) if name in ("erfinv", "i1", "i1e") else values


def _bare_name(function: Function) -> str:
    return function.name.removeprefix("special.")


def _from_mpmath(name: str, *arguments: numpy.ndarray) -> numpy.ndarray:
    """SciPy's conventions at poles and outside the domain, and mpmath's digits elsewhere."""
    values = getattr(scipy.special, name)(*arguments).astype(numpy.longdouble)
    given = numpy.array(arguments)
    # SciPy overflows and underflows a little early.
    may_be_early = (abs(given[0]) < 1000) | (name == "gammaln")
    regular = ~numpy.isnan(values) & ((numpy.isfinite(values) & (values != 0)) | may_be_early)
    regular |= (name == "k1") & (given[0] > 0)  # SciPy has NaN for the least subnormal
    with mpmath.workprec(130):
        for k in numpy.flatnonzero(regular & (numpy.isfinite(given) & (given != 0)).all(0)):
            with contextlib.suppress(ValueError):  # a pole
                value = _IN_MPMATH[name](*map(mpmath.mpf, given[:, k].tolist()))
                if value and mpmath.isfinite(value):
                    values[k] = _long_double(value)
    return values


def _long_double(value: mpmath.mpf) -> numpy.longdouble:
    fraction, exponent = mpmath.frexp(value)
    high = float(fraction)
    whole = numpy.longdouble(high) + float(fraction - high)
    return numpy.ldexp(whole, max(-20000, min(exponent, 20000)))


def _erfc(x: mpmath.mpf) -> mpmath.mpf:
    return mpmath.erfc(max(min(x, 100), -100))  # the same double, and mpmath gives up far out


def _ndtr(x: mpmath.mpf) -> mpmath.mpf:
    return _erfc(-x / mpmath.sqrt(2)) / 2


def _log_ndtr(x: mpmath.mpf) -> mpmath.mpf:
    if x < -100:
        series = sum(math.prod(range(1, 2 * k, 2)) * (-x * x) ** -k for k in range(9))
        return -x * x / 2 + mpmath.log(series / -x / mpmath.sqrt(2 * mpmath.pi))
    return mpmath.log1p(-_ndtr(-x)) if x > 0 else mpmath.log(_ndtr(x))


def _erfinv(y: mpmath.mpf) -> mpmath.mpf:
    """SciPy's value after a step of Newton's method, which doubles its digits."""
    if abs(y) == 1:
        return y * mpmath.inf
    x = mpmath.mpf(float(scipy.special.erfinv(float(abs(y)))))
    excess = mpmath.erf(x) - abs(y) if x < 1 else 1 - abs(y) - mpmath.erfc(x)
    return mpmath.sign(y) * (x - excess * mpmath.sqrt(mpmath.pi) / 2 * mpmath.exp(x * x))


def _ndtri(p: mpmath.mpf) -> mpmath.mpf:
    if p >= 0.25:
        return _erfinv(2 * p - 1) * mpmath.sqrt(2)
    x = mpmath.mpf(float(scipy.special.ndtri(float(p))))
    return x - (_ndtr(x) - p) / mpmath.npdf(x)


def _digamma(x: mpmath.mpf) -> mpmath.mpf:
    if x < 0:
        return mpmath.digamma(1 - x) - mpmath.pi * mpmath.cospi(x) / mpmath.sinpi(x)
    return mpmath.digamma(x + 1) - 1 / x


def _erfcx(x: mpmath.mpf) -> mpmath.mpf:
    if x > 100:
        series = sum(math.prod(range(1, 2 * k, 2)) * (-2 * x * x) ** -k for k in range(9))
        return series / x / mpmath.sqrt(mpmath.pi)
    return mpmath.erfc(x) * mpmath.exp(x * x)


def _scaled_i(order: int, x: mpmath.mpf) -> mpmath.mpf:
    return mpmath.besseli(order, abs(x)) * mpmath.exp(-abs(x)) * mpmath.sign(x) ** order


def _beta(a: mpmath.mpf, b: mpmath.mpf) -> mpmath.mpf:
    return mpmath.gamma(a) * mpmath.gamma(b) * mpmath.rgamma(a + b)


_IN_MPMATH = {
    "erf": lambda x: mpmath.erf(max(min(x, 100), -100)),
    "erfc": _erfc,
    "erfinv": _erfinv,
    "gamma": mpmath.gamma,
    "gammaln": lambda x: mpmath.loggamma(x).real,
    "digamma": _digamma,
    "ndtr": _ndtr,
    "log_ndtr": _log_ndtr,
    "ndtri": _ndtri,
    "i0": lambda x: mpmath.besseli(0, abs(x)),
    "i1": lambda x: mpmath.besseli(1, abs(x)) * mpmath.sign(x),
    "erfcx": _erfcx,
    **{f"i{n}e": functools.partial(_scaled_i, n) for n in (0, 1)},
    **{
        f"{kind}{n}": functools.partial(getattr(mpmath, f"bessel{kind}"), n)
        for kind in "jyk"
        for n in (0, 1)
    },
    "beta": _beta,
    "betaln": lambda a, b: mpmath.log(abs(_beta(a, b))),
    "gammainc": lambda a, x: mpmath.gammainc(a, 0, x, regularized=True),
    "gammaincc": lambda a, x: mpmath.gammainc(a, x, regularized=True),
    "betainc": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
}


def _pi(x: numpy.ndarray) -> numpy.floating:
    return 4 * numpy.arctan(x.real.dtype.type(1))


def _complex(real: numpy.ndarray, imag: numpy.ndarray) -> numpy.ndarray:
    return numpy.stack([real, imag], axis=1).view(numpy.result_type(real, 1j))[:, 0]


def _sinc(z: numpy.ndarray) -> numpy.ndarray:
    """The argument is reduced exactly, before it is multiplied by pi."""
    whole = numpy.rint(z.real)
    angle = _pi(z) * (z - whole)
    value = (1 - 2 * abs(numpy.fmod(whole, 2))) * numpy.sin(angle) / (_pi(z) * z)
    return numpy.where(z == 0, 1, value + 0)


def _exact_square(x: numpy.ndarray) -> tuple[numpy.ndarray, ...]:
    """Three terms, none of them rounded, if `x` was widened."""
    split = x * (2**32 + 1)
    high = split - (split - x)
    return high * high, 2 * high * (x - high), (x - high) ** 2


def _complex_log1p(z: numpy.ndarray) -> numpy.ndarray:
    """NumPy's rounds 1 + z. Near the circle |1 + z| = 1, |1 + z|^2 - 1 is summed without loss."""
    x, y = z.real, z.imag
    total, lost = 2 * x, 0
    for term in (*_exact_square(x), *_exact_square(y)):
        total, before = total + term, total
        lost = lost + ((before - (total - (total - before))) + (term - (total - before)))
    near, far = numpy.log1p(total + lost) / 2, numpy.log(_complex(1 + x, y))
    return _complex(numpy.where(abs(total) < 0.5, near, far.real), far.imag)


def _complex_expm1(z: numpy.ndarray) -> numpy.ndarray:
    """NumPy's, but for the special values of the Array API standard, which are those of exp."""
    whole = numpy.exp(z)
    return numpy.where(numpy.isfinite(whole) & numpy.isfinite(z), numpy.expm1(z), whole - 1)


def _complex_exp2(z: numpy.ndarray) -> numpy.ndarray:
    """NumPy's rounds the angle. Here log(2) is cut into pieces whose products are exact."""
    turned = 1
    with mpmath.workprec(200):
        rest = mpmath.log(2)
        for k in range(1, 12):
            piece = math.ldexp(int(rest * 2 ** (11 * k)), -11 * k)
            turned, rest = turned * numpy.exp(1j * (z.imag * piece)), rest - piece
    size = numpy.exp2(z.real)
    value = _complex(size * turned.real, size * turned.imag)
    return numpy.where(numpy.isfinite(z) & (z.imag != 0), value, numpy.exp2(z))


def _complex_power(a: numpy.ndarray, b: numpy.ndarray) -> numpy.ndarray:
    """NumPy's, whose steps can overflow on the way to a negative whole power."""
    value = a**b
    overflowed = numpy.isnan(value) & numpy.isfinite(a * b) & (abs(a) > 1)
    return numpy.where(overflowed, numpy.exp(b * numpy.log(a)), value)


def _bessel_wave(kind: str, order: int, x: numpy.ndarray) -> numpy.ndarray:
    """SciPy's round `x` minus the phase. Far out, two terms of Hankel's series will do."""
    size = abs(x)
    series = 1 + 1j * (4 * order - 1) / (8 * size)
    turned = series * numpy.exp(1j * size) * numpy.exp(-0.25j * numpy.pi * (2 * order + 1))
    far = numpy.sqrt(2 / numpy.pi / size) * (turned.real if kind == "j" else turned.imag)
    near = getattr(scipy.special, f"{kind}{order}")(x)
    return numpy.where((size > 1e5) & ~numpy.isnan(near), far * numpy.sign(x) ** order, near)


_OWN = {
    **{(f"{x}{n}", "f"): functools.partial(_bessel_wave, x, n) for x in "jy" for n in (0, 1)},
    ("exp2", "c"): _complex_exp2,
    ("power", "c"): _complex_power,
    ("float_power", "c"): _complex_power,
    ("sinc", "f"): _sinc,
    ("sinc", "c"): _sinc,
    ("log1p", "c"): _complex_log1p,
    ("expm1", "c"): _complex_expm1,
    ("expit", "f"): lambda x: 1 / (1 + numpy.exp(-x)),
    ("logit", "f"): lambda p: numpy.where(
        p < 0.25, numpy.log(p / (1 - p)), 2 * numpy.arctanh(2 * p - 1)
    ),
    ("xlogy", "f"): lambda x, y: numpy.where((x == 0) & (y == y), 0, x * numpy.log(y)),
    ("entr", "f"): lambda x: numpy.select([x < 0, x == 0], [-numpy.inf, 0], -x * numpy.log(x)),
}
