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

# A test with one of these markers runs only with the option of that name.
_ON_REQUEST = {
    "huge": "arrays of 2**30 to 2**32 elements, which need gigabytes of device memory",
    "offline": "compiling for GPUs that are not here, which needs clang",
}


def pytest_addoption(parser):
    for name, subject in _ON_REQUEST.items():
        parser.addoption(f"--{name}", action="store_true", help=f"also test {subject}")


def pytest_configure(config):
    config.pluginmanager.register(abilities)
    for name, subject in _ON_REQUEST.items():
        config.addinivalue_line("markers", f"{name}: tests {subject}; runs with --{name}")


def pytest_collection_modifyitems(config, items):
    for name in _ON_REQUEST:
        if not config.getoption(name):
            config.hook.pytest_deselected(items=[x for x in items if x.get_closest_marker(name)])
            items[:] = [x for x in items if not x.get_closest_marker(name)]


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
