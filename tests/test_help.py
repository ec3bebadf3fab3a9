"""`help` shows NumPy's own text, and then ours."""

import functools
import inspect
import pydoc

import numpy
import pytest

import clarray
from clarray._help import DIFFERENCES

OWNERS = """linalg fft random testing lib.stride_tricks lib.scimath ndarray ufunc random.Generator
    random.RandomState""".split()  # noqa: SIM905
# The classes have texts of their own, and the aliases that of `random_sample`. NumPy 2.3 has
# removed `tostring`, which we never had.
OTHER_TEXT = ("ndarray", "ufunc", "ranf", "sample", "tostring")


def both(path):
    return [functools.reduce(getattr, filter(None, path.split(".")), x) for x in (clarray, numpy)]


def functions_of(path):
    ours, theirs = both(path)
    for name in getattr(theirs, "__all__", None) or dir(theirs):
        if (
            name[0] != "_"
            and name not in OTHER_TEXT
            and callable(function := getattr(theirs, name))
        ):
            yield name, getattr(clarray.add if path == "ufunc" else ours, name), function


def words(function):
    return (function.__doc__ or "").split()


@pytest.mark.parametrize("path", ["", *OWNERS])
def test_every_function_ufunc_and_method_has_numpys_text(path):
    found = list(functions_of(path))
    lacking = [name for name, x, y in found if words(x)[: len(words(y))] != words(y)]
    assert found and not lacking


def test_every_difference_is_shown():
    everything = [x for path in ["", *OWNERS] for x in functions_of(path)]
    shown = {name for name, x, _ in everything if DIFFERENCES.get(name, "\0") in (x.__doc__ or "")}
    assert shown == set(DIFFERENCES)


@pytest.mark.parametrize(
    ("path", "ours"),
    [
        ("linalg.svd", "signs of vectors"),
        ("ndarray.sort", "stable"),
        ("maximum", "-0.0"),
        ("add.at", "last bits"),
        ("random.default_rng", "parallel=True"),
    ],
)
def test_help_ends_with_our_differences(path, ours):
    function, original = both(path)
    before, after = pydoc.render_doc(function, renderer=pydoc.plaintext).split("In clarray")
    assert inspect.getdoc(original).splitlines()[-1] in before and ours in after
    assert "In clarray" not in original.__doc__
