"""Long work is launched in short pieces where a desktop might reset the GPU."""

import itertools
import math
import sys

import numpy
import pytest

import clarray
from clarray._engine.plans.gemm import plan_product
from clarray._meta.layout import dense
from clarray._runtime import watchdog
from clarray._runtime.devices import backend_of
from clarray._runtime.limits import forget_plans
from tests.runtime.stand_ins import described, platform_of
from tests.support import check, sample

FLOAT32 = numpy.dtype("f4")


def limits_of(platform, kind="gpu", **properties):
    handle = described("device", **properties)
    platform_of(platform, handle)
    return watchdog.limits_of(handle, kind)


def test_only_a_gpu_that_may_drive_a_display_is_limited():
    unlimited = math.inf, sys.maxsize
    assert limits_of("NVIDIA CUDA", kernel_exec_timeout_nv=0) == unlimited
    assert limits_of("Portable Computing Language", "cpu") == unlimited
    desktop = limits_of("NVIDIA CUDA", kernel_exec_timeout_nv=1, vendor="NVIDIA Corporation")
    integrated = limits_of("Intel(R) OpenCL Graphics", vendor="Intel(R) Corporation")
    assert integrated < desktop < (8192**3, 10**6)


@pytest.mark.parametrize("groups", [(1000,), (7, 1), (50, 9), (3, 400), (1, 1)])
@pytest.mark.parametrize("count", [2, 7, 5000])
def test_pieces_cover_every_group_once_and_in_order(groups, count):
    group = (16, 1)[: len(groups)]
    whole, covered = [n * size for n, size in zip(groups, group, strict=True)], []
    for size, offset in watchdog.pieces_of(whole, group, count, 4):
        assert math.prod(size) // 16 <= max(4, math.prod(groups) / count)
        axes = [range(a, a + n, step) for a, n, step in zip(offset, size, group, strict=True)]
        covered += itertools.product(*axes[::-1])
    assert covered == [*itertools.product(*[*map(range, [0, 0], whole, group)][::-1])]


@pytest.fixture
def impatient(monkeypatch):
    """A watchdog that small arrays provoke. Gives the work-groups of each launch, by kernel."""
    backend = backend_of()
    limits = {"gpu_schedules": True, "compute_units": 2, "longest_launch": 2e5, "longest_walk": 64}
    for name, value in limits.items():
        monkeypatch.setattr(backend, name, value)
    forget_plans()
    yield backend
    forget_plans()


def test_no_group_of_a_large_product_is_too_long_for_a_launch(impatient):
    impatient.longest_launch, impatient.compute_units = limits_of("Intel")[0], 24
    for rows, terms in [(8192, 8192), (640, 800_000)]:
        c, a, b = (dense(FLOAT32, x) for x in [(rows, rows), (rows, terms), (terms, rows)])
        step = plan_product(impatient, True, c, a, b).multiply
        assert step.work >= rows * rows * terms
        assert step.work / math.prod(step.groups) * 24 <= impatient.longest_launch


def updated(np, a, places, values):
    np.left_shift.at(a, places, values)
    return a


def definite(count, order):
    a = sample((count, order, order), "f4")
    return a + a.mT + 8 * order * numpy.eye(order, dtype="f4")


VECTOR = sample(3001, "i4")
# With the kernel that must be cut up.
LONG_WORK = {
    "tiles": ("gemm_tiles", lambda np, a: a @ a.T, sample((150, 90), "i4")),
    "one long tile": ("gemm_tiles", lambda np, a: a @ a.T, sample((20, 9000), "i4")),
    "thin product": ("gemm_direct", lambda np, a: a @ a[:3].T, sample((3000, 40), "i4")),
    "convolve": ("correlate", lambda np, a: np.convolve(a, a[:50]), sample(9001, "i4")),
    "many taps": ("correlate", lambda np, a: np.correlate(a, a[:700], "same"), VECTOR[:900]),
    "accumulate": ("scan_lines", lambda np, a: np.subtract.accumulate(a), VECTOR.astype("f2")),
    "reduce": ("reduce", lambda np, a: np.subtract.reduce(a, 1), VECTOR[1:].reshape(3, 1000)),
    "at": ("scatter_in_order", updated, VECTOR[:3], VECTOR[:900] % 3, VECTOR[:900] // 95 % 2),
    "outer sum": ("reduce", lambda np, a: (a[:, None] ^ a).sum(), VECTOR),
    "outer rows": ("reduce", lambda np, a: (a[:, None] ^ a[:5000]).max(0), VECTOR),
    "elementwise": ("fused", lambda np, a: a[:200, None] // (a | 1), VECTOR),
    "stack": ("solve_small", lambda np, a: np.linalg.det(a), definite(900, 4)),
    "jacobi": ("jacobi", lambda np, a: np.linalg.eigvalsh(a), definite(900, 4)),
}


@pytest.mark.parametrize("name", LONG_WORK)
def test_long_work_takes_several_launches_and_is_right(name, impatient, fused):
    kernel, body, *hosts = LONG_WORK[name]
    with clarray.profile() as counted:
        check(body, *hosts, ulps=30 * (hosts[0].dtype == FLOAT32))
    assert max(count for key, count in counted._calls.items() if kernel in key) >= 4


def test_random_numbers_do_not_depend_on_the_pieces(impatient):
    def draws():
        with clarray.profile() as counted:
            values = clarray.random.default_rng(1, parallel=True).standard_normal(200_000, "f4")
            return values.tolist(), counted.launches

    in_pieces, launches = draws()
    impatient.longest_launch = math.inf
    assert launches >= 4 and draws() == (in_pieces, 1)


def test_long_segments_are_left_to_the_host(impatient):
    with clarray.profile() as counted:
        check(lambda np, a: np.subtract.reduceat(a, [0, 5]), VECTOR)
    assert counted.fallbacks
