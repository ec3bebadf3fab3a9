"""The generated programs that every run of the suite checks, and the fuzzer's own tests.

Each dtype brings builds of its own, so the wide vocabulary runs on few dtypes, and all dtypes run
with a narrow one. The long mode has no such limits.
"""

import re
from collections import Counter

import numpy
import pytest

import clarray
from clarray._algorithms import reducing
from clarray._engine import readers, write
from clarray._routines.manipulation import rearranging
from clarray._runtime.devices import backend_of
from tests.abilities import with_float64
from tests.engine.programs import workers
from tests.engine.programs.__main__ import Campaign, parse
from tests.engine.programs.comparison import Program, Raised, check, first_difference, outcomes
from tests.engine.programs.configuration import Configuration
from tests.engine.programs.families import Mix, family
from tests.engine.programs.statements import FEATURES
from tests.support import DTYPES, held

# The features by the number of kernels that they bring: none, a few, or several for each use.
FREE = ["loops", "exports", "fallbacks"]
CHEAP = ["selection", "indexing", "joining", "errors"]
DEAR = [feature for feature in FEATURES if feature not in [*FREE, *CHEAP, "loans"]]


def programs(seeds, features, dtypes=None, **settled):
    settled = {"placement": "device", "moves": False, **settled}
    return [x for seed in seeds for x in family(seed, "generic", features, dtypes, **settled)]


def test_all_dtypes():
    for program in programs(range(80), FREE, schedules="cpu"):
        check(program)


@pytest.mark.parametrize(("schedules", "first"), [("cpu", 100), ("gpu", 200)])
@pytest.mark.parametrize(
    ("features", "count"), [(FREE + CHEAP, 25), (DEAR, 4)], ids=["cheap", "dear"]
)
def test_all_features(features, count, schedules, first):
    for program in programs(
        range(first, first + count), features, ["float64"], schedules=schedules
    ):
        check(program)


@pytest.mark.parametrize("placement", ["device", "auto", "tiny"])
@pytest.mark.parametrize("holder", ["exports", "loans"])
def test_storages_that_move(holder, placement):
    features = [holder, "loops", "fallbacks", *CHEAP]
    settled = {"schedules": "cpu", "placement": placement, "moves": placement != "tiny"}
    with clarray.profile() as counters:
        for program in programs(range(100, 115), features, ["float64"], **settled):
            check(program)
    assert counters.launches and counters.bytes_to_device and counters.bytes_to_host


@pytest.mark.parametrize("placement", ["auto", "tiny"])
def test_storages_that_move_as_on_a_gpu_without_a_profile(placement, monkeypatch):
    """A profile gives each command an event, and so hides the direct calls of the driver."""
    backend = backend_of()
    if "cl_khr_icd" not in backend.device._handle.platform.extensions:
        pytest.skip("the driver is not an installable one")
    monkeypatch.setattr(backend, "is_cpu", False)
    monkeypatch.setattr(backend, "launches_per_event", 32)
    monkeypatch.setattr(backend, "_landing", None)
    settled = {"schedules": "cpu", "placement": placement, "moves": True, "scalars": "device"}
    for program in programs(range(100, 115), ["reductions", *CHEAP], ["float64"], **settled):
        check(program)
    assert backend._landing is not None
    clarray.synchronize()
    backend._direct.room = 0


@pytest.mark.parametrize(("seed", "schedules"), [(1, "cpu"), (2, "gpu")])
def test_fused_tier(seed, schedules):
    features = ["selection", "reductions", "joining", "loops"]
    settled = {"tier": "fused", "fusion": True, "schedules": schedules, "thresholds": "lowered"}
    settled |= {"placement": "device", "moves": False}
    for program in list(family(seed, "fused", features, count=12, **settled))[-4:]:
        check(program)


@pytest.mark.parametrize("schedules", ["cpu", "gpu"])
def test_large_arrays(schedules):
    *_, largest = family(
        3, "large", [], ["int32"], fusion=True, schedules=schedules, placement="device"
    )
    check(largest)


