"""Ctrl-C at any moment."""

import contextlib
import gc
import signal
import sys
import threading

import numpy
import pyopencl
import pytest

import clarray
from clarray._meta.settings import IS_COMPILED, settings
from clarray._runtime.compiler import Compiler
from clarray._runtime.devices import backend_of, lock
from clarray._runtime.locking import RLock, holding
from tests.processes import output_of, python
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
            assert not lock._is_owned()
            count += 1 if fusion else 3
        assert count > (0 if IS_COMPILED else 3)  # compiled, a step may make few calls of Python


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that signals")
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_real_signal_leaves_no_lock_held(is_ours):
    """A plain RLock is left held by a good share of these on Python 3.14."""

    def interrupt(*_):
        raise Interrupt

    def take_turns():
        signal.setitimer(signal.ITIMER_REAL, 2e-5)
        while True:
            with guard:
                pass

    taken = RLock() if is_ours else threading.RLock()
    guard, handler = taken if is_ours else holding(taken), signal.signal(signal.SIGALRM, interrupt)
    try:
        for _ in range(2000):
            with contextlib.suppress(Interrupt):
                take_turns()
            assert not taken._is_owned()
    finally:
        signal.signal(signal.SIGALRM, handler)


@contextlib.contextmanager
def interrupted_soon():
    """Ctrl-C comes while the block runs, and must end it."""
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)


@contextlib.contextmanager
def stalled_device():
    """Work that lasts as long as the block. A wait that ignores Ctrl-C fails the test."""
    backend, released = backend_of(), []
    gate = pyopencl.UserEvent(backend._context)
    stall = pyopencl.enqueue_barrier(backend._current_queue(), wait_for=[gate])
    backend._count_command("a stall", stall)

    def release():
        released.append(True)
        gate.set_status(pyopencl.command_execution_status.COMPLETE)

    rescue = threading.Timer(20, release)
    rescue.start()
    try:
        yield
        assert not released
    finally:
        rescue.cancel()
        if not released:
            release()


WAITS = {
    "read": lambda x: x.tolist(),
    "element": lambda x: int(x[2]),
    "synchronize": lambda x: clarray.synchronize(),
    "upload": lambda x: clarray.asarray(numpy.zeros(2**14, int)),
    "large upload": lambda x: clarray.asarray(numpy.zeros(2**21, int)),
    "lending": numpy.asarray,
    "full queue": lambda x: [x[1:].fill(2) or x.sum() for _ in range(2000)],
}


@pytest.mark.needs("long loops")  # without which each launch is waited for by the driver
@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_ctrl_c_ends_a_wait_and_leaves_arrays_usable(wait):
    array = clarray.asarray(numpy.full(5, 2))
    pending = array * 3
    with stalled_device(), interrupted_soon():
        wait(array)
    assert (array + pending).tolist() == [8] * 5


ENDLESS = """
import os, signal, threading, clarray as np
signal.signal(signal.SIGINT, signal.default_int_handler)
source = "kernel void spin(volatile global int *x) { while (*x); }"
spin, x = np.opencl.Kernel(source, "spin"), np.zeros(1, "i4")
spin(1, None, x)
x += 1
np.synchronize()
spin(1, None, x)
signal.alarm(60)
threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    print(x)
except KeyboardInterrupt:
    print("interrupted", flush=True)
os._exit(0)
"""


@pytest.mark.needs("long loops")
def test_ctrl_c_ends_the_wait_for_an_endless_kernel_on_a_tiny_array(tmp_path):
    if not backend_of().is_cpu:
        pytest.skip("an endless kernel would hang a GPU")
    assert output_of(python("-c", ENDLESS, TMPDIR=str(tmp_path))) == "interrupted\n"


def test_ctrl_c_ends_the_wait_for_a_build(monkeypatch):
    may_finish, build = threading.Event(), Compiler._build
    finished = []

    def slow_build(*args):
        finished.append(may_finish.wait(20))
        return build(*args)

    monkeypatch.setattr(Compiler, "_build", slow_build)
    kernel = clarray.opencl.Kernel("kernel void one(global int *x) { *x = 1; }", "one")
    x = clarray.zeros(1, "i4")
    with interrupted_soon():
        kernel(1, None, x)
    assert not finished
    may_finish.set()
    kernel(1, None, x)
    assert x.tolist() == [1]


def test_an_interrupted_staged_transfer_spoils_no_later_one(monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", False)
    host = numpy.arange(3 * 2**20)
    array = clarray.asarray(host)
    for count in range(0, 200, 23):
        with contextlib.suppress(Interrupt), InterruptAtCall(count):
            clarray.asarray(-host) if count % 2 else array.to_numpy()
        assert numpy.array_equal(clarray.asarray(host + count).to_numpy(), host + count)
