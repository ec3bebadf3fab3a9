"""The differences from NumPy that generated programs have found, each as a small test."""

import pytest

from tests.support import check, sample


@pytest.mark.parametrize(
    "pieces",
    [
        lambda np, a: [a[:, :1, 0], np.broadcast_to(a[:, :1, 0], (4, 3))],
        lambda np, a: [np.broadcast_to(a[0, :, 0], (4, 5))] * 2,
        lambda np, a: [a[:, :1].copy("F"), np.broadcast_to(a[0, 0], (4, 2, 6))],
        lambda np, a: [a.transpose(2, 0, 1)[:, :, :1], a.transpose(2, 0, 1)[:, :1, :1]],
    ],
)
def test_order_of_a_concatenation_with_broadcast_pieces(pieces):
    check(lambda np, a: np.concatenate(pieces(np, a), 1).strides, sample((4, 5, 6)))


def test_order_of_nan_to_num_of_a_broadcast_array():
    check(lambda np, a: np.nan_to_num(np.broadcast_to(a, (3, 5))).strides, sample(5))
