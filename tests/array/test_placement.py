"""Under `auto`: what runs where, and how often data moves."""

import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import clarray
from clarray._array import estimates, placement
from clarray._array.catalog import cost_of
from clarray._engine.graph import LOAD
from clarray._engine.rules.tiers import is_cold
from clarray._engine.state import state
from clarray._engine.structure import Structure
from clarray._engine.thresholds import thresholds
from clarray._meta.dtypes import FLOAT32
from clarray._meta.operations import copy_as
from clarray._meta.settings import IS_COMPILED, settings
from clarray._runtime.devices import backend_of
from tests.processes import output_of, python
from tests.support import assert_same, check, sample

pytestmark = pytest.mark.needs("float64")

SIDE = 1500
NBYTES = 8 * SIDE**2
cheap_launches = pytest.mark.skipif(not IS_COMPILED, reason="a launch then costs two downloads")


@pytest.fixture(autouse=True)
def auto(monkeypatch):
    """With the device open, so that only size decides."""
    backend_of()
    clarray.synchronize()  # or what an earlier test has left would count in this one
    monkeypatch.setattr(settings, "placement", "auto")
    monkeypatch.setattr(settings, "host_scalars", True)
    monkeypatch.setattr(placement.ledger, "shapes", {})


def on_device():
    array = clarray.asarray(sample((SIDE, SIDE)))
    assert not array._storage.is_on_host
    return array


def counted(work):
    with clarray.profile() as counters:
        work()
        clarray.synchronize()
    return counters


def step(u):
    u[1:-1, 1:-1] = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])


SMALL_WORK = [
    lambda np, a: np.exp(a) * a[0] + a.sum(0),
    lambda np, a: (a[a > 0], np.sort(a, 0), np.unique(a, axis=0), a.argpartition(1)),
    lambda np, a: (np.linalg.qr(a), np.linalg.eigh(a, "U"), np.linalg.svd(a), np.linalg.pinv(a)),
    lambda np, a: (np.linalg.solve(a, a[0]), np.linalg.slogdet(a), a @ a, np.fft.fft2(a)),
    lambda np, a: (np.stack(list(a)), np.array([a[0], a[1]]), np.r_[a[0], 1:3], a.flat[::2]),
    lambda np, a: (numpy.frompyfunc(abs, 1, 1)(a), a.astype("M8[s]"), np.asarray(numpy.ones(0))),
    lambda np, a: (np.add.reduce(a), np.random.default_rng(0).normal(size=3), np.nonzero(a)),
]


@pytest.mark.parametrize("body", SMALL_WORK)
def test_small_work_is_numpys_own(body):
    counters = counted(lambda: check(body, sample((4, 4)), strides="in order"))
    assert (counters.launches, counters.bytes_to_device, counters.fallbacks) == (0, 0, [])


def test_a_large_result_of_small_operands_is_made_on_the_device():
    x = clarray.asarray(host := sample(3000))
    with clarray.profile() as counters:
        largest = (x[:, None] - x).max(1)
        clarray.synchronize(largest)
    assert counters.launches and counters.bytes_to_device <= 2 * x.nbytes
    assert not counters.bytes_to_host  # a small result stays where it is
    assert_same(largest, host - host.min())


def test_an_array_follows_its_work_to_the_host_and_back():
    u, expected = on_device(), sample((SIDE, SIDE))

    def walk(u):
        for k in range(30_000):
            u[k % SIDE, k % 7] += 1

    def steps(u):
        for _ in range(10):
            step(u)

    down, up = counted(lambda: walk(u)), counted(lambda: steps(u))
    assert NBYTES <= down.bytes_to_host < 1.01 * NBYTES and down.bytes_to_device < NBYTES / 100
    # The array, and the temporary of the statement in which it moves.
    assert up.launches and NBYTES <= up.bytes_to_device <= 2 * NBYTES and not up.bytes_to_host
    walk(expected), steps(expected)
    assert_same(u, expected)


