"""Views, joins and reinterpretation."""

import itertools

import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import check, check_raises, sample, to_device

CUBE = sample((2, 3, 4))
SOURCES = [CUBE, CUBE.T, CUBE[:, ::-1], CUBE[:, :, ::2], CUBE[:1].swapaxes(0, 1), CUBE[:, :0]]
VIEWS = [
    lambda np, a: a.reshape(-1),
    lambda np, a: a.reshape(2, 1, -1 if a.size else 0),
    lambda np, a: np.reshape(a, a.shape[::-1], order="F"),
    lambda np, a: a.ravel(),
    lambda np, a: a.ravel("F"),
    lambda np, a: a.ravel("K"),
    lambda np, a: a.flatten("A"),
    lambda np, a: a.transpose(1, -1, 0),
    lambda np, a: a.mT,
    lambda np, a: np.moveaxis(a, (0, 1), (-1, 0)),
    lambda np, a: np.rollaxis(a, 2),
    lambda np, a: a[:1].squeeze(0),
    lambda np, a: np.expand_dims(a, (0, -1)),
    lambda np, a: np.flip(a, (0, 2)),
    lambda np, a: np.rot90(np.fliplr(a), 3),
    lambda np, a: a.diagonal(1, 2, 0),
    lambda np, a: np.broadcast_to(a[:1], (2, 5, *a.shape[1:])),
    lambda np, a: np.atleast_3d(a[0]),
    lambda np, a: np.unstack(a, axis=2)[-1],
    with_float64(lambda np, a: a.view("i8")),
    lambda np, a: a.astype("f8", "F", copy=False),
]


@pytest.mark.parametrize("make", VIEWS)
def test_view_or_copy_as_numpy(make):
    def body(np, a):
        result = make(np, a)
        return result, bool(np.shares_memory(result, a)), result.flags.writeable

    for source in SOURCES:
        check(body, source)


def test_reshape_copies_only_where_numpy_does():
    host = numpy.zeros((4, 6, 4))[:, ::2, :].transpose(1, 0, 2)
    array = to_device(host)
    for shape in itertools.product([1, 2, 3, 4, 6, 12, 16], repeat=3):
        if numpy.prod(shape) == host.size:
            expected = numpy.shares_memory(host.reshape(shape), host)
            assert clarray.shares_memory(array.reshape(shape), array) == expected


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: (np.concatenate([a, a > 0], 1), np.concatenate([a, [1]], None)),
        lambda np, a: (np.concatenate([a.T, a.T]).strides, np.concat([a, a[:0]], dtype="f4")),
        lambda np, a: np.concatenate([a[2:], a[:2]], out=np.zeros((3, 4), "f4")),
        lambda np, a: (np.stack([a, -a], -1), np.vstack([a, a[0]]), np.hstack([a[0], 1])),
        lambda np, a: (np.dstack([a, a]), np.column_stack([a, a[:, 0]]), np.append(a, a, 0)),
        lambda np, a: (np.roll(a, 5), np.roll(a * 2, (1, -6), (0, 1)), np.roll(a, (1, 2), 1)),
        lambda np, a: (np.roll(a[:0], 1, 0), np.roll(a, 0), np.broadcast_arrays(a, a[0], 1)),
        lambda np, a: (a.view("u1"), a.view("c16"), a.view("u1")[:, 1:9].view("i8"), a.imag),
        lambda np, a: (setattr(a, "dtype", "i4"), a, a.reshape(None)),
        lambda np, a: (a.item(5), a.item(1, 2), a.T.item(-2), a.tobytes("F")),
        lambda np, a: (np.copyto(a, 1, where=a > 0), np.copyto(a[0], a[1]), a[2].fill(4), a),
        lambda np, a: (np.shape(a), np.size(a, 1), np.result_type(a, 1j), np.can_cast(a, "f4")),
    ],
)
def test_calls(body):
    check(body, sample((3, 4)))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.reshape(5, -1),
        lambda np, a: a.reshape(-1, -1),
        lambda np, a: a.T.reshape(-1, copy=False),
        lambda np, a: a.transpose(0, 0),
        lambda np, a: a.squeeze(0),
        lambda np, a: np.expand_dims(a, 4),
        lambda np, a: np.broadcast_to(a, (4,)),
        lambda np, a: np.concatenate([]),
        lambda np, a: np.concatenate([a, a[0]]),
        lambda np, a: np.concatenate([a, a.T]),
        lambda np, a: np.concatenate([a], dtype=int),
        lambda np, a: np.stack([a, a[1:]]),
        with_float64(lambda np, a: a.T.view("f4")),
        with_float64(lambda np, a: a.astype("f4", casting="safe")),
        lambda np, a: np.copyto(a.astype(int), a),
        lambda np, a: a.item(12),
        lambda np, a: a[1:].resize(20),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4)))
