"""The fields of a large record array work on the device, and no write to them is lost."""

import copy
import io
import pickle

import numpy
import pytest
from numpy.lib import recfunctions

import clarray
from clarray._array import records
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from tests.processes import clarray_run, output_of
from tests.support import assert_same

pytestmark = pytest.mark.needs("float64")

PAIR = numpy.dtype([("u", "f8"), ("v", "f8")])
MIXED = numpy.dtype([("u", "f8"), ("v", "f4"), ("id", "i4"), ("place", "f4", (2,))])
SHAPE = 12, 9


@pytest.fixture(autouse=True)
def few_records(monkeypatch):
    monkeypatch.setattr(records, "_LEAST_RECORDS", 100)
    monkeypatch.setattr(settings, "narrows_float64", False)


def written_on_device(np, dtype=PAIR):
    z = np.zeros(SHAPE, dtype)
    u = z["u"]
    u += np.arange(108.0).reshape(SHAPE)
    z["v"] = 200 - u
    assert np is numpy or not u._storage.is_on_host
    return z, u


def test_a_stencil_on_fields_runs_in_kernels_and_moves_nothing():
    def steps(z):
        whole, u, v = z["u"], z["u"][1:-1, 1:-1], z["v"][1:-1, 1:-1]
        for _ in range(3):
            u += 0.25 * (whole[2:, 1:-1] - whole[1:-1, :-2]) - u * v
            v -= u / 8
            z["v"][0] += 1

    (z, u), (expected, _) = written_on_device(clarray), written_on_device(numpy)
    with clarray.profile() as counted:
        steps(z)
    assert counted.launches >= 9 and not counted.bytes_to_host + counted.bytes_to_device
    steps(expected)
    assert (z == expected).all() and u.base is z and u.strides == expected.strides


def through(write):
    def use(np, z):
        write(np, z)
        return ()

    return use


def held(np, z):
    """Writes go both ways for as long as something cut from the records lives."""
    row, one, flat = z[2], z[3, 4], z.view("u1")
    z["u"] += 1
    row["v"] -= 5
    one["u"] = 7
    flat[0, :8] = 0
    z["u"] *= 3
    return row.copy(), one.copy()


def read_only(np, z):
    z.flags.writeable = False
    for key in ("u", 0):
        with pytest.raises(ValueError, match="read-only"):
            z[key] = 0
    z.setflags(write=True)
    return ()


def saved(np, z):
    file = io.BytesIO()
    np.save(file, z)
    return [numpy.load(io.BytesIO(file.getvalue()))]


USES = {
    "element": through(lambda np, z: z[1, 2].__setitem__("u", -1)),
    "rows": through(lambda np, z: z.__setitem__(0, z[5])),
    "mask": through(lambda np, z: z.__setitem__(z["u"] > 50, 3)),
    "masked field": through(lambda np, z: z["v"].__setitem__(m := z["u"] > 50, z["u"][m] * 2)),
    "field of a slice": through(lambda np, z: z[2:5]["u"].fill(9)),
    "several fields": through(lambda np, z: z[["u", "v"]].__setitem__(1, (4, 5))),
    "sort": through(lambda np, z: z.sort(order="v")),
    "copyto": through(lambda np, z: np.copyto(z, z[::-1].copy())),
    "NumPy's copyto": through(lambda np, z: numpy.copyto(z, z[::-1].copy())),
    "out": through(lambda np, z: np.take(z.copy(), range(11, -1, -1), 0, out=z)),
    "shuffle": through(lambda np, z: np.random.default_rng(0).shuffle(z)),
    "flat": through(lambda np, z: setattr(z, "flat", z[4, 4].copy())),
    "asarray": through(lambda np, z: np.asarray(z)["u"].fill(2)),
    "NumPy's asarray": through(lambda np, z: numpy.asarray(z)["u"].fill(2)),
    "recarray": through(lambda np, z: setattr(z.view(numpy.recarray), "u", 6)),
    "readinto": through(lambda np, z: io.BytesIO(bytes(40)).readinto(z)),
    "iteration": through(lambda np, z: [row["u"].fill(k) for k, row in enumerate(z)]),
    "shape": through(lambda np, z: z.resize(9, 12)),
    "held": held,
    "read-only": read_only,
    "saved": saved,
    "text": lambda np, z: (repr(z), str(z), f"{z}", z.tolist()[3][2][:2], bytes(z), len(z)),
    "copies": lambda np, z: (
        z.copy(),
        copy.deepcopy(z),
        np.array(z),
        pickle.loads(pickle.dumps(z)),
    ),
    "functions": lambda np, z: (np.sort(z, order="v"), np.concatenate([z, z]), np.zeros_like(z)),
    "where": lambda np, z: (np.where(z["u"] > 9, z, z[::-1]), z != z[0], np.argsort(z, order="v")),
    "recfunctions": lambda np, z: [recfunctions.drop_fields(z, "u", usemask=False)],
}