def test_a_stencil_with_edges_and_a_read_stays_on_the_device():
    def loop(u):
        total = 0
        for _ in range(50):
            step(u)
            u[0], u[-1] = u[1], 1.0
            u[:, 0], u[:, -1] = u[:, 1], 0.0
            total += u[5, 5]
        return total

    u, totals = on_device(), []
    counters = counted(lambda: totals.append(loop(u)))
    assert counters.bytes_to_host + counters.bytes_to_device < NBYTES / 100
    assert totals == [loop(sample((SIDE, SIDE)))]


def test_a_loop_that_makes_a_new_array_at_each_step_moves_too():
    x = on_device()[0, :8].copy()
    with clarray.profile() as counters:
        for _ in range(1000):
            x = x * 0.5 + 1
    assert counters.launches < 10 and x.tolist() == [2] * 8


def test_the_host_follows_the_standard_where_numpy_does_not():
    assert list(inspect.signature(clarray.clip).parameters)[1:3] == ["min", "max"]
    x = clarray.arange(4)
    assert clarray.clip(x, 2).tolist() == clarray.clip(x, a_min=2).tolist() == [2, 2, 2, 3]
    with pytest.raises(ValueError, match="twice"):
        clarray.clip(x, 1, a_min=2)
    assert not numpy.signbit(complex(clarray.expm1(clarray.array([complex(-0.0, 0)]))[0]).real)


@pytest.mark.parametrize("function", [clarray.sort, clarray.argsort, clarray.ndarray.sort])
@pytest.mark.parametrize("wrong", [{"order": "x"}, {"kind": "x"}])
def test_a_descending_sort_on_the_host_checks_its_other_arguments(function, wrong):
    with pytest.raises(ValueError, match=r"order|kind"):
        function(clarray.arange(3), descending=True, **wrong)


@pytest.mark.parametrize("is_cpu", [True, False])
def test_a_slight_gain_must_recur_before_it_gets_a_kernel(is_cpu, monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", is_cpu)

    def work():
        clarray.synchronize(clarray.arange(400_000.0))

    assert not counted(work).launches
    for _ in range(20):
        work()
    assert counted(work).launches


def test_a_table_that_both_sides_read_is_copied_once():
    table = on_device()

    def read():
        for turn in range(20):
            sum(table[k, turn] for k in range(500))
            clarray.synchronize(table * 2 + table)

    counters = counted(read)
    assert counters.launches >= 20 and not counters.bytes_to_device
    assert counters.bytes_to_host < 1.01 * NBYTES


def test_the_work_counts_and_not_the_table(tmp_path):
    mapped = numpy.asarray(numpy.memmap(tmp_path / "table", "f4", "w+", shape=(50_000, 1000)))
    knots = clarray.zeros(10**7)
    knots[-1] = 1

    def look_up():
        assert clarray.take(mapped, [3], axis=0).shape == (1, 1000)
        assert clarray.interp(2.0, knots, knots) == clarray.searchsorted(knots[-2:], 1) == 1

    for _ in range(500):
        knots[0] = 0
    counters = counted(look_up)
    assert (counters.launches, counters.bytes_to_device) == (0, 0)


def test_untouched_zeros_reach_the_device_without_a_copy():
    u = on_device()
    with clarray.profile() as counters:
        total = clarray.zeros(u.shape)
        total += u * 2
        clarray.synchronize(total)
    assert counters.launches and not counters.bytes_to_device
    assert_same(total, sample((SIDE, SIDE)) * 2)


def test_a_pending_value_keeps_what_the_host_overwrites():
    u = on_device()
    doubled = u * 2
    numpy.asarray(u)[...] = 7
    assert_same(doubled, sample((SIDE, SIDE)) * 2)
    assert (u * 2).min() == 14


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.linalg.solve(a + 900 * np.eye(len(a)), a[0]),
        lambda np, a: np.fft.fft2(a),
        lambda np, a: a @ a,
    ],
)
def test_a_cpu_device_leaves_products_and_transforms_to_numpy(body):
    host = sample((900, 900))
    a = clarray.asarray(host)
    body(clarray, a)
    with clarray.profile() as counters:
        result = body(clarray, a)
        clarray.synchronize(result)
    assert result._storage.is_on_host == backend_of().is_cpu and not counters.fallbacks
    assert_same(result, body(numpy, host), ulps=200)


