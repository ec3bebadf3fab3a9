"""The Array API standard: every name and signature, and values beside array-api-strict's."""

import inspect
from inspect import Parameter

import array_api_compat
import array_api_extra
import array_api_strict as strict
import numpy
import pytest

import clarray
from conformance.numpy_api.names import find
from tests.support import assert_same, check, sample

STRICT_ONLY = {"ArrayAPIStrictFlags", "Device", "ModuleType", "__version__"}
NAMES = [x for x in strict.__all__ if x not in STRICT_ONLY and "array_api_strict" not in x]
NAMES += [f"{part}.{name}" for part in ("linalg", "fft") for name in getattr(strict, part).__all__]


@pytest.mark.parametrize("name", NAMES)
def test_each_name_takes_the_standards_arguments(name):
    standard, ours = find(strict, name), find(clarray, name)
    if not inspect.isfunction(standard):
        return
    parameters = inspect.signature(standard).parameters.values()
    if isinstance(ours, clarray.ufunc):
        assert ours.nin == sum(p.kind is p.POSITIONAL_ONLY for p in parameters)
        return
    by_position = [p for p in parameters if p.kind < Parameter.VAR_POSITIONAL]
    signature = inspect.signature(ours)
    # Every split between positional and keyword arguments that the standard allows.
    for count in range(sum(p.kind is p.POSITIONAL_ONLY for p in parameters), len(by_position) + 1):
        rest = [p for p in list(parameters)[count:] if p.kind is not p.VAR_POSITIONAL]
        signature.bind(*[None] * count, **{p.name: None for p in rest})


def test_arrays_have_each_member():
    members = {x for x in vars(type(strict.ones(1))) if x.endswith("__") or x[0] != "_"}
    assert members - set(dir(clarray.ndarray)) <= {"__dict__", "__weakref__", "__annotations__"}


@pytest.mark.parametrize(
    "body",
    [
        lambda xp, a: xp.concat([xp.flip(a, axis=0), xp.roll(a, 1, axis=1)], axis=1),
        lambda xp, a: xp.unstack(xp.permute_dims(xp.expand_dims(a, axis=0), (2, 0, 1)), axis=2),
        lambda xp, a: xp.reshape(xp.matrix_transpose(a), (-1,), copy=True),
        lambda xp, a: (xp.std(a, axis=0, correction=1), xp.mean(a, axis=(0, 1), keepdims=True)),
        lambda xp, a: xp.clip(xp.pow(xp.atan2(a, 2.0), 3), min=-0.5, max=0.5),
        lambda xp, a: xp.cumulative_sum(xp.diff(a, axis=1), axis=0, include_initial=True),
        lambda xp, a: xp.take_along_axis(a, xp.argsort(a, descending=True), axis=-1),
        lambda xp, a: xp.sort(a, axis=0, descending=True),
        lambda xp, a: tuple(xp.unique_counts(xp.sort(xp.astype(a[0, :] > 9, xp.int64)))),
        lambda xp, a: (a[a > 0], *xp.nonzero(a > 0), xp.count_nonzero(a > 0, axis=1)),
        lambda xp, a: (xp.tril(a @ a.mT), xp.vecdot(a, a)),
        lambda xp, a: xp.meshgrid(xp.linspace(0, 1, 3), xp.arange(1, stop=7.0, step=2)),
    ],
)
def test_values(body):
    def on_host(value):
        is_many = isinstance(value, (list, tuple))
        return [on_host(item) for item in value] if is_many else numpy.from_dlpack(value)

    host = sample((4, 5))
    expected = on_host(body(strict, strict.asarray(host)))
    assert_same(body(clarray, clarray.asarray(host)), expected, ulps=16)


def test_versions():
    a = clarray.ones(1)
    assert clarray.__array_api_version__ == "2025.12"
    assert a.__array_namespace__(api_version="2021.12") is a.sum().__array_namespace__() is clarray
    with pytest.raises(ValueError, match="not supported"):
        a.__array_namespace__(api_version="2020.10")


@pytest.mark.needs("float64")
def test_inspection():
    info, expected = clarray.__array_namespace_info__(), numpy.__array_namespace_info__()
    assert info.capabilities() == expected.capabilities()
    assert info.default_device() == clarray.ones(1).device and info.devices() == clarray.devices()
    assert info.default_dtypes(device=info.default_device()) == expected.default_dtypes()
    for kind in None, "integral", ("bool", "complex floating"):
        assert info.dtypes(kind=kind) == expected.dtypes(kind=kind)
    with pytest.raises(ValueError, match="no OpenCL device"):
        info.dtypes(device="abacus")


def test_limits_of_arrays_and_dtypes(monkeypatch):
    a = clarray.ones(1, "c8")
    assert type(clarray.finfo(a).eps) is float and clarray.finfo(a).eps == 2**-23
    assert clarray.finfo(a) == clarray.finfo("f4") and clarray.finfo(a).dtype == "f4"
    assert clarray.iinfo(clarray.ones(1, "i2")).max == 32767
    assert clarray.isdtype(a.dtype, "complex floating")
    with pytest.raises(ValueError, match="int64"):
        clarray.finfo(int)


def test_limits_are_numpys_with_host_scalars(host_scalars):
    check(lambda np: (np.finfo("f4").eps, np.finfo("f2").max, str(np.finfo("f4"))))


def test_dlpack():
    host = sample((3, 4), "f4").T
    a = clarray.from_dlpack(host)
    assert_same(a, host)
    assert numpy.array_equal(numpy.from_dlpack(a), host)
    assert numpy.shares_memory(numpy.from_dlpack(a), host)
    assert not numpy.shares_memory(numpy.from_dlpack(a, copy=True), host)
    assert not clarray.shares_memory(clarray.from_dlpack(host, copy=True), a)
    assert clarray.shares_memory(clarray.from_dlpack(a, copy=False), a)
    assert not clarray.shares_memory(clarray.from_dlpack(a, copy=True), a)
    doubled = a * 2
    numpy.from_dlpack(doubled, copy=False)[0, 0] = 5
    assert doubled[0, 0] == 5


def test_array_api_compat_and_extra():
    a = clarray.ones(2)
    assert array_api_compat.array_namespace(a, a.sum(), 1.0) is clarray
    assert array_api_compat.device(a) == a.device

    def body(np, x):
        updated = array_api_extra.at(x, 0).add(1.0, copy=True)
        return updated, array_api_extra.atleast_nd(x, ndim=3), array_api_extra.cov(x)

    check(body, sample((3, 4)), ulps=16)
