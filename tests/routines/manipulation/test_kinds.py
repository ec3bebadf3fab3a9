import numpy
import pytest

from tests.abilities import with_float64
from tests.support import check, check_raises


def converted(dtype):
    return lambda np, a: a.astype(dtype, casting="same_value")


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([2.0, -3], "i1"), ([numpy.nan, 0.5], "f4"), ([2**62], "f8"), ([1 + 0j], "f8"), (1, "u8")],
)
def test_a_cast_that_keeps_the_values(values, dtype):
    check(converted(dtype), numpy.array(values))


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        *[(2.5, "i8"), (numpy.nan, "i8"), (2.0**63, "i8"), with_float64(0.1, "f4"), (1j, "f8")],
        *[(-1, "u8"), (128, "i1"), (2**53 + 1, "f8")],
    ],
)
@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_a_cast_that_changes_one(value, dtype):
    check_raises(converted(dtype), numpy.array([1, value]))