def test_host_placement_launches_nothing(monkeypatch):
    monkeypatch.setattr(settings, "placement", "host")
    counters = counted(lambda: check(lambda np, a: np.exp(a) @ a[0], sample((SIDE, SIDE))))
    assert (counters.launches, counters.bytes_to_device) == (0, 0)


@pytest.mark.parametrize("limit", ["largest_buffer", "capacity"])
def test_what_does_not_fit_on_the_device_stays_on_the_host(limit, monkeypatch):
    pool = backend_of().pool
    clarray.synchronize()
    room = NBYTES // 2 + (pool.bytes_in_use() if limit == "capacity" else 0)
    pool._shrink(0)
    monkeypatch.setattr(pool, limit, room)

    def body(np, a, x):
        made_there = x[:, None] - x
        made_there[0, 0] = 5
        for _ in range(5):
            a = a * 0.5 + made_there
        return a, np.ones((SIDE, SIDE)).T.cumsum(0), (x[:, None] * x).T.tolist()[7]

    check(body, sample((SIDE, SIDE)), sample(SIDE))


def test_threads_that_write_disjoint_parts_lose_nothing_while_the_array_moves():
    x, done = clarray.zeros(2**22), threading.Event()
    half = len(x) // 2

    def in_bulk():
        turns = 0
        while not done.is_set():
            x[:half] += 1
            turns += 1
        return turns

    def in_pieces():
        try:
            for _ in range(40):
                for k in range(1, 400):
                    x[-k] += 1
                numpy.asarray(x)[half : half + 2**18] += 1
        finally:
            done.set()

    with ThreadPoolExecutor(2) as pool:
        turns, _ = [x.result() for x in (pool.submit(in_bulk), pool.submit(in_pieces))]
    assert set(x[:half].tolist()) == {turns}
    assert set(x[-399:].tolist()) == set(x[half : half + 2**18].tolist()) == {40}


def test_an_unseeded_generator_repeats_once_its_state_has_been_seen():
    rng = clarray.random.default_rng()
    assert counted(lambda: rng.normal(size=2**23)).launches
    state = rng.bit_generator.state
    first = rng.normal(size=2**20)
    rng.bit_generator.state = state
    assert clarray.array_equal(rng.normal(size=2**20), first)


def test_a_parallel_stream_gives_the_same_numbers_wherever_work_is_placed(monkeypatch):
    draws = []
    for settings.placement in ("auto", "device"):
        draws.append(clarray.random.default_rng(3, parallel=True).normal(size=5).tolist())
    assert draws[0] == draws[1]


@pytest.mark.parametrize("length", [20, 5000])
@pytest.mark.parametrize("descending", [False, True])
def test_sorts_on_the_host_are_stable_as_the_standard_asks(length, descending):
    host = sample((3, length)).round()
    host[:, ::7] = numpy.nan
    expected = numpy.argsort(-host if descending else host, kind="stable")
    assert_same(clarray.argsort(clarray.asarray(host), descending=descending), expected)


def run(program, **variables):
    return python(
        "-c", program, **{"CLARRAY_PLACEMENT": "auto", "CLARRAY_FLOAT64": "", **variables}
    )


def test_a_program_of_small_work_never_loads_opencl():
    program = """
import pickle, sys, clarray as np
x = np.linspace(0, 1, 1000, device=np.zeros(1).device)
for _ in range(2000):
    x = np.sin(x) + np.random.default_rng().random(1000)
np.synchronize(pickle.loads(pickle.dumps(x)), np.linalg.inv(np.eye(3)), np.from_dlpack(x))
print(x.size, "pyopencl" in sys.modules)
"""
    assert output_of(run(program)) == "1000 False\n"


HEAVY = """
import hashlib, clarray as np
x = np.linspace(0, 1, 2**22)
with np.profile() as counters:
    for _ in range(300):
        x = np.tanh(x) + 0.01
    print(hashlib.sha1(x).hexdigest(), round(float(x[0]), 9), counters.launches > 0)
"""


