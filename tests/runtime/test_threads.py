"""Threads that work on arrays of their own and read shared ones."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import clarray
from tests.runtime.faults import STATES, STEPS, run_steps, values

THREADS = 8


@pytest.fixture(autouse=True)
def restless_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def together(work):
    """The results of `work(0)`, `work(1)` and so on, which start at the same moment."""
    start = threading.Barrier(THREADS)

    def wait_and_work(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(wait_and_work, range(THREADS)))


def test_each_thread_has_its_own_arrays(tier):
    for _ in range(10):
        assert together(lambda _: values(run_steps(STEPS, clarray))) == [STATES[-1]] * THREADS


def test_threads_read_shared_pending_arrays(tier):
    def work(np, shared, number):
        own = shared["t"] + number
        own += shared["u"][::-1]
        own[1:] += shared["a"][:-1]
        return own.tolist(), int(shared["u"].sum()), int(shared["a"][number]), values(shared)

    host = run_steps(STEPS[:6], numpy)
    expected = [work(numpy, host, number) for number in range(THREADS)]
    for _ in range(25):
        shared = run_steps(STEPS[:6], clarray)
        assert together(lambda number, shared=shared: work(clarray, shared, number)) == expected


def test_a_source_is_written_while_other_threads_build_on_its_readers():
    def work(number):
        if not number:
            source[1:] = 0
            return None
        mine = readers.pop()
        for _ in range(10):
            mine += 1
            mine = mine + 1
        return mine

    for _ in range(150):
        source = clarray.asarray(numpy.ones(4, int))
        readers = [source * 2 for _ in range(THREADS - 1)]
        assert [x.tolist() for x in together(work)[1:]] == [[22] * 4] * (THREADS - 1)
