import numpy
import pytest

import clarray
from tests.support import check

SPECIAL = numpy.array([0, 1e-9, 1, 1 + 1e-6, 1.1, numpy.inf, -numpy.inf, numpy.nan])


@pytest.mark.parametrize("options", [{}, {"equal_nan": True}, {"rtol": 0.2, "atol": [0] * 8}])
def test_isclose(options):
    check(lambda np, a: np.isclose(a[:, None], a, **options), SPECIAL)
    check(lambda np, a: (np.isclose(a, 1, **options), np.allclose(a, a, **options)), SPECIAL)


def test_integers_do_not_wrap():
    check(
        lambda np, a: (np.isclose(a, a[::-1], atol=2), np.allclose(a, a)), numpy.int8([-128, 127])
    )


def test_single_values(host_scalars):
    assert clarray.isclose(1, 1.0) is numpy.True_
    assert clarray.isclose(clarray.asarray(1.0), 2) is numpy.False_


def test_an_invalid_tolerance_warns():
    with pytest.warns(RuntimeWarning, match="not valid"):
        clarray.isclose(clarray.ones(2), 1, atol=numpy.nan)


@pytest.mark.parametrize("other", [[1, 2], [[1, 2]], [1, 3], [1, 2, 3], 1, [[1], [1, 2]], None])
def test_equality(other):
    check(lambda np, a: (np.array_equal(a, other), np.array_equiv(a, other)), numpy.array([1, 2]))


def test_equal_nan():
    check(lambda np, a: (np.array_equal(a, a), np.array_equal(a, a + 0, equal_nan=True)), SPECIAL)
