"""Child processes of a process that has used a device."""

import os

import pytest

from tests.processes import output_of, python

WORKERS = """
import multiprocessing, sys
import clarray as np

def work(x):
    with np.profile() as counters:
        result = x * 2 + np.arange(3)
        np.synchronize(result)
    return result, counters.launches > 0

if __name__ == "__main__":
    pending = np.arange(3) + 1
    np.synchronize(np.arange(3))
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        result, has_launched = pool.apply(work, [pending])
    print(type(result) is np.ndarray, result.tolist(), has_launched)
"""

# The child leaves by the ordinary way out, with its exit handlers and finalisers.
FORK = """
import gc, os, signal, sys, threading, time
import numpy, pyopencl, clarray as np
from clarray._runtime.devices import lock
{before}
if not (child := os.fork()):
    signal.alarm(20)
    for attempt in {attempts!r}:
        try:
            print(eval(attempt))
        except RuntimeError as error:
            print("refused" if "'spawn' or 'forkserver'" in str(error) else error)
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
{after}
"""

IN_FLIGHT = """
stored = np.asarray(numpy.ones(3, int))
pending = stored + 1
hidden = (x for x in [(stored * 5)[1:]])
stall = np.opencl.Kernel("kernel void stall(volatile global int *x) { while (--*x); }", "stall")
stall(1, None, np.array([2**28 if stored.device.kind == "cpu" else 2**21], "i4"))
uploading = np.asarray(numpy.ones(3, int))
gc.freeze()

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


@pytest.mark.parametrize(
    ("method", "has_device"),
    [
        ("spawn", True),
        pytest.param("forkserver", True, marks=needs_fork),
        pytest.param("fork", False, marks=needs_fork),
    ],
)
def test_only_fresh_processes_have_a_device_of_their_own(method, has_device, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    assert output_of(python(tmp_path / "workers.py", method)) == f"True [2, 5, 8] {has_device}\n"


def check_child(before, outcomes, after):
    process = python("-c", FORK.format(before=before, attempts=list(outcomes), after=after))
    assert output_of(process).splitlines() == [*outcomes.values(), "7", "3"], process.stderr
    assert "Traceback" not in process.stderr


@needs_fork
def test_a_forked_child_has_its_parents_values_on_the_host():
    outcomes = {
        "stored": "[1 1 1]",
        "pending.sum()": "6",
        "next(hidden)": "[5 5]",
        "uploading.fill(2), uploading.prod().item(), np.synchronize()": "(None, 8, None)",
        "np.ones(2**22).cumsum()[-1]": "4194304.0",
        "np.opencl.queue()": "refused",
    }
    check_child(IN_FLIGHT, outcomes, "print(uploading.sum())")


@needs_fork
def test_listing_the_devices_counts_as_use():
    before = "kind = np.devices()[0].kind; pyopencl.Device.platform = property(in_this_process)"
    outcomes = {"np.array([1], device=kind) + 1": "[2]", "np.opencl.queue()": "refused"}
    check_child(NO_DRIVER_IN_A_CHILD + before, outcomes, "print(np.array([3])[0])")
