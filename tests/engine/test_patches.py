"""Small copies and fills, which wait to share a launch."""

import numpy
import pytest

import clarray
from clarray._meta.dtypes import DEVICE_DTYPES
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, held, sample


@pytest.fixture(autouse=True)
def patches(monkeypatch):
    """As they are until a test shares the queue with pyopencl."""
    clarray.synchronize()
    monkeypatch.setattr(backend_of().patches, "may_wait", True)
    return backend_of().patches


def with_edges(np, u):
    u[0] = u[1]
    u[-1] = 1
    u[:, 0] = u[::-1, 1]
    u[:, -2:] = u[:, 2:3]
    return u


@pytest.mark.parametrize("dtype", DEVICE_DTYPES, ids=str)
def test_edges_that_meet_at_the_corners(schedules, dtype):
    check(with_edges, sample((37, 2100), dtype))


def test_four_edges_take_one_launch(schedules):
    u = clarray.asarray(sample((300, 300), "f4"))
    with clarray.profile() as counters:
        clarray.synchronize(with_edges(clarray, u))
    assert counters.launches == 1 and "apply_patches" in str(counters)


def test_more_patches_arrays_and_sizes_than_a_launch_takes(schedules):
    def passed_on(np, *arrays):
        for turn in range(30):
            source, target = arrays[turn % 6], arrays[(turn + 1) % 6]
            target[turn % 5, 1:] = source[(turn + 2) % 5, :-1]
            if turn % 13 == 12:
                arrays[-1][:, turn] = turn
        return arrays

    check(passed_on, *[sample((5, 70), "i4", seed) for seed in range(6)], sample((5, 70), "i2"))


def test_a_source_that_is_dropped_is_read_before_its_buffer_is_used_again():
    def outlived(np, a):
        for row in range(3):
            source = np.asarray(numpy.arange(200, dtype="i4") + row)
            a[row] = source[::2]
            del source
        return a

    check(outlived, sample((4, 100), "i4"))


def test_pending_values_keep_what_was_there():
    def overwritten(np, a):
        before, total = a * 2, a.sum(axis=1)
        a[:, 0] = a[:, 1]
        a[0, 1:] = a[0, :-1]
        a[1, :40] = total
        return before, a

    check(overwritten, sample((40, 1000), "i8"))


def test_a_few_neighbours_are_filled_without_a_launch():
    a = clarray.asarray(numpy.zeros((3, 9), held("c16")))
    with clarray.profile() as counters:
        a[1, 2:5] = 1 - 2j
        assert a.tolist() == [[0] * 9, [0, 0, *[1 - 2j] * 3, 0, 0, 0, 0], [0] * 9]
    assert counters.launches == 0


def test_patches_that_are_sent_again_after_an_interrupt_apply_once(monkeypatch):
    def rotated(a):
        a[3], a[0], a[1] = a[0], a[1], a[3]

    def interrupted(*arguments):
        launch(*arguments)
        raise KeyboardInterrupt

    host, launch = sample((4, 100), "i4"), backend_of().launch
    a = clarray.asarray(host)
    rotated(a)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(backend_of(), "launch", interrupted)
        clarray.synchronize()
    a[2] = a[0]
    rotated(host)
    host[2] = host[0]
    assert_same(a, host)
