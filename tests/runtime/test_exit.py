"""Finalisers and daemon threads at the end of a process, and a disk without room."""

import pytest

import clarray
from clarray._runtime.drivers import scratch
from tests.processes import clarray_run, output_of, python
from tests.runtime.stand_ins import reopened

FINALISER = """
import {module} as np

class Log:
    def __init__(self):
        self.pending = np.arange(300_000) * 3 + 1
        self.strided = np.arange(9)[::-4]

    def __del__(self):
        print(len(self.pending.tobytes()), self.pending[7], self.strided.tolist())
        self.pending[1:] += 2
        print(self.pending.sum(), np.sort(-self.pending)[0], (self.pending[:2] * 2).tolist())

log = Log()
"""
FINALISED = "2400000 22 [8, 4, 0]\n135000449998 -900000 [2, 12]\n"


@pytest.mark.parametrize("way", [python, clarray_run])
def test_a_finaliser_can_use_pending_arrays(way, tmp_path):
    program = FINALISER.format(module="clarray" if way is python else "numpy")
    process = way("-c", program, TMPDIR=str(tmp_path))
    assert (output_of(process), process.stderr) == (FINALISED, "")
    assert not list(tmp_path.glob("clarray*"))


def test_a_finaliser_can_have_a_kernel_built(tmp_path):
    cold = "import os, sys; os.environ['CLARRAY_CACHE_DIR'] = sys.argv[1]"
    process = python("-c", FINALISER.format(module="clarray") + cold, tmp_path)
    assert (output_of(process), process.stderr) == (FINALISED, "")
    assert list(tmp_path.glob("kernels/*"))


# In a module of their own, since a thread's frames would keep the finaliser's globals alive.
BUSY = """
import queue, threading, time
requests, answers = queue.Queue(), queue.Queue()

def start(np):
    from clarray._runtime.devices import lock

    def hog():
        while True:
            with lock:
                (np.arange(9) * 2).sum().item()
                time.sleep(0.01)
            time.sleep(0.001)

    def serve():
        answers.put(np.arange(requests.get()).sum().item())

    for work in (hog, hog, serve):
        threading.Thread(target=work, daemon=True).start()

def ask():
    requests.put(5)
    print(answers.get())
"""


def test_daemon_threads_serve_exit_handlers_and_block_no_finaliser(tmp_path):
    (tmp_path / "busy.py").write_text(BUSY)
    program = "import atexit, busy, signal; atexit.register(busy.ask); signal.alarm(120)"
    program += FINALISER.format(module="clarray") + "busy.start(np)"
    process = python("-c", program, cwd=tmp_path)
    assert (output_of(process), process.stderr) == ("10\n" + FINALISED, "")


@pytest.mark.parametrize("placement", ["auto", "device"])
def test_no_room_for_temporary_files(placement):
    program = """if True:
        import resource, sys
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))
        import clarray as np, numpy
        print(np.asarray(numpy.arange(10**6)).sum())
    """
    process = python("-c", program, CLARRAY_PLACEMENT=placement)
    assert output_of(process) == "499999500000\n"


def test_a_disk_that_fills_up_later_raises_before_pocl_can_abort(fused, monkeypatch):
    device = reopened(monkeypatch)
    pending = clarray.arange(5, device=device) * 3 - 1
    with monkeypatch.context() as patch:
        patch.setattr(device._backend.compiler, "_writes_files", True)
        patch.setattr(scratch, "has_room", lambda folder, nbytes: False)
        with pytest.raises(OSError, match="no room"):
            pending.tolist()
    assert pending.tolist() == [-1, 2, 5, 8, 11]


def test_a_finaliser_does_not_wait_for_the_threads_of_a_large_transfer():
    program = """if True:
        import signal, clarray as np
        from clarray._runtime.devices import backend_of
        signal.alarm(120)
        backend_of().is_cpu = False
        class Log:
            def __del__(self):
                import colorsys  # nothing has imported it, as with some module that a driver needs
                print(self.x.tobytes().count(3))
        log = Log()
        log.x = np.full(2**24, 3, "u1")
        log.x.tobytes()
    """
    process = python("-c", program)
    assert (output_of(process), process.stderr) == (f"{2**24}\n", "")
