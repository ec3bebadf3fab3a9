"""The names of `clarray.scipy`, and the way from a script's calls of SciPy to the device."""

import importlib
import inspect
import json
import pickle

import pytest

import clarray
from clarray._interop.scipy.calls import device_path
from clarray._interop.scipy.costs import MODULES, costs_in
from tests.handoffs.support import DEFAULTS
from tests.processes import clarray_run, output_of, python
from tests.routines.scipy.support import agrees, on_device, scipy
from tests.support import assert_same, sample, to_device

PLACED = [f"{module}.{name}" for module in MODULES for name in costs_in(module)]


def test_every_device_path_has_scipys_arguments():
    for name in PLACED:
        module, _, member = name.rpartition(".")
        original = getattr(importlib.import_module(f"scipy.{module}"), member)
        theirs, ours = (inspect.signature(x).parameters for x in (original, device_path(name)))
        if any(x.kind is x.VAR_KEYWORD for x in ours.values()):
            continue
        assert list(ours) == list(theirs), name
        for key, parameter in theirs.items():
            if type(parameter.default) is not object:  # which marks a deprecated argument
                assert ours[key].default == parameter.default, (name, key)


def test_modules_have_scipys_names():
    import clarray.scipy.sparse.linalg
    from clarray.scipy.stats import norm

    assert norm is scipy.stats.norm
    assert clarray.scipy.sparse.coo_array is scipy.sparse.coo_array
    assert clarray.scipy.constants.c == scipy.constants.c
    assert clarray.scipy.signal.__all__ == scipy.signal.__all__
    assert dir(clarray.scipy.fft) == dir(scipy.fft)
    for function in (clarray.scipy.fft.dct, clarray.scipy.signal.windows.hann):
        assert pickle.loads(pickle.dumps(function)) is function
    assert inspect.signature(clarray.scipy.signal.welch) == inspect.signature(scipy.signal.welch)
    assert not hasattr(clarray.scipy.signal, "nothing")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("clarray.scipy.nothing")


def test_a_name_without_a_device_path_is_scipys_on_lent_memory():
    x, target = sample(50), clarray.zeros(50, sample(1).dtype)
    with clarray.profile() as counted:
        assert_same(clarray.scipy.signal.medfilt(to_device(x), 5), scipy.signal.medfilt(x, 5))
        result = clarray.scipy.stats.pearsonr(to_device(x), x[::-1])
        assert clarray.scipy.ndimage.fourier_uniform(x, 3, output=target) is target
    assert result.pvalue == scipy.stats.pearsonr(x, x[::-1]).pvalue
    assert_same(target, scipy.ndimage.fourier_uniform(x, 3))
    names = ["scipy.signal.medfilt", "scipy.stats.pearsonr", "scipy.ndimage.fourier_uniform"]
    assert [fallback.function for fallback in counted.fallbacks] == names


def test_special_functions():
    x = sample((5, 7))
    assert_same(on_device(lambda: clarray.scipy.special.j0(x)), scipy.special.j0(x), ulps=8)
    assert_same(clarray.scipy.special.jv(2, to_device(x)), scipy.special.jv(2, x))
    for name in ("softmax", "log_softmax", "logsumexp"):
        agrees(f"special.{name}", x, axis=0, ulps=8)


def test_scipy_stays_optional():
    program = """if True:
        import sys
        sys.modules["scipy"] = None
        import clarray
        print(clarray.special.j0(clarray.zeros(1)))
        try:
            import clarray.scipy
        except ImportError as error:
            print(error.name)
    """
    assert output_of(python("-c", program)) == "[1.]\nscipy\n"


SCRIPT = """
import functools, json, warnings
import clarray, numpy as np
import scipy.signal
from scipy import signal as module
from scipy.signal import sosfilt as renamed

sos = scipy.signal.butter(4, 0.2, output="sos")
small, large = np.sin(np.arange(300.0)), np.sin(np.arange(2.0**21)).reshape(64, -1)
ways = [
    lambda x: scipy.signal.sosfilt(sos, x),
    lambda x: module.sosfilt(sos=sos, x=x),
    lambda x: renamed(sos, x),
    lambda x: functools.partial(renamed, sos)(x),
    lambda x: list(map(renamed, [sos], [x]))[0],
]

def outcome(way, x):
    with clarray.profile() as counted:
        y = way(x)
    return type(y).__module__, "filter_chunks" in str(counted), counted.bytes_to_host > 999

clarray._runtime.devices.backend_of().is_cpu = False  # open, and placed as a GPU would be
for _ in range(5):
    large = np.sin(large)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    scipy.signal.welch(large[0], nperseg=2**16)
print(json.dumps({
    "small": [outcome(way, small) for way in ways],
    "large": [outcome(way, large) for way in ways],
    "warned": [str(w.message)[:7] for w in caught],
}))
"""


@pytest.mark.needs("float64")
def test_a_scripts_calls_are_placed_however_scipy_was_imported(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    found = json.loads(output_of(clarray_run(tmp_path / "script.py", **DEFAULTS)))
    assert found["small"] == [["numpy", False, False]] * 5
    assert found["large"] == [["clarray", True, False]] * 5
    assert found["warned"] == ["nperseg"]  # SciPy's, for a call that the device declined


def test_a_notebooks_calls_reach_the_device():
    pytest.importorskip("IPython")
    cells = [
        "%load_ext clarray",
        "import numpy as np; from scipy.fft import dct",
        "print(type(dct(np.ones(9))).__module__)",
    ]
    program = f"""if True:
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance()
        for cell in {cells!r}:
            shell.run_cell(cell).raise_error()
    """
    assert output_of(python("-c", program)) == "clarray\n"
