import pytest

from tests.support import check, check_raises, sample


@pytest.mark.parametrize("cuts", [1, 3, 9, [], [2, 4], [4, 2, -1, 30]])
def test_array_split(cuts):
    check(lambda np, a: (np.array_split(a, cuts), np.array_split(a, cuts, -1)), sample((7, 4)))


def test_splits_are_views():
    def body(np, a):
        parts = np.split(a, np.array([1])), np.hsplit(a, 2), np.vsplit(a, 2), np.dsplit(a, 3)
        a[0] = 0
        return parts, np.hsplit(a[1, 1], 2)

    check(body, sample((2, 4, 6)))


def test_block():
    check(lambda np, a: np.block([[a, a[:, :1]], [7, np.arange(3)]]), sample((2, 3)))
    check(lambda np, a: (np.block(a), np.block([a, a]), np.block([[[a]], [[a]]])), sample((2, 3)).T)
    check(lambda np: (np.block(1), np.block([1, 2.5])))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.split(a, 2, 1),
        lambda np, a: np.array_split(a, 0),
        lambda np, a: np.dsplit(a, 1),
        lambda np, a: np.block([a, [a]]),
        lambda np, a: np.block([[a], []]),
        lambda np, a: np.block([]),
        lambda np, a: np.block([(a, a)]),
        lambda np, a: np.block([a, a.T]),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))


def test_bmat_finds_the_callers_names():
    check(lambda np, a: np.bmat("a, a; a, a").tolist(), sample((2, 3)))