@pytest.mark.parametrize(
    ("module", "rule", "line"),
    [
        (write, "write_to_new_buffer", "x[1:] = x[:-1] * 2"),
        (rearranging, "rolled", "x = np.roll(x, 1, 0)"),
        (reducing, "_has_tiny_axis", "x = (x * 2).sum(1)"),
    ],
)
def test_lowered_thresholds_bring_out_the_rules_for_large_arrays(module, rule, line, monkeypatch):
    original, uses = getattr(module, rule), []

    def spy(*arguments):
        result = original(*arguments)
        uses.append(result is not False)
        return result

    monkeypatch.setattr(module, rule, spy)
    lines = ["x = np.array(data(0, (9, 3), 'i8'))", line, "see(x)"]
    check(Program(lines, 0, Configuration()))
    assert not any(uses)
    check(Program(lines, 0, Configuration("chosen", thresholds="lowered")))
    assert any(uses)


def test_programs_are_valid_and_varied():
    """An error in the generator would raise on both libraries, and hide the lines that follow."""
    counts, texts = Counter(), []
    for seed in range(200):
        program = next(family(seed, "generic"))
        texts += program.lines
        for line, outcome in zip(program.lines, outcomes(program, numpy), strict=True):
            if line.endswith("# may raise"):
                counts[isinstance(outcome, Raised)] += 1
            else:
                assert not isinstance(outcome, Raised), (seed, line, outcome)
    assert counts[True] > 10 * counts[False]
    assert set(re.findall(r"data\(.*?'(\w+)'", "\n".join(texts))) == {held(x).name for x in DTYPES}
    assert list(family(7, "fused")) == list(family(7, "fused"))


@pytest.mark.parametrize(
    ("module", "rule", "broken"),
    [
        (readers, "readers_of", lambda target: {}),
        (write, "_reads_elsewhere", lambda trace, target: False),
    ],
    ids=["invariant 2", "invariant 4"],
)
def test_a_broken_invariant_is_found_and_shrunk(module, rule, broken, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(module, rule, broken)
        failure = next(filter(first_difference, programs(range(20), FREE, schedules="cpu")))
        program, _ = workers.shrunk(failure, first_difference(failure), first_difference)
        assert len(program.lines) <= 8
        with pytest.raises(AssertionError, match="values of"):
            exec(program.script(), {})
    exec(program.script(), {})


@pytest.mark.parametrize(
    ("numpys", "ours", "what"),
    [
        with_float64("np.array([0.0])", "np.array([-0.0])", "values"),
        with_float64("np.array([1.0])", "np.array([1 + 2**-52])", "values"),
        with_float64("np.array([1.0]), ulps=8", "np.array([1 + 2**-48])", "values"),
        with_float64("np.array([1j])", "np.array([complex('nan')])", "values"),
        ("np.array([1], 'i4')", "np.array([1])", "dtype"),
        ("np.array([1])", "np.array([[1]])", "shape"),
        ("np.array([1])[0]", "np.array(1)", "being an array"),
        ("np.array([[1, 1], [1, 1]])", "np.array([[1, 1], [1, 1]]).T", "strides"),
        ("[][0]", "{}[0]", "exception"),
        ("[][0]", "0", "exception"),
        ("0", "[][0]", "exception"),
    ],
)
def test_each_kind_of_difference_is_seen(numpys, ours, what):
    line = f"see({numpys}) if np is numpy else see({ours})"
    assert first_difference(Program([line], 0, Configuration())).what == what


def test_long_mode_survives_a_crash(tmp_path, monkeypatch):
    lines = ["import os", "x = 1", "np is numpy or os._exit(7)", "see(x)"]
    batches = [[Program(lines, 0, Configuration())], [Program(["see(1)"], 0, Configuration())] * 9]
    monkeypatch.setattr(Mix, "family", lambda self, seed: batches[seed])
    monkeypatch.setattr("tests.engine.programs.__main__._SHRINKING_SECONDS", 0)
    campaign = Campaign(parse(["--programs=4", f"--folder={tmp_path}"]))
    campaign.run()
    assert re.search("4 programs from seeds 0 to 1 .* 1 failed", campaign.summary())
    assert "os._exit(7)" in (tmp_path / "seed_0.py").read_text()
