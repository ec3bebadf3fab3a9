"""Sparse matrices of four million rows, dense ones, and special functions."""

import functools

import numpy
import scipy.sparse


@functools.cache
def poisson(k):
    side = 2000 // k
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, "csr")


@functools.cache
def power_law(k):
    """Most rows have one or two entries, and the longest a quarter of a million."""
    rng, rows = numpy.random.default_rng(0), 4_000_000 // k**2
    pointers = numpy.append(0, rng.zipf(2.0, rows).clip(max=rows // 16).cumsum()).astype("i4")
    indices = rng.integers(rows, size=pointers[-1], dtype="i4")
    matrix = scipy.sparse.csr_array((rng.random(len(indices)), indices, pointers), (rows, rows))
    matrix.sum_duplicates()
    return matrix


def resident(np, sp, matrix):
    return (sp.sparse.csr_matrix if np.__name__ == "cupy" else sp.sparse.csr_array)(matrix)


def product(make, *columns):
    def build(np, sp, rand, k):
        matrix = resident(np, sp, make(k))
        x = rand(matrix.shape[1], *columns)
        return lambda: matrix @ x

    return build


def solver(name, **options):
    def build(np, sp, rand, k):
        matrix = resident(np, sp, poisson(k))
        b = rand(matrix.shape[0])
        return lambda: getattr(sp.sparse.linalg, name)(matrix, b, **options)[0]

    return build


def dominant(np, rand, n):
    return rand(n, n) + n * np.eye(n)


def lu_factor(np, sp, rand, k):
    a = dominant(np, rand, 4096 // k)[::-1].copy()
    return lambda: sp.linalg.lu_factor(a)[0]


def solve_triangular(np, sp, rand, k):
    a, b = dominant(np, rand, 4096 // k), rand(4096 // k, 1024 // k)
    return lambda: sp.linalg.solve_triangular(a, b, check_finite=False)


def expm(np, sp, rand, k):
    a = rand(2048 // k, 2048 // k) - 0.5
    return lambda: sp.linalg.expm(a)


def bessel(np, sp, rand, k):
    r = rand(4096 // k, 4096 // k)
    return lambda: (2 * sp.special.j1(30 * r) / (30 * r)) ** 2


def gammainc(np, sp, rand, k):
    a, x = rand(2**24 // k**2) * 20, rand(2**24 // k**2) * 30
    return lambda: sp.special.gammainc(a, x)


CASES = {
    "csr_poisson": product(poisson),
    "csr_power_law": product(power_law),
    "csr_16_columns": product(poisson, 16),
    "cg": solver("cg", maxiter=100),
    "gmres": solver("gmres", restart=20, maxiter=1),
    **{x.__name__: x for x in (lu_factor, solve_triangular, expm, bessel, gammainc)},
}
