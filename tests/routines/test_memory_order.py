"""Functions whose steps on the device are not NumPy's, on every order of three axes."""

import itertools

import pytest

from tests.support import check, sample

AXES = [0, 1, 2, (0, 1), (2, 0)]
SUMS = ["ijk,ijl->lk", "ijk,ljk->jli", "ijk,ijk->ki", "ijk,ilk->lji", "ijk,ljm->ikml"]
WEIGHTED = {"method": "inverted_cdf", "q": [0.2, 0.7]}
BODIES = {
    "median": lambda np, a: [f(a, k) for f in (np.median, np.nanmedian) for k in AXES],
    "quantile": lambda np, a: [
        f(a, [0.2, 0.7], k) for f in (np.quantile, np.nanquantile) for k in AXES
    ],
    "weights": lambda np, a: [
        np.nanquantile(a, axis=k, weights=abs(a), **WEIGHTED) for k in (0, 2)
    ],
    "reduceat": lambda np, a: [np.add.reduceat(a, [0, 2, 1], k) for k in range(3)],
    "delete": lambda np, a: [np.delete(a, x, 1) for x in ([0, 2], [1], slice(None, None, 2))],
    "logspace": lambda np, a: [np.logspace(0, 1, 3, base=abs(a[0]), axis=k) for k in range(3)],
    "block": lambda np, a: [np.block(x) for x in (a, [a, a], [[a], [a]], [[[a, a]], [[a, a]]])],
    "einsum": lambda np, a: [np.einsum(text, a, a) for text in SUMS],
}


@pytest.mark.parametrize("name", BODIES)
def test_the_result_has_numpys_strides(name):
    for order in itertools.permutations(range(3)):
        check(BODIES[name], sample((3, 4, 5)).transpose(order), ulps=99)


def test_long_rows_and_large_blocks_follow_other_rules():
    a = sample((600, 3, 2)).T
    check(lambda np, a: (np.median(a, 2), np.nanmedian(a, 2)), a)
    check(lambda np, a: np.block([[[a]], [[a]]]), sample((300, 300)).T)
