import numpy
import pytest

import clarray
from tests.support import DTYPES, check, check_raises, held, sample, to_device


def hard_values(shape, dtype):
    """Random bits with many ties, both zeros, infinities and NaNs of either sign."""
    rng, dtype = numpy.random.default_rng(1), numpy.dtype(dtype)
    if dtype.kind == "b":
        return sample(shape, dtype)
    part = numpy.zeros(0, dtype).real.dtype
    pool = rng.integers(0, 256, 3000 * part.itemsize, "u1").view(part)
    if part.kind == "f":
        pool[:900] = numpy.resize([0.0, -0.0, numpy.nan, -numpy.nan, numpy.inf, -numpy.inf], 900)
    else:
        pool[:300] = numpy.resize(
            numpy.array([numpy.iinfo(part).min, numpy.iinfo(part).max], part), 300
        )
    parts = rng.choice(pool, numpy.prod(shape) * dtype.itemsize // part.itemsize)
    return parts.view(dtype).reshape(shape).copy()


def assert_sorts(host, axis=-1):
    array = to_device(host)
    order = numpy.argsort(host, axis, stable=True)
    numpy.testing.assert_array_equal(numpy.asarray(clarray.argsort(array, axis)), order)
    expected = numpy.take_along_axis(host, order, axis)
    assert numpy.asarray(clarray.sort(array, axis)).tobytes() == expected.tobytes()


@pytest.mark.parametrize("dtype", DTYPES)
def test_sorts_are_stable_and_keep_every_bit(dtype):
    for shape in [(7, 11), (3, 700), (2, 9001)]:
        assert_sorts(hard_values(shape, dtype))


@pytest.mark.parametrize("dtype", ["f4", "i4"])
def test_awkward_lengths_across_many_groups(schedules, dtype):
    shapes = [(5001, 2), (3001, 3), (700, 16), (700, 17), (99, 49), (99, 97), (9, 2049), (3, 4096)]
    for shape in [*shapes, (3, 4097), (30, 8200), (300_001,)]:
        assert_sorts(hard_values(shape, dtype))


def test_long_rows_of_eight_byte_elements(schedules):
    check(lambda np, a: np.sort(a), hard_values((2, 150_001), "f8"))


def test_digits_that_all_elements_share():
    for values in [numpy.zeros(5000, "i8"), sample(5000, "u8"), sample(5000, "u8") << 24]:
        assert_sorts(values)


def test_any_axis_of_any_layout(schedules):
    base = hard_values((6, 50, 7), "f4")
    for host in [base, numpy.asfortranarray(base), base[::-2, 3:, ::3], base[2:]]:
        for axis in (0, 1, -1):
            assert_sorts(host, axis)
            for name in ("sort", "argsort"):
                got = getattr(clarray, name)(to_device(host), axis)
                assert got.strides == getattr(numpy, name)(host, axis).strides
        check(lambda np, a: (np.sort(a, None), a.argsort(None, "stable")), host)


@pytest.mark.parametrize("dtype", ["u4", "i4", "f4"])
def test_descending_is_stable_with_nan_last(schedules, dtype):
    for length in (40, 5000):
        host = hard_values(length, dtype)
        order = numpy.argsort(-host if host.dtype.kind == "f" else ~host, stable=True)
        array = to_device(host)
        assert clarray.argsort(array, descending=True).tolist() == order.tolist()
        assert (
            numpy.asarray(clarray.sort(array, descending=True)).tobytes() == host[order].tobytes()
        )


def test_descending_complex_values_keep_nan_last():
    nan = numpy.nan
    expected = numpy.array([2 + 1j, 2, 1 + 5j, complex(3, nan), complex(1, nan), complex(nan, 1)])
    expected = expected.astype(held(complex))
    got = clarray.sort(expected[[4, 2, 5, 1, 3, 0]], descending=True)
    assert numpy.asarray(got).tobytes() == expected.tobytes()


@pytest.mark.parametrize("shape", [(0,), (1,), (0, 3), (3, 0), (3, 1)])
def test_nothing_to_sort(shape):
    check(lambda np, a: (np.sort(a), np.argsort(a), np.lexsort([a, a])), sample(shape))


def test_sorting_in_place_writes_through_views_and_spares_pending_readers():
    def body(np, a):
        before = a * 2
        a[1:, ::2].sort(axis=0)
        middle = a.copy()
        a.sort()
        return before, middle, a

    check(body, sample((5, 8)))


def test_lexsort_and_sort_complex():
    keys = sample((3, 4, 300), "i4") % 3
    check(lambda np, k: (np.lexsort(k), np.lexsort(k, 0), np.lexsort(k[:, 0, 0])), keys)
    check(lambda np, a, b: np.lexsort((a, b)), hard_values(300, "c8"), keys[0, 0])
    for dtype in ("i2", "f4", "c8"):
        check(lambda np, a: np.sort_complex(a), sample(9, dtype))


def test_partitions():
    def body(np, a):
        kth = np.asarray([2, -3])
        b = a.copy()
        b.partition(4, axis=0)
        position = np.argpartition(a, 5, None)[5]
        return np.partition(a, kth)[:, 2], np.partition(a, kth)[:, -3], b[4], position

    check(body, sample((9, 30)))


@pytest.mark.parametrize("dtype", DTYPES)
def test_searchsorted(dtype):
    values = hard_values(1500, dtype)
    for length in (0, 1, 2, 777):
        check(
            lambda np, a, v: (np.searchsorted(a, v), a.searchsorted(v, "right")),
            numpy.sort(values[:length]),
            values.reshape(30, 50).T,
        )


def test_searchsorted_promotes_and_takes_a_sorter():
    a = sample(50, "i1")
    check(lambda np, a: [np.searchsorted(np.sort(a), v) for v in (2.5, 1000, [-7, 3], [])], a)
    check(lambda np, a, s: np.searchsorted(a, a, sorter=s), a, numpy.argsort(a).astype("i4"))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.sort(a, 2),
        lambda np, a: np.sort(a[0, 0, ...]),
        lambda np, a: np.sort(a, kind="bubble"),
        lambda np, a: np.sort(a, kind="stable", stable=True),
        lambda np, a: np.argsort(a, order="x"),
        lambda np, a: a.sort(None),
        lambda np, a: np.broadcast_to(a, (2, 3, 4)).sort(),
        lambda np, a: np.partition(a, 4),
        lambda np, a: np.partition(a, 1.0),
        lambda np, a: np.partition(a, [True]),
        lambda np, a: np.argpartition(a, [[1]]),
        lambda np, a: np.argpartition(a, 1, kind="quick"),
        lambda np, a: np.lexsort([]),
        lambda np, a: np.lexsort([a, a[0]]),
        lambda np, a: np.searchsorted(a, 1),
        lambda np, a: np.searchsorted(a[0], 1, "middle"),
        lambda np, a: np.searchsorted(a[0], 1, sorter=[0, 1]),
        lambda np, a: np.searchsorted(a[0], 1, sorter=[4, 4, 4, 4]),
        lambda np, a: np.searchsorted(a[0], 1, sorter=a[0]),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4)))
