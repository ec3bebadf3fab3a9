"""Skips the tests that need what the device under test lacks.

A test needs float64 if it has such a dtype as a parameter, if it asks clarray for one and is
refused, or if it says so: `@pytest.mark.needs("float64")`. The other needs are always marked.
"""

import itertools
import traceback
from pathlib import Path

import numpy
import pytest

from clarray._array.precision import names_double
from clarray._runtime.devices import backend_of

_PACKAGE = str(Path(__file__).parents[1] / "clarray")
_DENORMALS = 1  # CL_FP_DENORM

_HAS = {
    "float64": lambda backend: backend.has_float64,
    "denormals": lambda backend: backend.device._handle.single_fp_config & _DENORMALS,
    # llvmpipe ends the loops of a work-item after 65,535 turns in all.
    "long loops": lambda backend: not _is_llvmpipe(backend),
}


def has(ability):
    return bool(_HAS[ability](backend_of()))


def require(ability):
    if not has(ability):
        pytest.skip(f"needs {ability}")


def with_float64(*parameters):
    """A case of a parametrized test that means nothing without float64."""
    return pytest.param(*parameters, marks=pytest.mark.needs("float64"))


def fails_on_llvmpipe(request, reason):
    """Expects the running test to fail there, by a fault of that driver."""
    if _is_llvmpipe(backend_of()):
        request.applymarker(pytest.mark.xfail(reason=reason))


def _is_llvmpipe(backend):
    return backend.device.name.startswith("llvmpipe")


def pytest_configure(config):
    config.addinivalue_line("markers", f"needs(*abilities): of the device, among {list(_HAS)}")
    config.addinivalue_line("filterwarnings", "ignore:.* has no float64, so float32")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for ability in marker.args:
            require(ability)
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if parameters.get("schedules") == "cpu":
        require("long loops")
    if not has("float64") and any(map(_is_double, parameters.values())):
        require("float64")


def _is_double(parameter):
    if isinstance(parameter, (tuple, list)):
        return any(map(_is_double, parameter))
    if isinstance(parameter, str):
        return parameter in ("f8", "float64", "d", "c16", "complex128", "D")
    return isinstance(parameter, (type, numpy.dtype)) and names_double(parameter)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except TypeError as error:
        if _is_refusal_of_the_tests_own_request(error):
            require("float64")
        raise


def _is_refusal_of_the_tests_own_request(error):
    """A routine that asks for float64 itself is at fault, and its test must fail."""
    frames = traceback.extract_tb(error.__traceback__)
    if frames[-1].name != "refuse_double":
        return False
    inside = itertools.takewhile(lambda x: x.filename.startswith(_PACKAGE), reversed(frames))
    callers = [frame.filename for frame in inside if not frame.filename.endswith("precision.py")]
    # The innermost may be a routine that makes the check itself.
    return not any("_routines" in name or "_algorithms" in name for name in callers[1:])
