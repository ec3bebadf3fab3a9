"""`matrix_power` and `multi_dot`."""

import pytest

import clarray
from clarray._routines.linalg.chains import _cheapest_cuts
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("dtype", ["f8", "i8"])
@pytest.mark.parametrize("exponent", [0, 1, 2, 5, 12, -1, -3])
def test_matrix_power(exponent, dtype):
    check(lambda np, a: np.linalg.matrix_power(a, exponent), sample((2, 3, 3), dtype), ulps=200)


def test_the_zeroth_power_is_a_new_array_in_the_order_of_its_base():
    for base in clarray.ones((3, 3)).T, clarray.ones((2, 3, 3)), clarray.ones((1, 1)):
        identity = clarray.linalg.matrix_power(base, 0)
        assert identity.strides == base.strides and identity.flags.writeable


def test_multi_dot():
    def body(np, a, b):
        chains = [a, b], [a, b, a], [b[0], a, b, a], [a, b, a[:, 0]], [a[0], b, a, b, b[0]]
        out = np.empty((3, 5), a.dtype)
        return (
            [np.linalg.multi_dot(x) for x in chains],
            np.linalg.multi_dot([a, b, a], out=out),
            out,
        )

    check(body, sample((3, 5)), sample((5, 3), seed=1), ulps=50)


def test_a_chain_that_ends_in_a_vector_is_taken_from_the_right():
    assert _cheapest_cuts([50, 50, 50, 1])[0, 3] == 1
    assert _cheapest_cuts([1, 50, 50, 50])[0, 3] == 2


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.linalg.matrix_power(a, 1.5),
        lambda np, a: np.linalg.matrix_power(a[1:], 2),
        lambda np, a: np.linalg.matrix_power(0 * a, -1),
        lambda np, a: np.linalg.multi_dot([a]),
        lambda np, a: np.linalg.multi_dot([a, a[0], a]),
        lambda np, a: np.linalg.multi_dot([a, a[1:], a]),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 3)))
