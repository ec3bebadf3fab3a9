"""Running one call on SciPy and on `clarray.scipy`, and comparing the outcomes."""

import functools
import warnings

import numpy
import pytest

import clarray
from tests.support import _private, assert_same, to_device

scipy = pytest.importorskip("scipy")


def _both(name, args, kwargs):
    """SciPy's call and ours, for a name such as "sparse.linalg.cg"."""
    for library, convert in ((scipy, _private), (clarray.scipy, to_device)):
        function = functools.reduce(getattr, name.split("."), library)
        named = {key: _converted(convert, value) for key, value in kwargs.items()}
        yield functools.partial(function, *_converted(convert, args), **named)


def _converted(convert, value):
    if type(value) is tuple:
        return tuple(_converted(convert, item) for item in value)
    return convert(value)


def on_device(call):
    """The result of a call that kernels must have answered."""
    with clarray.profile() as counted:
        result = call()
        clarray.synchronize(*(x for x in _flat(result) if isinstance(x, clarray.ndarray)))
    assert counted.launches and not counted.fallbacks, str(counted)
    return result


def _flat(result):
    return result if isinstance(result, (tuple, list)) else [result]


def agrees(name, *args, ulps=0, **kwargs):
    """The device gives what SciPy gives."""
    theirs, ours = _both(name, args, kwargs)
    assert_same(on_device(ours), theirs(), ulps)


def is_scipys(name, *args, **kwargs):
    """The device declines, so the result, the warnings and the error are SciPy's own."""
    with clarray.profile() as counted:
        theirs, ours = map(_outcome, _both(name, args, kwargs))
    assert f"scipy.{name}" in [fallback.function for fallback in counted.fallbacks]
    assert ours[1:] == theirs[1:]
    assert_same(ours[0], theirs[0])


def _outcome(call):
    with warnings.catch_warnings(record=True) as caught, numpy.errstate(all="ignore"):
        warnings.simplefilter("always")
        try:
            return call(), [str(warning.message) for warning in caught]
        except Exception as error:
            return None, type(error), str(error)
