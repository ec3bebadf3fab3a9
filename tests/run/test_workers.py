"""Programs that start processes print the same under `clarray run` as under `python`."""

import os

import pytest

from tests.processes import clarray_run, output_of, python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

# No guard for __main__, and workers that reach the parent's arrays in every ordinary way.
FORKING = """
import collections, concurrent.futures, dataclasses, functools, multiprocessing
import numpy as np
from numpy import sqrt, zeros
from numpy.linalg import norm

print("top level")
fork = multiprocessing.get_context("fork")
table = np.arange(12).reshape(3, 4) * 2
column, empty, frozen = table[::-1, 1], table[:0], np.broadcast_to(table[0], (2, 4))
nested = {"list": [table + 1], "pair": collections.namedtuple("Pair", "a b")((table + 2,), np.abs)}
rng, halve = np.random.default_rng(3), np.vectorize(lambda x: x // 2)
draw, shifted = rng.integers, functools.partial(np.add, table[0])
np.random.seed(4)

@dataclasses.dataclass(slots=True)
class Slotted:
    values: object

class Model:
    shared = table + 3
    def __init__(self):
        self.weights, self.inner = table + 4, Slotted(table + 5)

def closure(values):
    return lambda k: values[k]

model, row = Model(), closure(table + 6)

def work(task, default=table + 7, *, keyword=table + 8):
    k, given = task
    table[0, 1] = -1
    parts = [column, empty, nested["list"][0], nested["pair"].b(nested["pair"].a[0]), default,
             keyword, Model.shared, model.weights, model.inner.values, row(k), halve(given),
             shifted(1), zeros(2) + sqrt(np.ones(2)), np.fft.fft(np.ones(2)), norm(table[2, :1])]
    return [part.tolist() for part in parts], frozen.flags.writeable, isinstance(given, np.ndarray)

def draws():
    return draw(99, size=2).tolist(), rng.random(2).tolist(), np.random.randint(99, size=2).tolist()

def double(x):
    return x * 2

def report(values):
    print(values.sum(), draws(), flush=True)

with fork.Pool(2) as pool:
    print(pool.map(work, enumerate(np.split(np.arange(6), 3))))
    print([int(total) for total in pool.map(np.sum, list(table))])
table[1, 1] = 100
table += 1
with concurrent.futures.ProcessPoolExecutor(2, fork) as pool:
    print((np.stack(list(pool.map(double, table))) + table).tolist())
    print(pool.submit(work, (0, table)).result(), flush=True)
process = fork.Process(target=report, args=(table[1:] * 3,))
process.start()
process.join()
print(process.exitcode, table.tolist(), draws())
"""

# Takes the way of a GPU, whose memory a child does not inherit.
AS_ON_A_GPU = """
from clarray._runtime.devices import backend_of
backend_of().is_cpu = False
"""

SPAWNING = """
import concurrent.futures, multiprocessing
import numpy as np, scipy.ndimage

def work(x):
    return scipy.ndimage.maximum_filter(np.cumsum(x), 2) + np.ones(3, int)

if __name__ == "__main__":
    x = np.arange(3) * 2
    for context in map(multiprocessing.get_context, ["spawn", "forkserver", "fork"]):
        with context.Pool(1) as pool:
            print((pool.apply(work, [x]) + x).tolist(), pool.map(scipy.ndimage.sum, [x]))
            print(pool.map(np.sqrt, [x * x]), pool.apply(np.random.default_rng(1).random))
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(pool.submit(np.linalg.norm, x).result(), list(pool.map(work, [x])))
"""


@pytest.mark.needs("float64")
@pytest.mark.parametrize(
    ("prelude", "program"),
    [("", FORKING), (AS_ON_A_GPU, FORKING), ("", SPAWNING)],
    ids=["fork", "fork with copies", "every start method"],
)
def test_pools_of_workers(prelude, program, tmp_path):
    script = tmp_path / "program.py"
    script.write_text(program)
    expected = output_of(python(script))
    script.write_text(prelude + program)
    process = clarray_run(script, CLARRAY_FALLBACK="ignore")
    assert (output_of(process), process.stderr) == (expected, "")
