"""How many kernels run and are built, and what stays in memory."""

import threading

import numpy
import pytest

import clarray
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, sample


def launches(work):
    with clarray.profile() as counters:
        clarray.synchronize(work())
    return counters.launches


@pytest.fixture
def x(fused):
    return clarray.asarray(sample((40, 48)))


def test_a_chain_is_one_kernel(x):
    assert launches(lambda: clarray.where(x > 0, x * 2 + x[0], -x).astype("f4")) == 1


def test_unread_results_cost_nothing(x):
    assert launches(lambda: [x + 1, (x * 2).T[1:], clarray.zeros(9)] and x) == 0


def test_fusion_can_be_turned_off(x, monkeypatch):
    monkeypatch.setattr(settings, "fusion", False)
    assert launches(lambda: x * x + x) == 2


def test_a_reduction_absorbs_its_operand_the_first_time(x):
    product = x * x[::-1]
    assert launches(lambda: product.sum(axis=1)) == 1
    assert product._storage.present_node().args
    assert launches(lambda: product.sum(axis=1)) == 1
    assert launches(lambda: product) == 0


def test_a_held_intermediate_is_an_extra_output(x):
    product = x * x[::-1]
    assert launches(lambda: product + x) == 1
    assert launches(lambda: product) == 0


def test_a_light_value_of_one_array_is_stored_only_once_that_array_is_gone(x):
    centred, of_a_dead_array = x - x[0], clarray.asarray(sample((40, 48))) - x[0]
    assert launches(lambda: centred + of_a_dead_array) == 1
    assert launches(lambda: of_a_dead_array) == 0
    assert launches(lambda: centred) == 1


def test_views_of_a_copy_read_the_original(x):
    expected, copy = x.to_numpy(), x.copy()
    views = [copy[k : k + 30] for k in range(6)]
    assert launches(lambda: sum(views)) == 1
    total = sum(views)
    x[1:] = 0
    assert_same(total, sum(expected[k : k + 30] for k in range(6)))
    assert_same(copy, expected)


def test_a_light_broadcast_is_recomputed(x):
    outer = x[0] - x[:, :1]
    assert launches(lambda: outer * x) == 1
    assert launches(lambda: outer) == 1


def test_heavy_work_is_not_repeated_by_broadcasting(x):
    assert launches(lambda: clarray.exp(x[0]) + x) == 2


def test_a_division_is_not_repeated_millions_of_times(x):
    column, row = x.reshape(-1, 1), x.ravel()
    for repeats, is_stored in ((1, False), (3, True)):
        quotient = 1 / row
        clarray.broadcast_to(column, (repeats, *column.shape)) + quotient
        assert bool(quotient._storage.present_node().args) != is_stored


def test_views_move_through_pending_values(x):
    assert launches(lambda: (x * x)[::2, 1:].T + 1) == 1


def test_updates_of_a_whole_array_stay_pending(x):
    def update():
        x.__iadd__(1).__imul__(x)
        return x

    assert launches(update) == 1


def test_updating_a_slice_is_one_kernel(x):
    def update():
        x[1:3] += 1
        return x

    assert launches(update) == 1


def test_a_stencil_on_a_copy_needs_no_temporary(fused):
    def sweep(np, u):
        old = u.copy()
        u[1:-1] = 0.5 * (old[2:] + old[:-2])
        return u

    check(sweep, sample(999))
    u = clarray.asarray(sample(999))
    assert launches(lambda: sweep(clarray, u)) == 2


@pytest.mark.parametrize("shape", [(-1,), (515, 1027), (103, 65, 79)])
def test_a_large_stencil_needs_no_temporary(shape, schedules, fused):
    def sweep(np, u):
        grid = u.reshape(shape)
        inner = grid[..., 1:-1] if grid.ndim > 1 else grid
        inner[1:-1] += 0.25 * (inner[2:] + inner[:-2])
        return u

    host = sample(515 * 1027)
    check(sweep, host)
    u = clarray.asarray(host)
    with clarray.profile() as counters:
        sweep(clarray, u)
    # The other copies the margins.
    assert sum(n for name, n in counters._calls.items() if "add" in name) == 1


def test_a_temporary_that_a_loop_never_reads_stops_being_stored(fused):
    pool = backend_of().pool
    pool._collect()
    pool._shrink(0)  # or a larger buffer might serve
    x = clarray.asarray(numpy.arange(2**18, dtype="i4"))

    def extra_bytes(read_again):
        before = pool.bytes_in_use()
        named = x * x[::-1] if read_again else x + x[::-1]
        result = named + 1
        clarray.synchronize(result)
        extra = pool.bytes_in_use() - before - result.nbytes
        if read_again:
            clarray.synchronize(named + 1)
        return extra, named

    assert [extra_bytes(True)[0] for _ in range(9)] == [x.nbytes] * 9
    assert [extra_bytes(False)[0] for _ in range(9)] == [x.nbytes] * 6 + [0] * 3
    named = extra_bytes(False)[1]
    x[...] = 0
    assert_same(named, numpy.full(2**18, 2**18 - 1, "i4"))