def test_cold_and_warm_caches_give_the_same_bits(tmp_path):
    cold, warm = (output_of(run(HEAVY, CLARRAY_CACHE_DIR=str(tmp_path))) for _ in range(2))
    assert cold == warm and cold.endswith("True\n")


def test_without_a_device_the_host_does_it_all_and_says_so_once(tmp_path):
    absent = {"OCL_ICD_VENDORS": str(tmp_path / "absent.so"), "OCL_ICD_FILENAMES": ""}
    process, expected = run(HEAVY, **absent), run(HEAVY, CLARRAY_PLACEMENT="host")
    assert output_of(process) == output_of(expected) and not expected.stderr
    assert process.stderr.count("No OpenCL driver is installed") == 1 and "Fix:" in process.stderr
    assert process.stderr.count("UserWarning") == 1


def test_a_setting_that_is_not_understood_is_refused():
    process = run("import clarray", CLARRAY_PLACEMENT="gpu")
    assert "CLARRAY_PLACEMENT must be one of auto, device, host" in process.stderr


def test_products_of_windows_count_their_multiplications():
    windows = numpy.lib.stride_tricks.sliding_window_view(numpy.empty((34, 34, 8)), (3, 3), (0, 1))
    few, many = numpy.empty((8, 3, 3, 1)), numpy.empty((8, 3, 3, 640))

    def measured(name, *args, **kwargs):
        found = [x for x in args if isinstance(x, numpy.ndarray)]
        return cost_of(name).measure(found, args, kwargs) / windows.size

    assert measured("einsum", "...cij,cijo->...o", windows, many) == 640
    assert 20 < measured("einsum", "hwcij,cijo->hwo", windows, many, optimize=True) < 25
    assert 20 < measured("tensordot", windows, many, 3) < 30
    assert measured("tensordot", windows, few, axes=([2, 3, 4], [0, 1, 2])) < 6
    assert measured("tensordot", windows, few, axes=([9], "x")) < 2


@pytest.mark.parametrize("is_lent", [False, True])
def test_windows_go_to_the_device_as_their_image(is_lent):
    def body(np, image):
        windows = np.lib.stride_tricks.sliding_window_view(image[:, ::-1], (4, 4))
        return [windows.reshape(-1, 16).max(1) for _ in range(3)][-1]

    image = clarray.zeros((900, 900))
    numpy.asarray(image)[...] = host = sample(image.shape)
    loan, results = numpy.asarray(image) if is_lent else None, []
    counters = counted(lambda: results.append(body(clarray, image)))
    assert counters.launches and counters.bytes_to_device <= (3 if is_lent else 1) * image.nbytes
    assert_same(results[0], body(numpy, host if loan is None else loan))


def test_a_gpus_driver_is_woken_before_the_device_is_worth_opening():
    program = """if True:
        import sys, time, clarray as np
        from clarray._array.estimates import GPU
        from clarray._array.placement import ledger
        from clarray._runtime.drivers import nvidia
        woken = []
        nvidia.has_card, nvidia.wake = lambda: True, lambda: woken.append(1)
        x = np.linspace(0, 1, 10**6)
        for share in (0.3, 0.6, 0.7):
            ledger.savings[GPU] = share * (GPU.opening + 2 * GPU.building)
            np.exp(x)
            time.sleep(0.2)
            print(len(woken), "pyopencl" in sys.modules)
    """
    process = python(
        "-c", program, CLARRAY_PLACEMENT="auto", CLARRAY_FLOAT64="host", CLARRAY_DEVICE=""
    )
    assert output_of(process) == "0 False\n1 False\n1 False\n"


def test_brief_work_counts_in_full_though_the_rule_sees_little_of_it():
    program = """if True:
        import clarray as np
        from clarray._array.estimates import GPU
        from clarray._array.placement import ledger
        x = np.ones(100_000)
        start = ledger.savings[GPU]
        for _ in range(17 * 20):
            x + x
        print((ledger.savings[GPU] - start) / (17 * 20) / (50_000 - 1000 - 0.75 * GPU.launch))
    """
    assert float(output_of(run(program))) == pytest.approx(1)


