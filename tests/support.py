"""Running one test body on NumPy and on clarray, and comparing the outcomes."""

import warnings

import numpy
import pytest

import clarray
from clarray._array.classes import Array
from clarray._array.make import view_of
from clarray._meta.dtypes import DEVICE_DTYPES, SINGLE_OF
from clarray._meta.layout import layout_of
from clarray._meta.numpy_version import IS_OLD_NUMPY
from clarray._runtime.devices import backend_of

DTYPES = [dtype.name for dtype in DEVICE_DTYPES]


# The error that a float32 result may have against NumPy's float64 one, beyond a test's own `ulps`.
_NARROWING_ULPS = 4


def held(dtype):
    """The dtype that stands for `dtype` on the device under test."""
    dtype = numpy.dtype(dtype)
    return dtype if backend_of().has_float64 else SINGLE_OF.get(dtype, dtype)


def sample(shape, dtype=None, seed=0):
    """Random host values of both signs, below 100 for integers and below 4 for floats."""
    rng, dtype = numpy.random.default_rng(seed), held(dtype)
    if dtype.kind in "biu":
        low, high = {"b": (0, 2), "i": (-99, 100), "u": (0, 100)}[dtype.kind]
        return numpy.asarray(rng.integers(low, high, shape)).astype(dtype)
    real, imag = rng.uniform(-4, 4, shape), rng.uniform(-4, 4, shape)
    return numpy.asarray(real + 1j * imag if dtype.kind == "c" else real).astype(dtype)


def to_device(host):
    """A device array with the values and the strides of `host`, which may be any view."""
    if not isinstance(host, numpy.ndarray):
        return host
    if host.base is None or not host.size or not host.ndim:
        return clarray.asarray(host)
    host = _private(host)
    layout = layout_of(host)
    return view_of(clarray.asarray(host.base), layout, -layout.lowest)


def assert_same(got, expected, ulps=0):
    """Equal in structure, kind (array or scalar), shape, dtype and value.

    Floats may differ by `ulps` times the dtype's epsilon times the largest finite expected value.
    """
    if isinstance(expected, (tuple, list)):
        assert isinstance(got, (tuple, list))
        for pair in zip(got, expected, strict=True):
            assert_same(*pair, ulps)
        return
    if not isinstance(expected, (numpy.ndarray, numpy.number, numpy.bool_)):
        assert got == expected or (got != got and expected != expected)
        return
    if isinstance(expected, numpy.ndarray) and expected.dtype in DEVICE_DTYPES:
        assert type(got) is clarray.ndarray
    elif not isinstance(expected, numpy.ndarray):
        assert isinstance(got, (Array, numpy.generic)) and type(got) is not clarray.ndarray
    got, expected = numpy.asarray(got), numpy.asarray(expected)
    if got.dtype != expected.dtype and got.dtype == held(expected.dtype):
        with numpy.errstate(over="ignore"):
            expected, ulps = expected.astype(got.dtype), ulps + _NARROWING_ULPS
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if ulps and expected.dtype.kind in "fc":
        scale = float(numpy.abs(expected[numpy.isfinite(expected)]).max(initial=0))
        tolerance = ulps * float(numpy.finfo(expected.dtype).eps) * scale
        numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance)
    else:
        numpy.testing.assert_array_equal(got, expected)


def check(body, *hosts, ulps=0, strides="same"):
    """`body(np, *arrays)` gives the same under clarray as under NumPy, where it must not raise.

    For the cases in docs/differences.md, `strides` may be "in order", or "free".
    """
    arrays = [to_device(host) for host in hosts]
    with warnings.catch_warnings(), numpy.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            expected = body(numpy, *[_private(host) for host in hosts])
        except (TypeError, ValueError) as error:
            _skip_on_old_numpy(f"refuses this call: {error}")
            raise
        got = body(clarray, *arrays)
    assert_same(got, expected, ulps)
    if strides != "free":
        ours, numpys = (_strides(x, expected, strides == "in order") for x in (got, expected))
        assert ours == numpys, f"the strides are {ours}, not {numpys}"


def _strides(result, model, as_order):
    """Those of the arrays in `result` that lead to another element, counted in elements."""
    if isinstance(model, (tuple, list)):
        return [_strides(*pair, as_order) for pair in zip(result, model, strict=True)]
    if not isinstance(model, numpy.ndarray) or not model.size:
        return None
    pairs = zip(result.shape, result.strides, strict=True)
    steps = [stride / result.itemsize for extent, stride in pairs if extent > 1]
    return numpy.argsort(steps).tolist() if as_order else steps


def check_raises(body, *hosts):
    """`body(np, *arrays)` raises under NumPy, and the same type of error under clarray."""
    with pytest.raises(Exception) as caught:
        body(numpy, *[_private(host) for host in hosts])
        _skip_on_old_numpy("accepts this call")
    public = next(kind for kind in caught.type.__mro__ if "._" not in kind.__module__)
    with pytest.raises(public):
        body(clarray, *map(to_device, hosts))


def _skip_on_old_numpy(reason):
    if IS_OLD_NUMPY:
        pytest.skip(f"NumPy {numpy.__version__} {reason}")


def store_in_one_kernel(results):
    """Values that the user holds become extra outputs of a kernel that depends on them."""
    results = [x for x in results if x.shape == results[0].shape]
    clarray.synchronize(sum((x.astype(bool) for x in results[1:]), results[0].astype(bool)))


def _private(host):
    """A copy with the same strides, so that a body that writes leaves the test's input alone.

    It has the dtype that the device will hold, so that both libraries start from the same values.
    """
    if not isinstance(host, numpy.ndarray):
        return host
    dtype = held(host.dtype)
    if host.base is None or not host.size or not host.ndim:
        return host.astype(dtype, order="K")
    low, high = layout_of(host).lowest, layout_of(host).highest
    span = numpy.zeros(high - low + 1, dtype)
    strides = [stride * dtype.itemsize // host.itemsize for stride in host.strides]
    copy = numpy.ndarray(host.shape, dtype, span, -low * dtype.itemsize, strides)
    copy[...] = host
    return copy
