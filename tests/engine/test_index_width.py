"""The kernels and paths of huge arrays, on small ones. tests/test_huge.py has the real sizes."""

import pytest

import clarray
from clarray._algorithms import histogram, scan, scatter, sort
from clarray._engine.launch import KernelFile
from clarray._engine.plans import common
from clarray._meta import layout
from clarray._runtime.devices import backend_of
from tests.abilities import fails_on_llvmpipe
from tests.support import check, sample


@pytest.fixture
def gpu_schedules(monkeypatch):
    monkeypatch.setattr(backend_of(), "gpu_schedules", True)


@pytest.fixture
def wide(gpu_schedules, fused, monkeypatch):
    """Every fused kernel counts in 64 bits, as it always does in a CPU's schedules."""
    compiler, sources = backend_of().compiler, []
    build = compiler.program

    def noting(*description):
        program = build(*description)
        sources.append(program.source.text)
        return program

    monkeypatch.setattr(compiler, "program", noting)
    monkeypatch.setattr(layout, "_LARGEST_NARROW_INDEX", 0)
    yield
    assert any("long index_t;" in text for text in sources)
    assert not any("int index_t;" in text for text in sources)


WIDE_CASES = {
    "strides": lambda np, a: a[::-1, :, 1:] - a[0, :, :1],
    "tiles": lambda np, a: np.ascontiguousarray(a.transpose(0, 2, 1)),
    "roll": lambda np, a: np.roll(a, 5, 1),
    "argmax": lambda np, a: a.argmax(1),
}


@pytest.mark.parametrize("case", WIDE_CASES)
def test_fused_kernels_that_count_in_64_bits(wide, case, request):
    if case == "argmax":
        fails_on_llvmpipe(request, "Mesa 22 miscompiles a float4 beside a long4")
    check(WIDE_CASES[case], sample((3, 131, 259)))


def test_far_apart_values_of_a_range_choose_64_bits(gpu_schedules, fused):
    check(lambda np: np.arange(0, 9 << 33, 1 << 33) + 1)


def test_sorts_that_count_in_64_bits(schedules, monkeypatch):
    monkeypatch.setattr(sort, "_LONGEST_NARROW_ROW", 0)
    monkeypatch.setattr(sort, "_LONGEST_CHUNK", 2**14)
    # Most elements share their high digit, so its count needs more than 16 bits.
    check(lambda np, a: np.argsort(a, stable=True), sample(2**17 + 99, "i2") + 70)
    if schedules == "cpu":
        check(lambda np, a: np.argsort(a, stable=True), sample((5, 4999), "i2"))
    check(lambda np, a: np.searchsorted(np.arange(-50, 50, dtype="i2"), a), sample(999, "i2"))


def test_the_last_value_wins_across_batches_of_a_scatter(gpu_schedules, monkeypatch):
    monkeypatch.setattr(scatter, "_MOST_CLAIMS", 300)

    def assign(np, a, places, values):
        a[:, places] = values
        return a

    check(assign, sample((3, 200)), sample(1001, "i8"), sample((3, 1001), seed=1))


def test_samples_are_counted_in_batches(gpu_schedules, monkeypatch):
    monkeypatch.setattr(histogram, "_MOST_ATOMICS", 300)
    check(lambda np, a: np.histogram(a, 7, (-3, 3))[0], sample(1001))


def test_a_cpu_takes_very_many_short_lines_in_larger_groups(monkeypatch):
    monkeypatch.setattr(backend_of(), "gpu_schedules", False)
    monkeypatch.setattr(scan, "MAX_GROUPS", 9)
    monkeypatch.setattr(scatter, "MAX_GROUPS", 9)

    def scan_and_assign(np, a):
        totals = a.cumsum(1)
        totals[:, [0, 0]] = a[:, 1:]
        return totals

    check(scan_and_assign, sample((301, 3, 2)))


def test_more_work_groups_than_drivers_count_are_refused(fused, monkeypatch):
    kernels = KernelFile(backend_of(), "scatter/check_indices.cl")
    with pytest.raises(RuntimeError, match="too large for the kernel check_indices"):
        kernels.launch("check_indices", (2**16, 2**16), (1, 1))
    monkeypatch.setattr(common, "MAX_GROUPS", 1)
    with pytest.raises(RuntimeError, match="too large for the kernel fused_"):
        clarray.synchronize(clarray.arange(98_765) + 1)
