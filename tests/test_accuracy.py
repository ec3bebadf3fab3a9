"""Every inexact elementwise function keeps its bound of docs/accuracy.md, on fewer points."""

import functools

import numpy
import pytest

pytest.importorskip("mpmath")
pytest.importorskip("scipy")

from clarray._meta.operations import TABLE
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from conformance.accuracy import page
from conformance.accuracy.errors import Case, case_of, results, worst_errors
from conformance.accuracy.functions import DTYPES, EXACT, EXACT_IF_REAL, Function, inexact_functions
from conformance.accuracy.references import LONG_DOUBLE_IS_WIDER

POINTS = 6000


@functools.lru_cache(maxsize=1)
def cases(dtype):
    return [case_of(function, POINTS) for function in inexact_functions(dtype)]


@pytest.mark.needs("denormals")
@pytest.mark.parametrize(
    "tier_and_family", [("generic", None), ("fused", False), ("fused", True)], ids=str
)
@pytest.mark.parametrize("dtype", DTYPES)
def test_errors_are_within_their_bounds(dtype, tier_and_family, monkeypatch):
    if numpy.finfo(dtype).bits == 64 and not LONG_DOUBLE_IS_WIDER:
        pytest.skip("needs a long double that is wider than a double")
    tier, gpu_schedules = tier_and_family
    monkeypatch.setattr(settings, "tier", tier)
    if gpu_schedules is not None:
        monkeypatch.setattr(backend_of(), "gpu_schedules", gpu_schedules)
    # The generic tier builds a kernel for each function, and float16's are float32's but for casts.
    chosen = cases(dtype)[:: 6 if (dtype, tier) == ("float16", "generic") else 1]
    failures = [
        f"{case.function}, {kind}: {worst.ulps:.3g} ULP, {worst.where}"
        for case, got in zip(chosen, results(chosen), strict=True)
        for kind, worst in worst_errors(case, got).items()
        if not worst.ulps <= worst.bound
    ]
    assert not failures, "\n".join(failures)


def test_a_new_row_is_measured(monkeypatch):
    assert set(TABLE) >= EXACT | EXACT_IF_REAL
    monkeypatch.setitem(TABLE, "_real_if_close", TABLE["cbrt"])
    assert "real_if_close" in [function.name for function in inexact_functions("f4")]


@pytest.mark.parametrize(
    ("got", "exact", "ulps"),
    [
        (1 + 5 * 2**-23, 1, {"value": 5}),
        (1, 1 - 2**-25, {"value": 0.5}),
        (0, 3 * 2**-149, {"value": 3}),
        (numpy.inf, 1e39, {"value": 0}),
        (numpy.inf, 2**127, {"value": 2**23}),
        (numpy.nan, numpy.nan, {"value": 0}),
        (3e38, numpy.inf, {"value": numpy.inf}),
        (numpy.nan, 1, {"value": numpy.inf}),
        (1, numpy.nan, {"value": numpy.inf}),
        (-0.0, 0.0, {"value": numpy.inf}),
        (1 + 0j, 1 + 2**-24 * 1j, {"value": 0.5, "part": 2**23}),
        (complex(1, numpy.nan), 1 + 0j, {"value": numpy.inf, "part": numpy.inf}),
    ],
)
def test_the_measure_finds_planted_errors(got, exact, ulps):
    narrow, wide = ("c8", "c16") if isinstance(got, complex) else ("f4", "f8")
    function = Function("exp", numpy.dtype(narrow))
    case = Case(function, [numpy.zeros(1, narrow)], numpy.array([exact], wide), numpy.zeros((1, 1)))
    found = worst_errors(case, numpy.array([[got]], narrow))
    assert {kind: worst.ulps for kind, worst in found.items()} == ulps


def test_the_page_shows_the_measurements():
    assert page.PAGE.read_text(encoding="utf-8") == page.text()
