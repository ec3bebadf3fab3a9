import pytest

from tests.support import check, check_raises, sample


def test_ptp():
    check(lambda np, a: (np.ptp(a), np.ptp(a, 0, keepdims=True)), sample((4, 5)))


@pytest.mark.parametrize(
    ("axis", "shape"), [(None, None), (1, None), (None, (2, 3, 4)), (-1, 4), ((2, 0), (4, 2))]
)
def test_average(axis, shape):
    weights = None if shape is None else abs(sample(shape, "i8")) + 1
    a = sample((2, 3, 4))
    check(lambda np, a, w: np.average(a, axis, w, returned=True), a, weights, ulps=8)
    check(lambda np, a, w: np.average(a, axis, w, keepdims=True), a, weights, ulps=8)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rowvar": False},
        {"bias": True},
        {"fweights": [1, 2, 1, 3, 1], "ddof": 2},
        {"aweights": [0.1, 2, 1, 3, 1]},
        {"aweights": [0.1, 2, 1, 3, 1], "fweights": [1, 2, 1, 3, 1]},
    ],
)
def test_cov(options):
    check(
        lambda np, a: (np.cov(a, **options), np.cov(a[0], a[1], **options)), sample((3, 5)), ulps=16
    )


def test_corrcoef():
    check(
        lambda np, a: (np.corrcoef(a), np.corrcoef(a[0]), np.corrcoef(a[0], -a[0])),
        sample((3, 9)),
        ulps=16,
    )
    check(lambda np, a: np.corrcoef(a, rowvar=False), sample((9, 3), "c16"), ulps=16)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.average(a, weights=[1, 2, 3]),
        lambda np, a: np.average(a, 0, [1, 2, 3]),
        lambda np, a: np.average(a, 0, [1, -1]),
        lambda np, a: np.cov(a[None]),
        lambda np, a: np.cov(a, dtype=int),
        lambda np, a: np.cov(a, ddof=0.5),
        lambda np, a: np.cov(a, fweights=[1, 1, 0.5]),
        lambda np, a: np.cov(a, aweights=[1, 1]),
        lambda np, a: np.cov(a, aweights=[1, 1, -1]),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
