"""The differences from NumPy that generated programs have found, each as a small test."""

import itertools

import numpy
import pytest

import clarray
from clarray._array.copies import copy_on_host
from clarray._array.gateway import call_numpy
from clarray._meta.signals import HostData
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


@pytest.mark.parametrize(
    "work",
    [
        lambda np, a, mask: a.sum(2, where=mask),
        lambda np, a, mask: a.mean(2, where=mask),
        lambda np, a, mask: a.sum(2, "f4"),
        lambda np, a, mask: np.nansum(a, 2),
        lambda np, a, mask: np.round(a, 1),
    ],
)
def test_order_of_results_for_broadcast_and_permuted_operands(work):
    def orders(np, *cubes):
        views = [
            [
                np.broadcast_to(cube.transpose(order)[part], cube.shape)
                for order in itertools.permutations(range(3))
                for part in (slice(None), slice(1))
            ]
            for cube in cubes
        ]
        return [work(np, a, mask).strides for a, mask in itertools.product(*views)]

    check(orders, sample((3, 3, 3), "f4"), numpy.ones((3, 3, 3), bool))


def test_a_fallback_sees_the_overlap_that_numpy_would():
    """Here NumPy reads an element that it has just written, which the device never does."""

    def body(np, a):
        views = a.T[4, 6:18], a[13, :12]
        if np is numpy:
            numpy.copyto(*views)
        else:
            call_numpy("copyto", numpy.copyto, views, {}, HostData)
        return a

    check(body, numpy.asfortranarray(numpy.arange(247).reshape(19, 13)))


@pytest.mark.parametrize(
    "work", [lambda np, a: np.pad(a, 1, "edge"), lambda np, a: a.flatten("A")], ids=["pad", "A"]
)
def test_a_copy_of_a_view_with_gaps_is_not_taken_for_a_fortran_array(work):
    host = numpy.arange(25, dtype="f4").reshape(5, 5)
    array, expected = clarray.array(host), work(numpy, host.T[1:, :4])
    loan = numpy.asarray(array)
    downloaded = copy_on_host(clarray.array(host).T[1:, :4])
    for got in (work(clarray, array.T[1:, :4]), work(numpy, downloaded._host)):
        assert got.strides == expected.strides and got.tolist() == expected.tolist()
    del loan
