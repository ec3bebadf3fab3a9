"""NumPy's files and its other submodules, used with device arrays."""

import importlib
import io
import pickle

import numpy
import pytest

import clarray
from tests.support import check, sample


@pytest.mark.parametrize(
    "name", ["ma", "polynomial.chebyshev", "typing", "strings", "exceptions", "lib.recfunctions"]
)
def test_numpys_own_submodules_import_under_our_name(name):
    assert importlib.import_module(f"clarray.{name}") is importlib.import_module(f"numpy.{name}")


@pytest.mark.parametrize("name", ["absent", "_core", "ma.absent"])
def test_other_names_do_not_import(name):
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module(f"clarray.{name}")


def test_comparisons_take_device_arrays_at_any_depth():
    a = clarray.arange(3.0)
    clarray.testing.assert_equal({"key": [a, a.sum()]}, {"key": [[0, 1, 2], 3]})
    clarray.testing.assert_almost_equal(a, desired=a + 1e-9)
    with pytest.raises(AssertionError, match="Mismatched elements: 2 / 3"):
        clarray.testing.assert_equal(a, a * 2)
    assert clarray.testing.assert_raises is numpy.testing.assert_raises
    assert pickle.loads(pickle.dumps(clarray.testing.assert_equal)) is clarray.testing.assert_equal


def test_completion_offers_our_own_submodules():
    assert {"image", "opencl", "special"} <= set(dir(clarray))


def test_masked_arrays_polynomials_and_text():
    def body(np, x):
        masked = np.ma.masked_where(x < 0, x)
        series = np.polynomial.Polynomial.fit(x, x * x, 2)
        values = series(x), np.polynomial.chebyshev.chebval(x, [1, 2, 3]), (masked + x).filled(0)
        text = np.strings.multiply("ab", np.arange(3)), np.char.mod("%.1f", x), np.array2string(x)
        records = np.rec.fromarrays([x, x > 0], names="x,positive")
        return [np.array(v) for v in values], masked.count().item(), repr(text), records.tolist()

    check(body, sample(6), ulps=64)


def test_files_are_numpys_files(tmp_path):
    def body(np, a):
        np.save(tmp_path / "a.npy", a)
        np.savez_compressed(tmp_path / "a.npz", first=a, second=a[0])
        np.savetxt(tmp_path / "a.txt", a)
        a.tofile(tmp_path / "a.bin")
        with np.load(tmp_path / "a.npz") as archive:
            members = [archive["first"], *archive.values()]
        return (
            [(tmp_path / f"a.{kind}").read_bytes() for kind in ("npy", "txt", "bin")],
            [np.load(tmp_path / "a.npy"), *members, pickle.loads(a.dumps()).tolist()],
            np.loadtxt(tmp_path / "a.txt", unpack=True),
            np.genfromtxt(io.StringIO("1,,3"), delimiter=","),
            np.fromfile(tmp_path / "a.bin"),
            np.fromiter(range(3), float),
        )

    check(body, sample((2, 3)).T)


def test_an_object_may_offer_a_device_array_as_its_array():
    def body(np, a):
        class Wrapper:
            def __array__(self, dtype=None, copy=None):
                return np.array(a, dtype, copy=copy)

        results = np.array(Wrapper()), np.diff(Wrapper()), np.asarray(Wrapper())
        np.testing.assert_array_equal(a, Wrapper())
        a[0] = 9
        return results

    check(body, sample(3))