@pytest.mark.parametrize("dtype", [PAIR, MIXED], ids=["pair", "mixed"])
@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_every_way_to_the_records_meets_the_fields(use, dtype):
    def body(np):
        z, u = written_on_device(np, dtype)
        earlier = u + 1
        results = [*use(np, z)]
        u *= 2
        return [
            x if isinstance(x, str | bytes | int) else numpy.array(x)
            for x in (*results, z, earlier)
        ]

    for got, expected in zip(body(clarray), body(numpy), strict=True):
        numpy.testing.assert_array_equal(got, expected, strict=True)


def test_fields_return_to_the_device_after_a_loan_but_not_after_many():
    z, u = written_on_device(clarray)
    z[0] = z[1]
    u += 1
    assert not u._storage.is_on_host
    for k in range(2000):
        z[0, 0] = k, k
    u += 1
    assert u._storage.is_on_host and z[0, 0].item() == (2000, 1999)


def test_resizing():
    z, u = written_on_device(clarray)
    with pytest.raises(ValueError, match="cannot resize"):
        z.resize(200)
    del u
    z.resize(200)
    assert_same(z["u"], numpy.r_[:108.0, [0] * 92])


def test_bad_keys_raise_numpys_errors():
    z, _ = written_on_device(clarray)
    with pytest.raises(ValueError, match="no field of name w"):
        z["w"]
    with pytest.raises(ValueError, match="could not broadcast"):
        z["u"] = clarray.ones(5)
    with pytest.raises(IndexError):
        z[12]


@pytest.mark.parametrize(
    "dtype",
    ["u1,f8", "f8,U2", "f8,O", "f8,>f8", "f8,f4", numpy.dtype("u1,f8", align=True)],
    ids=str,
)
def test_other_records_stay_numpys(dtype):
    assert type(clarray.zeros(SHAPE, dtype)) is type(clarray.zeros(99, PAIR)) is numpy.ndarray


def test_the_rule_takes_large_fields_to_the_device(monkeypatch):
    backend_of()
    monkeypatch.setattr(settings, "placement", "auto")
    z = clarray.zeros(2**21, PAIR)
    u, v = z["u"], z["v"]
    with clarray.profile() as counted:
        for _ in range(20):
            u += clarray.exp(v)
    assert counted.launches and z[-1].item() == (20, 0)


def test_libraries_get_numpys_array_under_clarray_run(tmp_path):
    (script := tmp_path / "script.py").write_text("""
import numpy as np, pandas
z = np.zeros(40_000, [("u", float), ("v", float)])
z["u"] += np.arange(40_000)
frame = pandas.DataFrame(z)
print(type(z) is np.ndarray, isinstance(z, np.ndarray), frame.u.sum(), np.rec.array(z).u[-1])
print(pandas.Series([0]).map(lambda _: type(z["u"]).__module__)[0])
""")
    assert (
        output_of(clarray_run(script, CLARRAY_FLOAT64="host"))
        == "True True 799980000.0 39999.0\nclarray\n"
    )
