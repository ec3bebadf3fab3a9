"""Launches that are planned once and run on many arrays."""

import numpy

import clarray
from clarray._algorithms.gemm import script_product
from clarray._engine.script import scripted
from tests.support import assert_same, sample, to_device


def counted_product():
    plans = []

    @scripted
    def product(script, c, a, b, *, alpha):
        plans.append(alpha)
        script_product(script, c, a, b, alpha, 1)

    return product, plans


def test_a_plan_serves_other_arrays_but_not_other_offsets_or_options():
    product, plans = counted_product()
    for seed, start, alpha in [(0, 0, 2), (1, 0, 2), (2, 1, 2), (3, 1, -1)]:
        a, c = sample((3, 5, 5), seed=seed), sample((2, 5, 5), seed=seed + 9)
        operand, result = to_device(a)[start : start + 2], to_device(c)
        product(result, operand, operand, alpha=alpha)
        assert_same(result, c + alpha * a[start : start + 2] @ a[start : start + 2], ulps=20)
    assert plans == [2, 2, -1]


def test_pending_operands_and_pending_readers_get_their_own_values():
    product, _ = counted_product()
    host = sample((1, 5, 5))
    for _ in range(2):
        c = to_device(host)
        before = c * 2
        product(c, c + 1, c - 1, alpha=1)
        assert_same((before, c), (host * 2, host + (host + 1) @ (host - 1)), ulps=20)


def test_scratch_takes_the_largest_size_that_is_asked_for():
    @scripted
    def cube(script, c, a):
        script.scratch("square", a.dtype, (1, 1, 1))
        square = script.scratch("square", a.dtype, a.shape)
        script_product(script, square, a, a)
        script_product(script, c, square, a)
        script.scratch("square", a.dtype, (1, 1, 1))

    host = sample((3001, 5, 5))
    result = clarray.empty(host.shape)
    cube(result, to_device(host))
    assert_same(result, numpy.linalg.matrix_power(host, 3), ulps=50)
