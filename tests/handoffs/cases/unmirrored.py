"""The parts of NumPy that clarray has no version of, used by a module that is not rewritten."""

import numpy as np
from numpy.lib import recfunctions
from only_numpy import ramp


def masked_arrays_are_made(n):
    x = ramp(n, n)
    made = [np.ma.masked_where(x > 3, x), np.ma.masked_invalid(x), np.ma.masked_equal(x, 2)]
    made += [np.ma.array(x, mask=x > 5), np.ma.masked_values(x, 1.0), np.ma.asarray(x)]
    made += [np.ma.masked_inside(x, 1, 4), np.ma.fix_invalid(x), np.ma.masked_all_like(x)]
    return [(type(a).__name__, a.count(), a.filled(0).sum()) for a in made]


def masked_functions_take_plain_arrays(n):
    x = ramp(n, n)
    names = """sum mean median std sqrt log sort argsort cumsum diff ravel transpose count unique
        average max argmax ptp diag nonzero copy squeeze zeros_like anom getdata filled round
        compressed getmaskarray atleast_2d ediff1d cov""".split()  # noqa: SIM905
    results = [getattr(np.ma, name)(x) for name in names]
    results += [np.ma.dot(x, x), np.ma.concatenate([x, x]), np.ma.where(x > 1, x, 0)]
    results += [
        np.ma.vstack([x, x]),
        np.ma.power(x, 2),
        np.ma.maximum(x, 3),
        np.ma.outer(x[0], x[1]),
    ]
    return [(isinstance(a, np.ma.MaskedArray), float(f"{np.sum(a):.8g}")) for a in results]


def masked_arrays_meet_plain_ones(n):
    x = ramp(n, n)
    masked = np.ma.masked_greater(x, 5)
    results = [masked + x, x + masked, x / masked, x > masked, np.sqrt(masked), masked[x > 2]]
    masked[x == 1] = np.ma.masked
    masked += x
    masked.mask = x < 2
    return [(type(a).__name__, a.count(), a.sum()) for a in [*results, masked]]


def polynomials(n):
    x = np.linspace(0, 1, n)
    fitted = np.polynomial.Polynomial.fit(x, 1 + x * x, 2).convert()
    series = np.polynomial.chebyshev.chebval(x, np.array([1.0, 2.0]))
    grid = (
        np.polynomial.legendre.legvander(x, 2),
        np.polynomial.polynomial.polyval2d(x, x, ramp(2, 2)),
    )
    old = np.poly1d(np.polyfit(x, 2 + x, 1))
    sums = [a.sum().round(5) for a in (fitted(x), series, *grid, old(x), (old * x[:2]).coeffs)]
    return sums, np.polyval(old, x).sum().round(5), np.roots(old).round(5)


def matrices(n):
    x = ramp(n, n)
    matrix = np.asmatrix(x)
    matrix[0, 0] = 5
    results = [matrix * x, x * matrix, np.matrix(x).T, x.view(np.matrix)[0], np.dot(x, matrix)]
    return x[0, 0], [(type(a).__name__, a.shape, a.sum()) for a in results]


def records_and_text(n):
    table = np.rec.fromarrays([ramp(n), np.arange(n)], names="a,b")
    table = recfunctions.append_fields(table, "c", np.ones(n), usemask=False)
    plain = recfunctions.structured_to_unstructured(table)
    return (
        plain.sum(),
        np.char.mod("%d", np.arange(3)),
        recfunctions.unstructured_to_structured(plain)[1],
    )


def failed_comparisons(n):
    messages = []
    for check in (
        np.testing.assert_equal,
        np.testing.assert_allclose,
        np.testing.assert_array_less,
    ):
        try:
            check(ramp(3) + 1, ramp(3))
        except AssertionError as error:
            messages.append(str(error))
    np.testing.assert_array_equal(ramp(n), ramp(n), strict=True)
    return messages


def iterators(n):
    x = ramp(2, n)
    for (i, j), value in np.ndenumerate(x):
        x[i, j] = value + i
    with np.nditer(x, op_flags=["readwrite"]) as values:
        for value in values:
            value[...] = 2 * value
    return x.sum(), np.broadcast(x, x[0]).shape, sum(a.sum() for a in np.lib.Arrayterator(x, 4))


def methods_of_the_class_take_numpys_arrays(n):
    raw = np.ma.array(ramp(n)).data
    comparisons = type(raw) == np.ndarray, type(raw) != np.ndarray  # noqa: E721
    return np.ndarray.sum(raw), np.ndarray.sum(ramp(n)), comparisons


def scalar_types_convert_arrays(n):
    return np.float32(ramp(n)).dtype, np.uint8(ramp(n, n)).sum(), np.float64(np.array(2))
