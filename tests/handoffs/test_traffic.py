"""What hand-offs cost in copies, and that the work around them stays on the device."""

import json

import pytest

from tests.handoffs.support import DEFAULTS
from tests.processes import clarray_run, output_of

PROGRAM = """
import json, tracemalloc
import clarray, numpy as np
from matplotlib.figure import Figure
from scipy import ndimage, special, stats

def step(u):
    return np.sin(u) * np.cos(u) + np.exp(-u * u)

def run(u, steps):
    for _ in range(steps):
        u = step(u)
    clarray.synchronize(u)
    return u

def traffic(work):
    with clarray.profile() as p:
        work()
    return {"down": p.bytes_to_host / SIZE, "up": p.bytes_to_device / SIZE, "launches": p.launches}

def plotting(draw):
    u, axes = run(start, 60), Figure().subplots()
    def rounds():
        nonlocal u
        for _ in range(3):
            draw(axes, u)
            u = run(u, 50)
    return traffic(rounds)

def columns(function):
    table = np.ones((1000, 400))
    for j in range(400):  # the table may move once
        function(table[:, j])
    tracemalloc.start()
    moved = traffic(lambda: [function(table[:, j]) is None for j in range(400)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / table.nbytes, (moved["down"] + moved["up"]) * SIZE / table.nbytes

clarray._runtime.devices.backend_of()  # open, as after a second of large work
start = np.linspace(0, 1, 2**20, dtype="f4").reshape(1024, 1024)
SIZE = start.nbytes
filtered, arrays = ndimage.uniform_filter(start), [start + 1, start + 2]
stats.describe(arrays, axis=None)
out = np.empty_like(start)
print(json.dumps({
    "imshow": plotting(lambda axes, u: axes.imshow(u)),
    "contourf": plotting(lambda axes, u: axes.contourf(u)),
    "result": [type(filtered).__module__, filtered._storage.is_lent()],
    "work on a result": traffic(lambda: run(filtered, 50)),
    "list": [[type(x).__module__, x._storage.is_lent()] for x in arrays],
    "loan": [ndimage.uniform_filter(start, output=out) is out, out._storage.is_lent()],
    "copy": type(clarray.asnumpy(start)).__module__ + type(start.to_numpy()).__module__,
    "columns": [columns(f) for f in (special.j0, lambda x: x.tobytes(), lambda x: ndimage.sum(x))],
}))
"""


@pytest.fixture(scope="module")
def seen():
    return json.loads(output_of(clarray_run("-c", PROGRAM, **DEFAULTS)))


@pytest.mark.parametrize("plot", ["imshow", "contourf"])
def test_a_loop_that_plots_computes_on_the_device_in_between(seen, plot):
    assert 0 < seen[plot]["down"] <= 3 and seen[plot]["up"] <= 2 * 3
    assert seen[plot]["launches"] >= 3


def test_a_large_result_is_accelerated(seen):
    assert seen["result"] == ["clarray", False]
    assert seen["work on a result"]["launches"] > 0 and seen["work on a result"]["up"] <= 1


def test_loans_end_with_the_call(seen):
    assert seen["list"] == [["clarray", False]] * 2
    assert seen["loan"] == [True, False]


def test_a_copy_that_was_asked_for_stays_numpys(seen):
    assert seen["copy"] == "numpynumpy"


def test_a_call_on_each_column_does_not_copy_the_table(seen):
    for peak, moved in seen["columns"]:
        assert peak < 0.5 and moved <= 1
