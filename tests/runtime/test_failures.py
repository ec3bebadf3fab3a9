"""Builds, launches and commands that fail."""

import numpy
import pyopencl
import pytest

import clarray
from clarray._runtime import backend as backend_module
from clarray._runtime.devices import backend_of
from tests.runtime.stand_ins import reopened


@pytest.fixture
def device(monkeypatch):
    """One that has no kernels and may be ruined."""
    return reopened(monkeypatch)


@pytest.mark.parametrize(
    ("operation", "name"), [(clarray.tanh, "tanh"), (clarray.sort, "sort"), (clarray.sum, "reduce")]
)
def test_a_failed_build_names_the_operation(device, tier, operation, name, monkeypatch):
    x, compiler = clarray.asarray(numpy.zeros(3, "f4"), device=device), device._open().compiler
    monkeypatch.setattr(compiler, "_options", f"{compiler._options} -Dkernel=nonsense")
    with pytest.raises(RuntimeError, match=rf"(?s)building the kernel \S*{name}.*nonsense"):
        operation(x).tolist()
    assert x.tolist() == [0, 0, 0]


@pytest.fixture(autouse=True)
def every_launch_has_an_event(monkeypatch):
    """The faults are planted in pyopencl's launch."""
    monkeypatch.setattr(backend_module, "IS_COMPILED", False)  # for the devices to be opened
    monkeypatch.setattr(backend_of(), "launches_per_event", 1)
    monkeypatch.setattr(backend_of()._direct, "room", 0)


def test_a_refused_launch_names_the_operation_and_can_be_repeated(tier, monkeypatch):
    def with_too_large_a_group(queue, kernel, *sizes):
        return pyopencl.enqueue_nd_range_kernel(queue, kernel, (2**20,), (2**20,))

    pending = clarray.tanh(clarray.asarray(numpy.zeros(3, "f4")))
    with monkeypatch.context() as patch:
        patch.setattr(backend_module, "_enqueue", with_too_large_a_group)
        with pytest.raises(RuntimeError, match=r"launching the kernel \S*tanh.*INVALID_WORK"):
            pending.tolist()
    assert pending.tolist() == [0, 0, 0]


class FailedEvent:
    """PoCL 3.0 aborts the process on a real one."""

    command_execution_status = -5


@pytest.mark.parametrize(
    "notice",
    [
        lambda x: x.tolist(),
        lambda x: x._storage.backend.finish(),
        lambda x: [x.sum() for _ in range(2000)],
    ],
    ids=["read", "wait", "full queue"],
)
def test_a_kernel_that_fails_later_is_named_even_if_the_next_ones_run(device, notice, monkeypatch):
    x = clarray.asarray(numpy.zeros(3, "f4"), device=device)
    with monkeypatch.context() as patch:
        patch.setattr(backend_module, "_enqueue", lambda *launch: FailedEvent())
        x[1:] = clarray.tanh(x[1:].copy()).sum()
    x += x.sum()
    for attempt in (notice, lambda x: x.tolist(), lambda x: clarray.empty(2, device=device)):
        with pytest.raises(RuntimeError, match=r"(generic|fused|reduce)_\w+ failed on .* -5"):
            attempt(x)


@pytest.mark.parametrize("has_watchdog", [True, False])
def test_the_watchdog_is_named_where_it_may_have_struck(device, has_watchdog, monkeypatch):
    x = clarray.asarray(numpy.zeros(3, "f4"), device=device)
    device._backend.longest_launch = 1e9 if has_watchdog else numpy.inf
    monkeypatch.setattr(backend_module, "_enqueue", lambda *launch: FailedEvent())
    with pytest.raises(RuntimeError, match="are lost") as caught:
        x.sum().item()
    assert ("watchdog" in str(caught.value)) == has_watchdog
