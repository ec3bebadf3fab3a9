import numpy
import pytest

import clarray
from tests.support import assert_same, check, sample


@pytest.mark.parametrize("dtype", ["f4", "f8", "c16"])
def test_results_are_complex_even_if_all_values_are_real(fallback_allowed, dtype):
    a = numpy.triu(sample((2, 3, 3))).astype(dtype)
    expected = [x.astype(numpy.promote_types(dtype, "c8")) for x in numpy.linalg.eig(a)]
    result = clarray.linalg.eig(a)
    assert_same([result.eigenvalues, result.eigenvectors], expected)
    assert_same(clarray.linalg.eigvals(a), expected[0])


def test_roots_stay_real_where_numpys_do(fallback_allowed):
    for p in ([1, -3, 2, 0], [1, 0, 1], [1, -3, 2 + 0j]):
        check(lambda np, p: np.roots(p), numpy.array(p), ulps=4)


@pytest.mark.parametrize("name", ["eig", "eigvals"])
def test_a_call_is_a_fallback(name):
    with pytest.raises(NotImplementedError, match="no device path"):
        getattr(clarray.linalg, name)(clarray.eye(2))
