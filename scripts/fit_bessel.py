"""Write kernels/library/real_bessel_fits.cl: rational fits of the Bessel functions' far parts.

Each interpolates what is left of an asymptotic series after its first terms. Its degree is the
lowest at which the error is well below the last place of the whole function.
"""

import itertools
import textwrap
from pathlib import Path

import mpmath
from mpmath import mpf

TARGET = Path(__file__).parents[1] / "kernels" / "library" / "real_bessel_fits.cl"
TOLERANCES = {32: mpf(2) ** -28, 64: mpf(2) ** -57}
CHECKED_POINTS = 200
mpmath.mp.dps = 80


def hankel(order, x):
    """P + iQ, where J + iY = sqrt(2 / (pi x)) (P + iQ) exp(i (x - (2 order + 1) pi / 4))."""
    phase = mpmath.expj(x - (2 * order + 1) * mpmath.pi / 4)
    return mpmath.hankel1(order, x) * mpmath.sqrt(mpmath.pi * x / 2) / phase


def fits_of_order(order):
    """The name, its meaning, the least x, the power of 1 / x that is u, and the function of x."""

    def p(x):
        return (hankel(order, x).real - 1) * x**2

    def q(x):
        return (hankel(order, x).imag * x - mpf(4 * order - 1) / 8) * x**2

    def k(x):
        return (mpmath.besselk(order, x) * mpmath.exp(x) * mpmath.sqrt(2 * x / mpmath.pi) - 1) * x

    yield f"hankel_p{order}", f"P{order}(x) = 1 + u * this", 2, 2, p
    yield f"hankel_q{order}", f"x Q{order}(x) = {4 * order - 1}/8 + u * this", 2, 2, q
    yield f"scaled_k{order}", f"sqrt(2 x / pi) exp(x) K{order}(x) = 1 + u * this", 1, 1, k


def samples(function, least, power, count):
    """At Chebyshev's nodes, crowded further towards the singularity at u = 0."""
    roots = [mpmath.sinpi((k + mpf(1) / 2) / (2 * count)) ** 2 for k in range(count)]
    points = [root ** mpf(1.5) / least**power for root in roots]
    return [(u, function(u ** (-mpf(1) / power))) for u in points]


def interpolate(points, degree):
    """The coefficients of the numerator and the denominator, from the highest power down."""
    rows = [[u**k for k in range(degree + 1)] for u, _ in points]
    rows = [row + [-y * x for x in row[1:]] for row, (_, y) in zip(rows, points, strict=True)]
    solution = list(mpmath.lu_solve(mpmath.matrix(rows), [y for _, y in points]))
    return solution[degree::-1], [*solution[:degree:-1], mpf(1)]


def fitted(function, least, power):
    checks, found = samples(function, least, power, CHECKED_POINTS), {}
    for degree in itertools.count(1):
        above, below = interpolate(samples(function, least, power, 2 * degree + 1), degree)
        error = max(
            u * abs(mpmath.polyval(above, u) / mpmath.polyval(below, u) - y) for u, y in checks
        )
        for bits, tolerance in TOLERANCES.items():
            if error < tolerance:
                found.setdefault(bits, (above, below))
        if len(found) == len(TOLERANCES):
            return found


def table(name, coefficients, bits):
    numbers = [f"{float(x):.8e}f" if bits == 32 else f"{float(x):.16e}" for x in coefficients]
    line = f"const $S {name}[] = {{{', '.join(numbers)}}};"
    return textwrap.fill(line, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)


def definition(name, meaning, least, power, function):
    fits = fitted(function, least, power)
    single, double = (
        "\n".join(table(*pair, bits) for pair in zip(("above", "below"), fits[bits], strict=True))
        for bits in (32, 64)
    )
    return f"""
// {meaning}, for u = 1 / {"x^2" if power == 2 else "x"} and x from {least} on.
$T {name}_$T($T u) {{
#if $BITS == 32
{single}
#else
{double}
#endif
    return rational_$T(above, below, sizeof above / sizeof *above, u);
}}
"""


if __name__ == "__main__":
    definitions = [definition(*fit) for order in (0, 1) for fit in fits_of_order(order)]
    TARGET.write_text("// Written by scripts/fit_bessel.py.\n" + "".join(definitions))
