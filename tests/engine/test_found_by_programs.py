"""The differences from NumPy that generated programs have found, each as a small test."""

import numpy
import pytest

from tests.abilities import fails_on_llvmpipe
from tests.support import check, sample, to_device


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


def test_complex_scalars_with_a_nan_are_ordered_as_in_arrays():
    """NumPy's own scalars say True here, and its ufunc False."""
    host = numpy.array([1 + 1j, complex(2, numpy.nan)], "c8")
    a = to_device(host)
    assert not a[0] < a[1]
    check(lambda np, a: np.less(a[0], a[1]), host)


def test_the_zero_part_of_a_real_factor_counts_in_a_complex_product(fused, request):
    fails_on_llvmpipe(request, "Mesa 22 takes any product with a constant zero to be zero")

    def products(np, real, number):
        product = real * number
        return product.real, product.imag, np.signbit(product[0].imag)

    check(products, numpy.array([0.0, 1.0]), numpy.array([3 - 3j, complex(numpy.inf, 1)]))


def test_order_of_a_tiny_reduction_over_a_broadcast_axis():
    def body(np, a):
        return np.broadcast_to((a + a).T[:, :3], (14, 900, 3)).any(axis=2).strides

    check(body, sample((5, 900), "i4"))
