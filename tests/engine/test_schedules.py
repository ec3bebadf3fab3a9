"""Each elementwise schedule, at sizes that span many work-groups and end in part of a vector."""

import numpy
import pytest

import clarray
from clarray._array.make import counting, gathered
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, sample

CASES = {
    "flat": lambda np, a: a + a,
    "offset": lambda np, a: a.reshape(-1)[1:] - a.reshape(-1)[:-1],
    "inner part": lambda np, a: a[1:, 3:-2] * a[0, 5:],
    "reversed": lambda np, a: a[::-2, ::-3] + a[::2, :1],
    "transposed": lambda np, a: a.T.copy(),
    "disagreeing": lambda np, a: a[:, :200] + a[:200, :203].T * a[0, :200],
    "permuted": lambda np, a: a.reshape(7, 29, 13, 40).transpose(0, 2, 3, 1).copy(),
    "short rows": lambda np, a: a.reshape(-1, 5)[:, :3] - a[0, :3],
    "odd rows": lambda np, a: np.roll(a.reshape(-1, 65), 2, 0)[:, 1:-1] + a[0, :63],
    "small boxes": lambda np, a: np.roll(a.reshape(203, 8, 65)[:, 1:, 2:], 9, 2) - a[:, :1, None],
    "rolled": lambda np, a: np.roll(a, 3, 0) + np.roll(a, -5, 1) + np.roll(a, 48).T.T,
    "rolled view": lambda np, a: np.roll(a[::-1, 1:], (200, 17), (0, 1))[1:, ::2],
    "joined": lambda np, a: np.concatenate([a[:, :301], a[:, 4:]], axis=1),
}


@pytest.mark.parametrize("dtype", ["u1", "f4"])
@pytest.mark.parametrize("case", CASES)
def test_layouts(case, dtype, schedules, fused):
    check(CASES[case], sample((203, 520), dtype))


@pytest.mark.parametrize("dtype", ["?", "f2", "c16"])
def test_other_storage_types(dtype, schedules, fused):
    check(lambda np, a: (a.T.copy(), a[:, 1:] + a[:, :-1]), sample((203, 520), dtype))


def test_a_roll_keeps_the_old_values_and_fuses_into_reductions(schedules, fused):
    def body(np, a):
        earlier = np.roll(a, 1, 1)
        a[:3] = np.roll(a, 1, 0)[:3]
        return earlier[0, :5] + 1, earlier, a, np.roll(a, -1, 1).argmax(1)

    check(body, sample((203, 521), "i2"))


@pytest.mark.parametrize("dtype", ["f2", "f8", "i2"])
def test_a_costly_operation_that_a_small_loop_repeats(dtype, fused, monkeypatch):
    def body(np, a):
        for step in range(2, 8):
            a = (a * step + 3) % 11
        return a

    monkeypatch.setattr(backend_of(), "gpu_schedules", True)
    check(body, sample(301, dtype))


def test_gather_of_an_iota(schedules, tier):
    host = sample(1000, "f2")
    array = clarray.asarray(host)[3:]
    offsets = counting(array._storage.backend, (9, 37), (100, 5), 2)
    expected = host[5 + 100 * numpy.arange(9)[:, None] + 5 * numpy.arange(37)]
    result = gathered(array, offsets) + 1
    array[:] = 0
    assert_same(result, expected + 1)


def test_indices_beyond_32_bits(schedules, fused):
    rows = counting(clarray.zeros(1)._storage.backend, (5, 7), (2**33, 3))
    assert_same(rows + 1, 2**33 * numpy.arange(5)[:, None] + 3 * numpy.arange(7) + 1)