def test_a_gpu_at_work_makes_the_zeros_that_numpy_would_have_to_clear(monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", False)
    for size, is_on_host in [(2**12, True), (2**20, False), (2**24, True)]:
        for _ in range(5):
            zeros = clarray.zeros(size, "f4")
        assert zeros._storage.is_on_host == is_on_host and not zeros[-3:].any()


def test_results_of_large_work_do_not_send_their_target_to_the_host(monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", False)
    x, out = on_device(), on_device()
    for k in range(SIDE):
        out[k] = out[:, k] = x.max(axis=0)
    assert not out._storage.is_on_host and out._storage.credit < estimates.GPU.launch


def test_a_middling_array_does_not_cross_at_each_step(monkeypatch):
    def relax(u, source):
        for _ in range(100):
            old = u.copy()
            across, down = old[1:-1, 2:] + old[1:-1, :-2], old[2:, 1:-1] + old[:-2, 1:-1]
            u[1:-1, 1:-1] = (0.5 * across + 0.5 * down) / 2 - 0.1 * source[1:-1, 1:-1]
            u[0], u[-1], u[:, 0], u[:, -1] = u[1], 0, u[:, 1], u[:, -2]
        return u

    monkeypatch.setattr(backend_of(), "is_cpu", False)
    u, source = clarray.zeros((200, 200)), on_device()[:200, :200].copy()
    u[0, 0] = 1
    counters = counted(lambda: relax(u, source))
    assert counters.bytes_to_device + counters.bytes_to_host < 20 * u.nbytes
    start = numpy.zeros(u.shape)
    start[0, 0] = 1
    assert_same(u, relax(start, sample((SIDE, SIDE))[:200, :200]))


@cheap_launches
def test_a_formula_for_an_edge_stays_on_a_gpu_and_a_small_loop_leaves(monkeypatch):
    def edge(np, u):
        across, down = u[1:-1, 0] + u[1:-1, -2], u[2:, -1] + u[:-2, -1]
        u[1:-1, -1] = (across * 0.3 + down * 0.2) / 1.5 - 0.1 * u[1:-1, -1]

    monkeypatch.setattr(backend_of(), "is_cpu", False)
    u, expected = on_device(), sample((SIDE, SIDE))
    counters = counted(lambda: edge(clarray, u))
    assert counters.launches and not counters.bytes_to_host
    small = (u * 2).max(axis=0)
    assert not small._storage.is_on_host
    for _ in range(20):
        small = small * 0.5 + 1
    assert small._storage.is_on_host
    edge(numpy, expected)
    assert_same(u, expected)


@cheap_launches
def test_the_small_end_of_a_loop_uses_the_kernels_of_its_start(monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", False)
    monkeypatch.setattr(placement.ledger, "paid", {})
    x = on_device()
    counters = counted(lambda: [x[:, k] @ x[:, k:] for k in range(SIDE - 400, SIDE - 50)])
    assert counters.launches and not counters.bytes_to_host


def test_a_sweep_by_rows_leaves_a_gpu_once(monkeypatch):
    def sweep():
        for k in list(range(1, SIDE)) * 3:
            image[k] = 0.7 * image[k] + 0.3 * image[k - 1]

    monkeypatch.setattr(backend_of(), "is_cpu", False)
    image = on_device()
    counters = counted(sweep)
    assert image._storage.is_host_only and counters.bytes_to_host < 1.1 * NBYTES


def test_a_gpus_first_structures_need_no_generic_kernel(monkeypatch):
    backend = backend_of()
    monkeypatch.setattr(backend, "is_cpu", False)
    light = Structure(((LOAD[FLOAT32],), (copy_as(FLOAT32), 0)))
    monkeypatch.setattr(thresholds, "early_structures", 0)
    monkeypatch.setattr(state, "structures", {light.steps: light})
    assert is_cold(backend, light, 1000)
    monkeypatch.setattr(thresholds, "early_structures", 1)
    assert not is_cold(backend, light, 1000)
