"""Child processes of a process that has used a device."""

import os

import pytest

from tests.processes import output_of, python

WORKERS = """
import multiprocessing, sys
import clarray as np

def work(x):
    return x * 2 + np.arange(3)

if __name__ == "__main__":
    pending = np.arange(3) + 1
    np.synchronize(np.arange(3))
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        result = pool.apply(work, [pending])
    print(type(result) is np.ndarray, result.tolist())
"""

# The child leaves by the ordinary way out, with its exit handlers and finalisers.
FORK = """
import os, signal, sys, threading, time
import numpy, pyopencl, clarray as np
from clarray._runtime.devices import lock
{before}
if not (child := os.fork()):
    signal.alarm(20)
    for attempt in {attempts!r}:
        try:
            exec(attempt)
        except RuntimeError as error:
            print(error)
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
{after}
"""

IN_FLIGHT = """
stored = np.asarray(numpy.ones(3, int))
pending = stored + 1
stall = np.opencl.Kernel("kernel void stall(volatile global int *x) { while (--*x); }", "stall")
stall(1, None, np.array([2**28 if stored.device.kind == "cpu" else 2**21], "i4"))
uploading = np.asarray(numpy.ones(3, int))

def hold_the_lock():
    with lock:
        holding.set()
        time.sleep(0.1)

holding = threading.Event()
threading.Thread(target=hold_the_lock).start()
holding.wait()
"""

NO_DRIVER_IN_A_CHILD = """
def in_this_process(device, process=os.getpid(), platform=pyopencl.Device.platform):
    assert os.getpid() == process
    return platform.__get__(device)
"""

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.mark.parametrize("method", ["spawn", pytest.param("forkserver", marks=needs_fork)])
def test_fresh_processes_have_a_device_of_their_own(method, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    assert output_of(python(tmp_path / "workers.py", method)) == "True [2, 5, 8]\n"


def check_refusals(before, attempts, after):
    process = python("-c", FORK.format(before=before, attempts=attempts, after=after))
    *errors, status, result = output_of(process).splitlines()
    assert len(errors) == len(attempts), process.stderr
    assert all("'spawn' or 'forkserver'" in error for error in errors)
    assert (status, result) == ("7", "3") and "Traceback" not in process.stderr


@needs_fork
def test_a_forked_child_gets_errors_and_can_exit():
    attempts = ["print(stored)", "print(pending)", "stored.sum()", "stored[0] = 2"]
    attempts += ["np.array([1])", "np.synchronize()", "np.opencl.queue()", "stored.prod()"]
    check_refusals(IN_FLIGHT, attempts, "print(uploading.sum())")


@needs_fork
def test_listing_the_devices_counts_as_use():
    before = "kind = np.devices()[0].kind; pyopencl.Device.platform = property(in_this_process)"
    attempts = ["np.array([1])", "np.array([1], device=kind)"]
    check_refusals(NO_DRIVER_IN_A_CHILD + before, attempts, "print(np.array([3])[0])")
