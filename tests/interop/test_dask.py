import os
import signal
import time
import tomllib

import dask
import dask.array as da
import distributed
import numpy
import pytest

import clarray
import clarray.dask
from tests.processes import ROOT, output_of, python
from tests.support import assert_same, sample

HOST = sample((12, 12))


def smooth(block):
    return block + numpy.roll(block, 1, 0) + numpy.roll(block, -1, 1)


WORK = {
    "reductions": lambda x: (x.sum(0), (x * x).mean(), x.max(1), x.std(0)),
    "matmul": lambda x: (x @ x.T, da.tensordot(x, x, 1), da.einsum("ij,kj->i", x, x)),
    "stencil": lambda x: (x.map_overlap(smooth, depth=1, boundary="periodic"),),
    "moving": lambda x: (x.rechunk(5)[1:, ::2], da.concatenate([x, x]), x[[3, 0]], x.cumsum(0)),
    "selection": lambda x: (x[x > 0], da.where(x > 0, x, 0), da.percentile(x.ravel(), [30])),
}


def assert_as_numpy_chunks(results, name):
    with dask.config.set(scheduler="synchronous"):
        expected = dask.compute(*WORK[name](da.from_array(HOST, 6)))
    assert_same(results, expected, ulps=16)


@pytest.mark.parametrize("name", WORK)
def test_threaded_scheduler(name):
    x = da.from_array(clarray.asarray(HOST), 6, asarray=False)
    assert_as_numpy_chunks(dask.compute(*WORK[name](x), scheduler="threads"), name)


def test_positions_of_extremes():
    # Dask keeps these in record arrays, which live on the host.
    x = da.from_array(clarray.asarray(HOST), 6, asarray=False)
    assert x.argmax(1).compute().tolist() == HOST.argmax(1).tolist()


def test_backend_setting():
    with dask.config.set({"array.backend": "clarray"}):
        made = [da.ones(5, chunks=2), da.full((2, 3), 7, chunks=2), da.arange(5, chunks=2)]
        draws = [
            da.random.default_rng(1).random(5, chunks=2),
            da.random.RandomState(1).normal(size=5),
        ]
        moved = da.from_array(HOST, 6).to_backend()
    expected = [numpy.ones(5), numpy.full((2, 3), 7), numpy.arange(5)]
    expected += [
        da.random.default_rng(1).random(5, chunks=2),
        da.random.RandomState(1).normal(size=5),
    ]
    assert_same(dask.compute(*made, *draws, moved), dask.compute(*expected, HOST))
    assert type(moved.to_backend("numpy").compute()) is numpy.ndarray


def test_tokens_and_sizes():
    a = clarray.asarray(HOST)
    assert dask.base.tokenize(a) == dask.base.tokenize(a.copy()) != dask.base.tokenize(a + 1)
    assert dask.sizeof.sizeof(a) == HOST.nbytes


def test_dask_finds_the_entry_points_by_itself(tmp_path):
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    (info := tmp_path / "clarray-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: clarray\nVersion: 0\n")
    (info / "entry_points.txt").write_text(
        "".join(f"[{name}]\nclarray = {group['clarray']}\n" for name, group in groups.items())
    )
    program = (
        "import dask, dask.array as da\n"
        "with dask.config.set({'array.backend': 'clarray'}): x = da.ones(3).compute()\n"
        "assert type(x).__module__ == 'clarray' and dask.sizeof.sizeof(x.copy()) == 24"
    )
    output_of(python("-c", program, PYTHONPATH=str(tmp_path)))


def test_a_cluster_takes_a_name_as_one_device(monkeypatch):
    monkeypatch.setattr(distributed, "SpecCluster", lambda workers, scheduler: workers)
    (worker,) = clarray.dask.local_cluster(clarray.devices()[0].kind).values()
    assert worker["options"]["env"] == {"CLARRAY_DEVICE": "0"}


def slowly(block):
    time.sleep(0.3)
    return block


def test_a_cluster_survives_the_death_of_a_worker():
    device = clarray.devices()[0]
    with (
        clarray.dask.local_cluster([device, device]) as cluster,
        distributed.Client(cluster) as client,
    ):
        processes = client.run(os.getpid)
        assert len(set(processes.values()) - {os.getpid()}) == 2
        x = da.from_array(HOST, 6).to_backend("clarray").persist()
        distributed.wait(x)
        x = x.map_blocks(slowly, meta=x._meta)
        futures = {name: client.compute(list(WORK[name](x))) for name in WORK}
        victim = next(worker for worker, keys in client.has_what().items() if keys)
        assert not all(future.done() for group in futures.values() for future in group)
        os.kill(processes[victim], signal.SIGKILL)
        results = {name: client.gather(group) for name, group in futures.items()}
        assert_same(x.to_backend("numpy").compute().tolist(), HOST.tolist())
    for name in WORK:
        assert_as_numpy_chunks(results[name], name)
