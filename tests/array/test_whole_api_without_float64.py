"""Every numeric function of NumPy, once for each kind of input, on a device without float64."""

import contextlib
import re
import warnings

import numpy
import pytest

import clarray
from clarray._array import precision
from clarray._meta.dtypes import SINGLE_OF
from conformance.numpy_api import calls, coverage
from conformance.numpy_api.names import public_names
from tests.abilities import has

if has("float64"):
    pytest.skip("the device has float64", allow_module_level=True)

# Their values are unspecified, unspecified up to a sign, or depend on the size of an element.
_NOT_COMPARED = re.compile(
    r"random\.|empty|linalg\.(eigh?|svd)$|einsum_path|ndarray\.(byteswap|getfield|setfield|view)"
    r"|nextafter|spacing|unique_(values|all|counts|inverse)"
)


def _numeric_functions():
    elsewhere = {name for group in calls.ON_HOST.values() for name in group}
    elsewhere |= {*" ".join(calls.WITHOUT_DATA.values()).split(), *calls.REASONS}
    return [name for name in public_names() if name not in elsewhere and coverage.computes(name)]


def _outcome(np, call, first, others):
    """`call` with its first `x` or `m` in the dtype `first`, and the others in `others`."""
    scope = calls.operands(numpy)
    if "i" in first:
        scope["x"], scope["m"] = scope["x"] * 4, scope["m"] + 1  # no integer is 0
    for name in "xm":
        scope[f"first_{name}"], scope[name] = scope[name].astype(first), scope[name].astype(others)
    used = set(re.findall(r"\w+", call := re.sub(r"\b([xm])\b", r"first_\1", call, count=1)))
    scope = {name: np.asarray(x) for name, x in scope.items() if name in used and name != "np"}
    result = eval(call, {**scope, "np": np})
    return _leaves([result, *scope.values()])


def _leaves(value):
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in _leaves(item)]
    return [numpy.array(value)] if hasattr(value, "dtype") and hasattr(value, "ndim") else []


@pytest.mark.parametrize("name", _numeric_functions())
@pytest.mark.parametrize("inputs", ["f4-f4", "i8-i8", "i4-f4", "f8-f8"])
def test_agrees_with_numpy_in_single_precision(name, inputs, monkeypatch):
    callee = f"np.{name}".replace("np.ndarray.", "i." if name in calls.NEED_INDICES else "m.")
    call = f"{callee}({coverage.arguments_for(name)})"
    monkeypatch.setattr(precision, "_warned", set())
    with warnings.catch_warnings(record=True) as caught, numpy.errstate(all="ignore"):
        warnings.simplefilter("always")
        expected = None
        with contextlib.suppress(TypeError, ValueError):
            expected = _outcome(numpy, call, *inputs.split("-"))
        if expected is None:
            with pytest.raises((TypeError, ValueError)):
                _outcome(clarray, call, *inputs.split("-"))
            return
        got = _outcome(clarray, call, *inputs.split("-"))
    for ours, theirs in zip(got, expected, strict=True):
        assert ours.dtype == SINGLE_OF.get(theirs.dtype, theirs.dtype)
        if not _NOT_COMPARED.match(name):
            numpy.testing.assert_allclose(ours, theirs, rtol=2e-5, atol=2e-5)
    # Random counts are worked out from floats.
    is_narrowed = name.startswith("random.") or any(x.dtype in SINGLE_OF for x in expected)
    if inputs == "f4-f4" and not is_narrowed:
        assert not [x for x in caught if "has no float64" in str(x.message)]
