import numpy
import pytest

import clarray
from tests.support import check


@pytest.mark.parametrize("name", ["sqrt", "log", "arcsin"])
@pytest.mark.parametrize("values", [[0.25, 1], [0.25, -4]])
def test_results_turn_complex_only_if_they_must(name, values):
    check(lambda np, a: getattr(np.emath, name)(a), numpy.array(values), ulps=4)


def test_functions_of_two_arguments():
    check(
        lambda np: (
            np.emath.power([-2, 4], -2),
            np.emath.power([2, 4], 2),
            np.emath.logn(2, [-4, 8]),
        ),
        ulps=8,
    )


def test_numpy_dispatches_to_them():
    assert clarray.emath is clarray.lib.scimath
    assert type(numpy.emath.sqrt(clarray.ones(2))) is clarray.ndarray
    assert clarray.emath.sqrt(-1) == 1j
