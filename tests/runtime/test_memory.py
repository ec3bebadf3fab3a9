"""The memory pool, and running out of memory."""

import contextlib
import gc
import itertools
import os
from types import SimpleNamespace

import numpy
import pyopencl
import pytest

import clarray
from clarray._meta.settings import settings
from clarray._runtime import memory
from clarray._runtime.devices import backend_of
from clarray._runtime.memory import Pool
from tests.processes import output_of, python
from tests.runtime.faults import STEPS, check_failure_of_step
from tests.runtime.stand_ins import described, platform_of, reopened

MIB = 2**20


@pytest.fixture
def pool():
    """The device's own pool, with nothing pending, idle or waiting to be collected."""
    gc.collect()
    clarray.synchronize()
    pool = backend_of().pool
    pool._collect()
    pool._shrink(0)
    return pool


@pytest.fixture
def room(pool, monkeypatch):
    """Leaves so many MiB free."""
    return lambda count: monkeypatch.setattr(pool, "capacity", pool.held_bytes + int(count * MIB))


def stored(mebibytes, value=1):
    return clarray.asarray(numpy.full(mebibytes * MIB // 8, value))


def pool_of(nbytes):
    backend, handle = backend_of(), described("cpu", global_mem_size=nbytes)
    platform_of("any", handle)
    return Pool(backend._context, handle, True, backend.finish)


def test_a_somewhat_larger_idle_buffer_serves():
    pool = pool_of(2**30)
    handle = pool.allocate(6 * MIB).handle
    assert pool.allocate(3 * MIB).handle is not handle
    buffer = pool.allocate(4 * MIB)
    assert buffer.handle is handle
    assert pool.bytes_in_use() == buffer.nbytes == 6 * MIB


def test_the_hosts_pool_keeps_large_buffers_only_while_they_are_wanted():
    pool = pool_of(64 * MIB)
    handle = pool.allocate(10 * MIB).handle
    assert pool.allocate(10 * MIB).handle is handle
    pool.allocate(100)
    assert pool.held_bytes <= 4 * MIB
    pool.allocate(20 * MIB)
    assert pool.bytes_in_use() == 0 and pool.held_bytes <= 16 * MIB


def test_the_pool_reuses_buffers_and_stays_bounded():
    backend = backend_of()
    pool = Pool(backend._context, backend.device._handle, backend.is_cpu, backend.finish)
    handle = pool.allocate(1000).handle
    assert pool.allocate(1001).handle is handle
    for size in range(2**20, 2**24, 2**16):
        pool.allocate(size)
    assert pool.bytes_in_use() == 0 and pool.held_bytes < 10 * 2**24


def test_a_buffer_may_be_as_large_as_the_driver_allows_and_no_larger(monkeypatch):
    limit = 4 * MIB - 4096  # as on Intel's GPUs, just below a size class
    monkeypatch.setattr(memory, "nvidia", SimpleNamespace(drives=lambda handle: False))
    with reopened(monkeypatch, max_mem_alloc_size=limit) as device:
        for size in (limit, limit - 5000, limit):
            assert device._backend.pool.can_take(size)
            assert clarray.asarray(numpy.ones(size, "u1"))[-2:].tolist() == [1, 1]
        assert not device._backend.pool.can_take(limit + 1)
        with pytest.raises(MemoryError, match=f"at most {limit:,} bytes in one buffer"):
            clarray.empty(limit + 1, "u1")


def test_the_memory_limit_refuses_and_recovers():
    code = """
import clarray as np
held = np.empty(2**19, "u1")
try:
    np.empty(600_000, "u1")
except MemoryError as error:
    print(error)
del held
print(np.empty(900_000, "u1").size)
"""
    assert output_of(python("-c", code, CLARRAY_MEMORY_LIMIT="1M")).splitlines() == [
        "cannot allocate 600,000 bytes on the device; 524,288 of 1,048,576 bytes are in use",
        "900000",
    ]


def test_an_absurd_size_is_a_memory_error():
    with pytest.raises(MemoryError, match="bytes"):
        clarray.empty(2**50, "u1")
    assert clarray.ones(2).tolist() == [1, 1]


def test_values_that_pin_dropped_buffers_are_stored_to_make_room(room):
    room(7)
    small = [stored(2, k)[:3] + 1 for k in range(3)]
    large = stored(6)
    assert [x.tolist() for x in small] == [[1] * 3, [2] * 3, [3] * 3] and large[-1] == 1


def test_arrays_in_unreachable_cycles_are_freed_to_make_room(room):
    room(3)
    cycle = [stored(2)]
    cycle.append(cycle)
    del cycle
    assert stored(2)[-1] == 1


def test_values_larger_than_what_they_pin_stay_pending(room, pool):
    room(4)
    outer = stored(1)[:, None] + clarray.arange(2)
    before = pool.bytes_in_use()
    with pytest.raises(MemoryError):
        stored(4)
    assert pool.bytes_in_use() == before and outer[-1].tolist() == [1, 2]


def test_a_pending_value_outlives_a_failure_to_store_it(room):
    room(5)
    source, ballast = stored(2, 3), stored(2)
    doubled = source * 2
    with pytest.raises(MemoryError, match="2,097,152 bytes"):
        doubled.to_numpy()
    with pytest.raises(MemoryError):
        source[0] = 0  # must not go ahead of its reader
    del ballast
    assert (source.to_numpy() == 3).all() and (doubled.to_numpy() == 6).all()


def test_updates_stay_in_place_where_a_second_buffer_would_not_fit(room):
    room(6)
    x = stored(4)
    x += 1
    first = x[:3] + 1
    x[1:] += 1
    x *= 2
    assert first.tolist() == [3] * 3 and numpy.unique(x.to_numpy()).tolist() == [4, 6]


def test_pending_updates_take_turns_with_one_spare_buffer(room, tier):
    room(13)
    a, b, c = stored(3), stored(3), stored(3)
    a += 1
    b += a
    c += b
    assert [numpy.unique(x.to_numpy()).tolist() for x in (c, b, a)] == [[4], [3], [2]]


class NothingToRefuse(Exception):
    pass


@contextlib.contextmanager
def refusing(pool, first, count):
    """The driver refuses `count` allocations from the `first` on. Each one reaches the driver."""
    asked, new_handle, allocate = itertools.count(), pool._new_handle, pool.allocate
    refused = []

    def refuse_or_create(size):
        if first <= next(asked) < first + count:
            refused.append(size)
            pyopencl.Buffer(pool._context, 0, 0)
        return new_handle(size)

    def allocate_anew(nbytes):
        pool._collect()
        pool._shrink(0)
        return allocate(nbytes)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "_new_handle", refuse_or_create)
        patch.setattr(pool, "allocate", allocate_anew)
        yield
    if not refused:
        raise NothingToRefuse


@pytest.mark.parametrize("fusion", [True, False])
@pytest.mark.parametrize("refusals", [2, 1000], ids=["until values are stored", "for good"])
def test_any_allocation_may_fail(pool, tier, fusion, refusals, monkeypatch):
    monkeypatch.setattr(settings, "fusion", fusion)
    monkeypatch.setattr(gc, "collect", lambda: None)  # which would take most of the time
    outcomes = []
    for number in range(len(STEPS)):
        with contextlib.suppress(NothingToRefuse):
            for first in itertools.count():
                failing = refusing(pool, first, refusals)
                outcomes.append(check_failure_of_step(number, failing, MemoryError))
    assert len(outcomes) > 10 and any(outcomes) == (refusals > 2)


@pytest.mark.huge
def test_the_driver_runs_out_of_memory(pool, monkeypatch):
    """A GPU's driver takes any size at first, and looks for the memory when it is first used."""
    if backend_of().is_cpu or "PYTEST_XDIST_WORKER" in os.environ:
        pytest.skip("takes all of a GPU's memory")
    total = pool.capacity
    monkeypatch.setattr(pool, "capacity", 2 * total)
    size, arrays = total // 32, []
    pending = stored(1, 3) * 2
    pinning = clarray.ones(size, "u1")
    clarray.synchronize(pinning)
    pinning = pinning[:3] + 1
    with pytest.raises(MemoryError, match=f"cannot allocate {size:,} bytes"):
        for number in range(33):
            arrays.append(clarray.empty(size, "u1"))
            arrays[-1][-MIB:] = number
    assert len(arrays) > 16
    assert [int(x[-MIB:].sum()) for x in arrays] == [k * MIB for k in range(len(arrays))]
    del arrays[:2]
    larger = clarray.ones(size + size // 2, "u1")
    clarray.synchronize(larger)
    assert larger[-3:].tolist() == [1] * 3
    assert pinning.tolist() == [2] * 3 and (pending.to_numpy() == 6).all()
