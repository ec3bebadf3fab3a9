"""Two devices in one process: two contexts on one OpenCL device, which share no memory."""

import numpy
import pytest

import clarray
from clarray._meta.settings import settings
from clarray._runtime.devices import Device, current_device


@pytest.fixture(autouse=True, params=["device", "auto"])
def placement(request, monkeypatch):
    monkeypatch.setattr(settings, "placement", request.param)


@pytest.fixture(scope="module")
def second():
    first = current_device()
    return Device(first._identify()._replace(position=99))


def test_arrays_follow_their_operands_and_the_current_device(second):
    first = current_device()
    a = clarray.arange(4.0)
    with second:
        b = clarray.ones(4)
        assert (
            (a + numpy.ones(4)).device == a[[0, 1]].device == clarray.zeros_like(a).device == first
        )
    assert b.device == (b * [1, 2, 3, 4]).device == b.sum().device == second
    assert (a.to_device(second) + b).tolist() == [1, 2, 3, 4]
    assert clarray.asarray(b, device=first).device == first


@pytest.mark.parametrize(
    "mix",
    [
        lambda a, b: a + b,
        lambda a, b: a.__iadd__(b),
        lambda a, b: a.__setitem__(slice(None), b),
        lambda a, b: a.__setitem__(b > 0, 1),
        lambda a, b: a[b],
        lambda a, b: a @ b,
        lambda a, b: a.sum(where=b > 0),
        lambda a, b: a.max(initial=b[0]),
        lambda a, b: clarray.negative(a, out=b),
        lambda a, b: clarray.concatenate([a, b]),
        lambda a, b: clarray.array([a, b]),
        lambda a, b: clarray.searchsorted(a, b),
    ],
)
def test_mixing_devices_is_a_clear_error(mix, second):
    a, b = clarray.arange(3), clarray.arange(3, device=second)
    with pytest.raises(ValueError, match="different devices"):
        mix(a, b)
    assert a.tolist() == b.tolist() == [0, 1, 2]
