"""Ctrl-C at any moment."""

import gc
import sys

import pytest

import clarray
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from tests.runtime.faults import STEPS, check_failure_of_step


class Interrupt(KeyboardInterrupt):
    """Keeps a real Ctrl-C apart from those of the tests."""


class InterruptAtCall:
    """Python looks for signals on entering a function and on leaving a built-in."""

    def __init__(self, count):
        self.count = count

    def __enter__(self):
        sys.setprofile(self._count_down)

    def __exit__(self, *exception):
        sys.setprofile(None)

    def _count_down(self, frame, event, _):
        if event in ("call", "c_return") and frame.f_code.co_filename != __file__:
            self.count -= 1
            if self.count < 0:
                raise Interrupt


@pytest.fixture
def no_memory_is_lost():
    def in_use():
        gc.collect()
        clarray.synchronize()
        return pool.bytes_in_use()

    pool = backend_of().pool
    before = in_use()
    yield
    assert in_use() == before
    assert pool.idle_bytes == sum(size * len(idle) for size, idle in pool._idle.items())


@pytest.mark.parametrize("fusion", [True, False])
def test_an_interrupt_at_any_call(fusion, fused, no_memory_is_lost, monkeypatch):
    monkeypatch.setattr(settings, "fusion", fusion)
    for number in range(len(STEPS)):
        count = 0
        while check_failure_of_step(number, InterruptAtCall(count), Interrupt):
            count += 1 if fusion else 3
        assert count > 3
