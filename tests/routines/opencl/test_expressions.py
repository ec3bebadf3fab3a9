"""Ufuncs from OpenCL C expressions."""

import pickle

import numpy
import pytest

import clarray
from clarray.opencl import elementwise
from tests.support import assert_same, held, sample, to_device

distance = elementwise("x, y", "fabs(x - y) * (T)2")


def test_broadcasts_and_fuses(fused, schedules):
    a, b = sample((301, 1), "f4"), sample((67, 301), "f4", 1).T
    x, y = to_device(a), to_device(b)
    distance(x, y)
    with clarray.profile() as counts:
        clarray.synchronize(result := distance(x * 3, y) + distance(y, 0.5))
    assert counts.launches == 1
    assert_same(result, abs(a * 3 - b) * 2 + abs(b - 0.5) * 2)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_rare_builtin_fuses_with_functions_of_vectors(dtype, fused):
    """PoCL 3.0 takes its standard header for such a program."""
    above = elementwise("x, edge", "step(edge, x)")
    a = sample(999, dtype)
    x = to_device(a)
    result = above(clarray.tanh(x), 0) * clarray.sqrt(abs(x)) + clarray.sin(x * 0)
    assert_same(result.astype(x.dtype), ((a >= 0) * numpy.sqrt(abs(a))).astype(x.dtype), ulps=2)


def test_clamp_takes_nan_to_its_lower_bound_as_opencl_asks():
    clamped = elementwise("x", "clamp(x, (T)1, (T)3)")
    assert clamped(clarray.array([numpy.nan, 4, -1, 2], "f4")).tolist() == [1, 3, 1, 2]


def test_is_a_ufunc():
    a = sample((3, 4))
    x = to_device(a)
    assert (distance.nin, distance.types) == (2, ["ff->f", "dd->d"])
    assert distance(x.astype("i2"), 1).dtype == "f4"
    assert distance(x.astype("i4"), 1).dtype == held("f8")
    assert distance(1, 4.5) == 7 and distance(x, x, dtype="f4").dtype == "f4"
    assert_same(distance.outer(x[0], x[1]), abs(a[0, :, None] - a[1]) * 2)
    assert_same(distance.reduce(x), abs(abs(a[0] - a[1]) * 2 - a[2]) * 2)
    assert_same(pickle.loads(pickle.dumps(distance))(x, [1]), abs(a - 1) * 2)
    assert distance(x, 1, out=x, where=x > 0) is x
    assert_same(x, numpy.where(a > 0, abs(a - 1) * 2, a))
    for other in (x * 1j, ["a"], numpy.ma.array(a)):
        with pytest.raises(TypeError):
            distance(x, other)


def test_many_operands_of_mixed_types():
    inside = elementwise(
        "z, scale, low, high, use",
        """use && length(z) * scale >= low
               && length(z) * scale < high ? 256 : 0  // any number but 0 is true""",
        "Feii?->?",
    )
    z, use = sample(99, "c8"), sample(99, bool)
    expected = use & (abs(z) / 2 >= 1) & (abs(z) / 2 < 2)
    assert_same(inside(to_device(z), 0.5, 1, 2, use), expected)


@pytest.mark.parametrize(
    "call", [lambda f, x: f(x, x), lambda f, x: f(x, 1, out=x), lambda f, x: f.reduce(x)]
)
def test_an_error_comes_from_the_call_and_shows_the_line(call):
    x = clarray.asarray([1.0, 2.0])
    with pytest.raises(RuntimeError, match=r":2:7:.*'zed'.*\n    \+ zed \* y;\n      \^"):
        call(elementwise("x, y", "x\n    + zed * y"), x)
    assert x.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("parameters", "types"),
    [
        ("", None),
        ("x y", None),
        ("x, x", None),
        ("T", None),
        ("x", "ff->f"),
        ("x", "O->O"),
        ("x", []),
    ],
)
def test_bad_definitions(parameters, types):
    with pytest.raises(ValueError):
        elementwise(parameters, "1", types)
