import numpy
import pytest

from tests.support import check, check_raises

REAL = numpy.array([-2.5, -0.0, 1.5, numpy.inf, -numpy.inf, numpy.nan])
COMPLEX = numpy.array([1, -1j, complex(numpy.inf, numpy.nan), complex(-1, -0.0), 2 + 1e-15j])


@pytest.mark.parametrize(
    "name", ["isposinf", "isneginf", "fix", "isreal", "iscomplex", "nan_to_num"]
)
def test_real_values(name):
    for a in (REAL, numpy.arange(3)):
        check(lambda np, a: (getattr(np, name)(a), getattr(np, name)(a[2])), a)


@pytest.mark.parametrize("name", ["isreal", "iscomplex", "nan_to_num", "real_if_close"])
def test_complex_values(name):
    check(lambda np, a: (getattr(np, name)(a), getattr(np, name)(a[3:])), COMPLEX)


def test_angle():
    check(lambda np, z, x: (np.angle(z), np.angle(z, deg=True), np.angle(x)), COMPLEX, REAL, ulps=4)


def test_nan_to_num_in_place_and_with_replacements():
    def body(np, a):
        view = a[::-1]
        assert np.nan_to_num(view, copy=False, nan=np.arange(6), posinf=7) is view
        return a

    check(body, REAL)


def test_errors():
    check_raises(lambda np, z: np.isposinf(z), COMPLEX)
    check_raises(lambda np, x: np.nan_to_num(x, nan=1j), REAL)


@pytest.mark.needs("float64")
def test_min_scalar_type_reads_only_a_single_value():
    check(lambda np: [np.min_scalar_type(x) for x in (np.array(300), np.arange(3), np.ones(1), -1)])


def test_a_nested_dtype_is_not_taken_for_a_list_of_arrays():
    check(lambda np: np.can_cast([("outer", [("inner", "i4")])], "i4"))
