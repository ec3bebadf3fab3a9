"""Reductions along rows that wait for what follows them, in the GPU's schedules."""

import numpy
import pytest

import clarray
from clarray._engine.state import state
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, sample


@pytest.fixture(autouse=True)
def gpu_schedules(monkeypatch, fused):
    monkeypatch.setattr(backend_of(), "gpu_schedules", True)


def launches(body, host):
    a = clarray.asarray(host)
    with clarray.profile() as counters:
        clarray.synchronize(body(clarray, a))
    return counters.launches


def softmax(np, a):
    e = np.exp(a - a.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def layer_norm(np, a):
    centred = a - a.mean(-1, keepdims=True)
    return a[0, 0] * centred / np.sqrt((centred**2).mean(-1, keepdims=True) + 1)


def unit_rows(np, a):
    return a[:, 1:] / np.sqrt((a[:, 1:] ** 2).sum(axis=1))[:, None]


def spread(np, a):
    return a.max(1) - a.min(1)


@pytest.mark.parametrize("shape", [(2051, 16), (11, 3001)])
def test_softmax_is_one_kernel(shape):
    host = sample(shape, "f4")
    check(softmax, host, ulps=16)
    assert launches(softmax, host) == 1


def test_normalisation_is_one_kernel():
    host = sample((700, 51), "f4")
    check(unit_rows, host, ulps=8)
    assert launches(unit_rows, host) == 1


@pytest.mark.needs("float64")
def test_layer_normalisation_is_one_kernel():
    host = numpy.random.default_rng(0).random((3, 130, 97))
    expected = layer_norm(numpy, host)
    numpy.testing.assert_allclose(layer_norm(clarray, clarray.asarray(host)), expected, atol=1e-14)
    assert launches(layer_norm, host) == 1


@pytest.mark.parametrize("dtype", ["u1", "f2"])
def test_several_reductions_share_a_pass(dtype):
    host = sample((401, 100), dtype)
    check(spread, host)
    assert launches(spread, host) == 2


def test_results_and_held_values_are_all_there():
    def body(np, a):
        top = a.max(1, keepdims=True)
        below = a - top
        total = below.sum(1, keepdims=True)
        return below * total, top, below, total, (a > 0).any(1)

    check(body, sample((401, 100), "i4"))


def test_a_value_that_a_later_promise_reads():
    def body(np, a):
        across = a - a.max(1)
        total = across.sum(1)
        return across, total

    check(body, sample((200, 200), "i4"))


@pytest.mark.parametrize(
    "use",
    [
        lambda a, total: a - total,
        lambda a, total: a - total[::-1, None],
        lambda a, total: a[1:] - total[1:, None],
        lambda a, total: a.T - total[:, None],
        lambda a, total: a * total[:, None] + 1j,
        lambda a, total: total.cumsum(),
        lambda a, total: total[7],
    ],
)
def test_a_result_that_other_rows_read(use):
    check(lambda np, a: use(a, a.sum(1)), sample((200, 200), "i2"))


def test_writes_come_after_the_promise():
    def body(np, a):
        first = a.sum(1)
        a[3, 4] = 77
        second = a.sum(1)
        a[5:9] = 0
        third = a.max(1)
        third[:2] = 9
        a -= a.min(1, keepdims=True)
        return first, second, third, a

    check(body, sample((401, 100), "i4"))


def test_promises_are_bounded_and_synchronize_fulfils_them():
    host = sample((401, 100), "i4")
    a = clarray.asarray(host)
    totals = [(a + k).sum(1) for k in range(8)]
    assert 0 < len(state.promises) <= 4
    clarray.synchronize()
    assert not state.promises
    assert_same(totals[7], (host + 7).sum(1))


def test_a_promise_does_not_keep_dropped_arrays_alive():
    pool = backend_of().pool
    before, totals = pool.bytes_in_use(), []
    for k in range(4):
        a = clarray.asarray(numpy.full((2**13, 1024), k, "i4"))
        totals.append((a + 0).max(1))
    assert pool.bytes_in_use() - before < 3 * a.nbytes
    assert [int(total[5]) for total in totals] == [0, 1, 2, 3]
