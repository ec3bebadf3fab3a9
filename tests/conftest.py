"""Every test runs on the device with fallback forbidden, unless it asks for a fixture that says
otherwise. Left to the placement rule, most would compare NumPy with NumPy.
"""

import os

os.environ["CLARRAY_FALLBACK"] = "error"
os.environ["CLARRAY_PLACEMENT"] = "device"
os.environ["CLARRAY_FLOAT64"] = "narrow"

import pytest

from clarray._engine.rules.row_kernels import fulfil_all
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of, lock
from tests import abilities


def pytest_addoption(parser):
    parser.addoption(
        "--huge", action="store_true", help="also test arrays of 2**30 to 2**32 elements"
    )


def pytest_configure(config):
    config.pluginmanager.register(abilities)
    config.addinivalue_line("markers", "huge: needs gigabytes of device memory; runs with --huge")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("huge"):
        config.hook.pytest_deselected(items=[x for x in items if x.get_closest_marker("huge")])
        items[:] = [x for x in items if not x.get_closest_marker("huge")]


@pytest.fixture(autouse=True)
def no_promise_is_left():
    """An earlier test's reduction would count among the launches of this one."""
    with lock:
        fulfil_all()


@pytest.fixture(params=["cpu", "gpu"])
def schedules(request, monkeypatch):
    """Runs a test with each family of schedules, whatever the device."""
    monkeypatch.setattr(backend_of(), "gpu_schedules", request.param == "gpu")
    return request.param


@pytest.fixture(params=["generic", "fused"])
def tier(request, monkeypatch):
    """Runs a test on each compile tier, whatever the sizes."""
    monkeypatch.setattr(settings, "tier", request.param)
    return request.param


@pytest.fixture
def fused(monkeypatch):
    monkeypatch.setattr(settings, "tier", "fused")


@pytest.fixture
def fallback_allowed(monkeypatch):
    monkeypatch.setattr(settings, "fallback", "ignore")


@pytest.fixture
def host_scalars(monkeypatch):
    monkeypatch.setattr(settings, "host_scalars", True)
