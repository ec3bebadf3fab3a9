"""Promotion, broadcasting and the keywords of a ufunc call."""

import itertools
import operator
import pickle

import numpy
import pytest

import clarray
from tests.support import DTYPES, check, check_raises, held, sample, to_device

OPERATORS = ["add", "sub", "mul", "truediv", "floordiv", "mod", "and_", "lshift", "lt", "eq"]


@pytest.mark.parametrize("name", OPERATORS)
def test_result_dtypes(name):
    function = getattr(operator, name)
    scalars = [True, 3, 2.5, 1j, numpy.float32(2), numpy.int8(2), numpy.array(2, "u8")]
    hosts = [numpy.ones(2, held(dtype)) for dtype in DTYPES]
    for a, b in itertools.product(hosts, hosts + scalars):
        pair = to_device(a), to_device(b) if numpy.ndim(b) else b
        for order in (1, -1):
            try:
                expected = function(*(a, b)[::order]).dtype
            except TypeError:
                with pytest.raises(TypeError):
                    function(*pair[::order])
            else:
                assert function(*pair[::order]).dtype == held(expected)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a, b: np.add(a, b, dtype="f4"),
        lambda np, a, b: np.add(a, b, dtype="i8", casting="unsafe"),
        lambda np, a, b: np.add(a, b, signature="ff->f"),
        lambda np, a, b: np.add(a, b, a) is a,
        lambda np, a, b: np.add(b, 1, out=a),
        lambda np, a, b: np.add(a, b, out=np.zeros((3, 4), "i8"), casting="unsafe"),
        lambda np, a, b: np.add(a, b, out=np.ones((3, 4), "f4"), where=b > 0),
        lambda np, a, b: np.negative(a[0], out=a[1], where=[True, False, False, True]),
        lambda np, a, b: np.divmod(a, b, out=(a, None)),
        lambda np, a, b: np.modf(a, a, np.empty_like(a)),
        lambda np, a, b: np.add(a[0, 0], 1, out=...),
        lambda np, a, b: np.add(a, b, order="F").flags.f_contiguous,
        lambda np, a, b: (a**2, abs(a) ** 0.5, a**-1, a**1, divmod(7, b), 2 - a, [1, 2, 3, 4] * a),
        lambda np, a, b: np.logical_and(a, 0.5),
        lambda np, a, b: np.power(np.arange(4), np.arange(4) - 1, out=np.arange(4), where=b[0] > 9),
        lambda np, a, b: (np.arange(3) < 2**70, np.arange(3) == -(2**70), np.ones(2, "u1") > -1),
        lambda np, a, b: np.array([-1, 5]) < np.array([2**63, 4], "u8"),
        lambda np, a, b: np.array([2**63, 4], "u8") < np.array([-1, 5]),
        lambda np, a, b: a.astype("f4") * 1e300,
        lambda np, a, b: (np.where(a > 0, a, 1), np.where(b, 1, 2.5), np.where(True, 1, 2)),
        lambda np, a, b: (np.clip(a, -1, b), a.clip(max=1), np.clip(a, min=0), a.clip()),
        lambda np, a, b: np.clip(np.arange(5, dtype="u1"), -1, 300),
        lambda np, a, b: np.clip(a, -1, 1, out=np.zeros((3, 4)), where=b > 0),
        lambda np, a, b: np.clip(a, -1, b, out=(np.zeros((3, 4)),), subok=False),
        lambda np, a, b: np.clip(b[0, ...], -1, 1, out=..., signature=(b.dtype, None, None, None)),
        lambda np, a, b: (
            a.round(2),
            np.round(a * 99, -1),
            np.round(a * 1j + b, 1),
            round(a[0, 0]),
        ),
    ],
)
def test_calls(body):
    check(body, sample((3, 4)), sample(4, seed=1))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a + a[:, :2],
        lambda np, a: np.add(a, 1, out=a[0]),
        lambda np, a: np.add(a, 1, out=a.astype(int)),
        lambda np, a: np.add(a, 1, out=[0]),
        lambda np, a: np.add(a, 1, out=(a, a)),
        lambda np, a: np.add(a, 1, a, out=a),
        lambda np, a: np.add(a),
        lambda np, a: np.add(a, 1, out=a, where=a),
        lambda np, a: np.add(a, 1, colour="red"),
        lambda np, a: np.add(a, 1, out=np.broadcast_to(a, a.shape)),
        lambda np, a: a.astype("i1") + 128,
        lambda np, a: a.astype(int) ** -1,
        lambda np, a: 2 ** a.astype(int),
        lambda np, a: -(a > 0),
        lambda np, a: a & a,
        lambda np, a: a + None,
        lambda np, a: a + "text",
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4)))


def test_result_order_follows_numpy():
    cube = sample((2, 3, 4))
    orders = list(itertools.permutations(range(3)))
    views = [cube.transpose(p).copy().transpose(numpy.argsort(p)) for p in orders]
    views += [cube[::-1], cube[0], views[5][:1], views[3][:, :1], cube[0].T.copy().T]
    for a, b in itertools.product(views, views):
        expected, got = a + b, to_device(a) + to_device(b)
        moving = [k for k, extent in enumerate(expected.shape) if extent > 1]
        assert [got.strides[k] for k in moving] == [expected.strides[k] for k in moving]


def test_ufunc_objects():
    assert (clarray.add.nin, clarray.add.identity, clarray.add.__name__) == (2, 0, "add")
    assert clarray.abs is clarray.absolute and isinstance(clarray.sin, clarray.ufunc)
    assert pickle.loads(pickle.dumps(clarray.sin)) is clarray.sin
    assert type(clarray.sqrt(2.0)) is numpy.float64


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f2", "f4", "c8"])
@pytest.mark.parametrize("number", [1, -1, 300, 0.5, float("nan")])
def test_where_and_clip_take_python_numbers_as_numpy_does(dtype, number):
    def body(np, a):
        return np.where(a, number, a.T), np.where(a > 0, number, 2), np.where(a[0], a, number)

    host = sample((5, 5), dtype)
    try:
        body(numpy, host)
    except OverflowError:  # NumPy 2.4 lets an integer wrap, and 2.5 refuses it
        check_raises(body, host)
    else:
        check(body, host)
    if dtype not in ("?", "u1", "c8"):
        check(lambda np, a: (np.clip(a.T, number, 400), a[0, 0, ...].clip(-9, number)), host)
