import json
import math
import numbers

import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import check, check_raises


@pytest.mark.parametrize(
    "body",
    [
        lambda np, x: (hash(x[1]), f"{x[1]:.2f}", repr(x[1]), str(x[1]), x[1].item()),
        lambda np, x: (round(x[1]), round(x[0], 1), math.floor(x[1])),
        with_float64(lambda np, x: math.trunc(x[1])),
        lambda np, x: (x[1].is_integer(), x[1].as_integer_ratio(), x[1].real, x[1].imag, x[1].T),
        lambda np, x: (x[1].astype("f4"), x[1].copy(), -x[1], x[0] < x[1], x[1].sum()),
        lambda np, x: ([0] * x.argmax(), x.argmax() * "ab", x[x.argmin()], x[: x.argmax()]),
        lambda np, x: (x[1].reshape(()), x[1].squeeze(), np.transpose(x[1]), x[1].reshape(1)),
        lambda np, x: (np.asarray(x[1]), x[1][...], x[1][None], np.array([x[0], 2])),
    ],
)
def test_device_scalars_act_as_numpy_scalars(body):
    check(body, numpy.array([1.25, 2.5, -3.0]))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, x: iter(x[0]),
        lambda np, x: len(x[0]),
        lambda np, x: range(x[0]),
        lambda np, x: float(x),
        lambda np, x: hash(x),
        lambda np, x: x.__delitem__(0),
        lambda np, x: np.add(x[0], 1, out=x[0]),
    ],
)
def test_refusals(body):
    check_raises(body, numpy.array([1.25, 2.5]))


def test_number_kinds():
    kinds = [numbers.Integral, numbers.Real, numbers.Complex]
    for dtype in ("?", "u1", "f2", "c8"):
        got, expected = clarray.ones(1, dtype)[0], numpy.ones(1, dtype)[0]
        assert [isinstance(got, k) for k in kinds] == [isinstance(expected, k) for k in kinds]


def test_a_scalar_is_a_snapshot_that_can_be_assigned_to():
    array = clarray.arange(3.0)
    element = array[1]
    as_array = clarray.asarray(element)
    element[...] = 7
    array[1] = 5
    assert (float(element), float(as_array), array.tolist()) == (7, 1, [0, 5, 2])


def test_device_scalars_need_no_wait():
    array = clarray.arange(5.0)
    with clarray.profile() as counters:
        clarray.synchronize(array / array.sum() - array[2] * array.std())
    assert counters.bytes_to_host == 0


def test_elements_read_on_the_host_follow_every_kind_of_write(host_scalars):
    def body(np, a):
        seen = [a[2, 700]]
        for write in (
            lambda: a.__setitem__((2, 700), 1),
            lambda: a[1:].__iadd__(1),
            lambda: a.__imul__(3),
            lambda: a.view("u1").__setitem__((2, 5600), 7),
            lambda: a[2].sort(),
            lambda: np.cumsum(a[0], out=a[2]),
        ):
            write()
            seen += [a[2, 700], a[-1, np.int8(-1)], a.T[700, 2]]
        return seen

    check(body, numpy.arange(3000)[::-1].reshape(3, 1000).copy())


def test_element_writes_keep_their_order_and_precede_kernels():
    def body(np, a):
        b, earlier = np.zeros_like(a), a * 2
        for k in [*range(600), 5, 4, 5, 6, *range(0, 900, 7)]:
            a[k], b[k] = k + 0.5, -k
            a[0] = k
        a[1:] += b[:-1]
        b[3] = 9
        return a, b, earlier

    check(body, numpy.arange(1000.0))


def test_neighbouring_elements_need_one_transfer(host_scalars):
    array = clarray.arange(100.0)
    with clarray.profile() as counters:
        for k in range(1, 100):
            array[k] += array[k - 1]
    assert array[-1] == 4950 and counters.bytes_to_host < 2 * array.nbytes


@pytest.mark.needs("float64")
def test_host_scalars(host_scalars):
    array = clarray.arange(4.0)
    results = [array[1], array.mean(), clarray.max(array), numpy.std(array), array[1, ...] + 1]
    assert [type(result) for result in results] == [numpy.float64] * 5
    assert json.dumps(array.mean()) == "1.5"
    assert type(array[1, ...]) is clarray.ndarray