def test_large_pieces_of_one_shape_are_joined_by_one_kernel(schedules, fused):
    def joined(np, a):
        return np.stack([a * a, a[::-1], a.astype("f4") - 1], axis=-1)

    host = sample(2**15 + 7, "i4")
    check(joined, host)
    a = clarray.asarray(host)
    assert launches(lambda: joined(clarray, a)) == 1
    assert launches(lambda: clarray.concatenate([a] * 5 + [a[1:]])) == 3
    check(lambda np, a: np.concatenate([a] * 5 + [a[1:]]), host)


def test_more_operands_than_a_kernel_takes(fused):
    check(lambda np, a: sum(a[k] * k for k in range(45)), sample((45, 7), "i4"))


def test_a_loop_builds_its_kernels_once_and_its_memory_stays_flat():
    def loop(steps):
        backend_of().compiler._programs.clear()
        x, peak = clarray.zeros(100, "f4"), 0
        with clarray.profile() as counters:
            for step in range(steps):
                x = x * 0.5 + step
                peak = max(peak, backend_of().pool.bytes_in_use())
            assert float(x[0]) == 2 * steps - 4
        return counters.builds, peak

    first_builds, first_peak = loop(1_000)
    more_builds, peak = loop(10_000)
    assert first_builds > 0 and more_builds == 0
    assert peak <= first_peak + 1024


def test_a_hot_loop_goes_on_while_its_kernel_is_built(monkeypatch):
    backend, may_finish = backend_of(), threading.Event()
    build = backend.compiler._program_of

    def slow_build(source):
        assert not source.name.startswith("fused") or may_finish.wait(60)
        return build(source)

    monkeypatch.setattr(backend, "builds_in_background", True)
    monkeypatch.setattr(backend.compiler, "_program_of", slow_build)
    host = sample(37, "i2")
    x = clarray.asarray(host)
    try:
        assert {launches(lambda: (x ^ 5) * x - x) for _ in range(100)} == {3}
        assert_same((x ^ 5) * x - x, (host ^ 5) * host - host)
    finally:
        may_finish.set()
    for job in backend.compiler._jobs.values():
        job.result()
    assert launches(lambda: (x ^ 5) * x - x) == 1
    assert_same((x ^ 5) * x - x, (host ^ 5) * host - host)


def test_one_off_expressions_on_a_middling_array_share_their_kernels():
    a = clarray.asarray(sample(100_000))
    clarray.synchronize(a + a)
    with clarray.profile() as counters:
        clarray.synchronize(a * a - 1, abs(a) / 3 + a, -a[::-1] * 2 < a)
    assert counters.builds == 0


def test_changing_sizes_and_offsets_build_nothing_new(x):
    def row_operations(start, stop):
        with clarray.profile() as counters:
            for k in range(start, stop):
                x[k, k:] -= 0.5 * x[k + 1, k:]
        return counters.builds

    row_operations(0, 8)
    assert row_operations(8, 30) == 0


def test_small_pending_values_do_not_keep_large_buffers_alive():
    pool = backend_of().pool
    before, rows = pool.bytes_in_use(), []
    u = clarray.ones((512, 1024))
    for _ in range(50):
        clarray.synchronize(u)
        rows.append(u[0] * 2)
        u = u + 1
    assert pool.bytes_in_use() - before < 12 * u.nbytes
    assert [float(row[0]) for row in rows] == [2.0 * k for k in range(1, 51)]


def test_a_scalar_does_not_keep_its_source_alive():
    pool = backend_of().pool
    before = pool.bytes_in_use()
    array = clarray.asarray(numpy.ones(2**18))
    kept = array[5], array[6, ...] * 2, array.sum()
    del array
    assert pool.bytes_in_use() - before < 4096
    assert [float(value) for value in kept] == [1, 2, 2**18]


def test_threads_share_pending_values():
    host = sample(50, "i8")
    shared, results = [clarray.asarray(host) * k + 1 for k in range(40)], {}

    def work(number):
        total = clarray.zeros(50, "i8")
        for value in shared * 3:
            total[number:] += value[number:] * number
        results[number] = total

    threads = [threading.Thread(target=work, args=(number,)) for number in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for number in range(6):
        expected = 3 * number * (host * 780 + 40) * (numpy.arange(50) >= number)
        assert_same(results[number], expected)
