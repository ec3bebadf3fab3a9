"""Basic indexing and the attributes of views."""

import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample, to_device

S = numpy.s_
KEYS = [
    *[0, -1, S[1, 2], S[1, 2, 3], S[1, 2, 3, ...], (), ..., None, S[::-1], S[1:, ::2, -1]],
    *[S[..., None, 1], S[5:], S[:, 3:1], S[:, 9::-2], numpy.int8(1), S[None, 0, ..., None]],
]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_basic_indexing(key):
    def body(np, a):
        view = a[key]
        before = view.copy()
        a[key] = view * 2 + 1
        a[key] += 1
        return before, view, a, view.strides, view.flags.c_contiguous, view.base is not None

    check(body, sample((3, 4, 5)))


@pytest.mark.parametrize("key", [3, -4, S[0, 0, 0], S[..., ...], S[::0], S[0.5:]], ids=str)
def test_bad_keys(key):
    check_raises(lambda np, a: a[key], sample((3, 4)))
    check_raises(lambda np, a: a.__setitem__(key, 0), sample((3, 4)))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (0, [1, 2]),
        (S[0, 0], [1]),
        (S[0, 0], numpy.ones(2)),
        (S[0, 0], 300),
        (S[:], 300),
        (S[0, 0], float("nan")),
        (0, 1j),
        (0, "text"),
        (0, numpy.ones((2, 4))),
    ],
    ids=str,
)
def test_bad_values_change_nothing(key, value):
    host = sample((3, 4), "i1")
    check_raises(lambda np, a: a.__setitem__(key, value), host)
    array = to_device(host)
    with pytest.raises((ValueError, TypeError, OverflowError)):
        array[key] = value
    assert array.tolist() == host.tolist()


def test_assignment_drops_leading_ones_and_warns_of_complex():
    array = clarray.zeros(3)
    array[:] = clarray.ones((1, 1, 3))
    with pytest.warns(numpy.exceptions.ComplexWarning):
        array[1:] = clarray.asarray([2 + 1j, 3j])
    assert array.tolist() == [1, 2, 0]


def test_flags():
    array = clarray.zeros((2, 3))
    assert repr(array.T.flags) == repr(numpy.zeros((2, 3)).T.flags)
    array.flags.writeable = False
    for write in (lambda: array.fill(1), lambda: array[0].__iadd__(1)):
        with pytest.raises(ValueError, match="read-only"):
            write()
    with pytest.raises(ValueError):
        array[0].flags.writeable = True


def test_shape_assignment():
    array = clarray.arange(6)
    array.shape = (2, -1)
    assert array.tolist() == [[0, 1, 2], [3, 4, 5]]
    with pytest.raises(AttributeError):
        array.T.shape = 6


def test_rank_64():
    shape = (2,) + (1,) * 61 + (3, 2)
    check(lambda np, a: (a.T + 1, a.sum(axis=62)), sample(shape, "i8"))
    check_raises(lambda np: np.zeros((1,) * 65))
