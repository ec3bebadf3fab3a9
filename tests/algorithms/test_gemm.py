"""The kernels of the matrix product, on each path and with each family of schedules."""

import numpy
import pytest

import clarray
from clarray._algorithms.gemm import gemm_into
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, sample, to_device

# rows, terms, columns
SHAPES = {
    "tiny": (3, 5, 2),
    "matrix by vector": (301, 1031, 1),
    "vector by matrix": (1, 1031, 301),
    "one long sum": (1, 70001, 1),
    "thin, in parts": (3, 20011, 2),
    "tall": (5003, 3, 4),
    "tiles in parts": (17, 3001, 19),
    "small tiles": (37, 131, 45),
    "medium tiles": (121, 37, 117),
    "large tiles": (251, 131, 123),
}


def layouts(host):
    spaced = numpy.repeat(host, 2, axis=-1)[..., ::2]
    return host, host.mT.copy().mT, spaced, host[..., ::-1, ::-1].copy()[..., ::-1, ::-1]


@pytest.fixture
def two_units(monkeypatch):
    """Makes the choice of tiles the same on every device."""
    monkeypatch.setattr(backend_of(), "compute_units", 2)


@pytest.mark.parametrize(
    ("path", "dtype"),
    [
        *((path, "f8") for path in SHAPES),
        *((path, "f4") for path in ("matrix by vector", "one long sum", "large tiles")),
        *(
            (path, dtype)
            for path in ("thin, in parts", "tiles in parts")
            for dtype in ("c16", "i8")
        ),
    ],
)
def test_every_path_in_every_layout(schedules, two_units, path, dtype):
    rows, terms, columns = SHAPES[path]
    a, b = sample((rows, terms), dtype), sample((terms, columns), dtype, seed=1)
    wide = numpy.result_type(dtype, "i8")
    expected = (a.astype(wide) @ b.astype(wide)).astype(dtype)
    for left, right in zip(layouts(a), layouts(b)[::-1], strict=True):
        assert_same(to_device(left) @ to_device(right), expected, ulps=100)
        assert_same(to_device(right).T @ to_device(left).T, expected.T, ulps=100)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_update_of_a_view_touches_nothing_else(schedules, two_units, shape):
    rows, terms, columns = shape
    a, b = sample((rows, terms)), sample((terms, columns), seed=1)
    for order in "CF":
        whole = numpy.asarray(sample((rows + 3, columns + 5), seed=2), order=order)
        device = to_device(whole)
        gemm_into(device[1:-2, 2:-3], to_device(a), to_device(b), -2, 0.5)
        whole[1:-2, 2:-3] = -2 * a @ b + 0.5 * whole[1:-2, 2:-3]
        assert_same(device, whole, ulps=100)


def test_target_is_not_read_without_beta(schedules):
    for side in (5, 70):
        a, c = sample((side, side)), to_device(numpy.full((side, side), numpy.nan))
        gemm_into(c, to_device(a), to_device(a))
        assert_same(c, a @ a, ulps=20)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((1001, 3, 3), (1001, 3, 3)),
        ((7, 33, 35), (7, 35, 31)),
        ((7, 33, 35), (35, 31)),
        ((33, 35), (7, 35, 31)),
        ((9, 1, 35), (35, 31)),
        ((3, 1, 20, 900), (4, 900, 13)),
        ((2, 1, 3, 1, 4, 5), (3, 1, 2, 5, 2)),
    ],
)
def test_stacks(schedules, first, second):
    check(lambda np, a, b: a @ b, sample(first), sample(second, seed=1), ulps=50)


def test_special_values_stay_in_their_rows(schedules):
    a, b = sample((70, 67)), sample((67, 69), seed=1)
    a[-1, -1], a[3, 0], b[-1, -1] = numpy.inf, numpy.nan, -numpy.inf
    check(lambda np, a, b: a @ b, a, b, ulps=50)


def test_transposed_operands_are_not_copied():
    a = to_device(sample((70, 70)))
    with clarray.profile() as counted:
        clarray.synchronize(a.T @ a[::-1].T)
    assert counted.launches == 1
