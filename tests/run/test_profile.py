"""`clarray run --profile`. Where times are compared, the program has read the clock itself."""

import json
import re
import time

import pytest

from tests.handoffs.support import write
from tests.processes import ROOT, clarray_run, output_of

AUTO = {"CLARRAY_PLACEMENT": "auto", "CLARRAY_FALLBACK": "ignore", "CLARRAY_FLOAT64": "host"}


class Printed:
    """The report, read back."""

    def __init__(self, stderr):
        by_line, by_part, *notes = stderr[stderr.index("\nline ") + 1 :].split("\n\n")
        headings, *rows = (re.split(r"\s{2,}", row, maxsplit=8) for row in by_line.splitlines())
        self.lines = {row[0]: dict(zip(headings, row, strict=False)) for row in rows}
        *rows, wall = (re.split(r"\s{2,}", row) for row in by_part.splitlines()[1:])
        self.parts = {row[0]: float(row[1]) for row in rows}
        self.details = {row[0]: row[-1] for row in rows}
        self.wall, self.notes = float(wall[1]), "".join(notes)


def profiled(script, folder, files=(), **variables):
    write(folder, {"main.py": script, **dict(files)})
    process = clarray_run("--profile", "main.py", cwd=folder, **variables)
    return output_of(process), Printed(process.stderr)


STEPS = """\
    import json, sys, threading, time, numpy as np, slow
    took, x, small = {}, np.linspace(0, 1, 10**6), np.ones(2000)
    def step(work):
        start = time.perf_counter()
        while time.perf_counter() < start + 0.5: work()
        took[work.__code__.co_firstlineno] = time.perf_counter() - start
    step(lambda: sorted(range(20_000), key=str))
    step(lambda: np.sin(x))
    step(lambda: slow.count())
    step(lambda: (sorted(range(20_000), key=str), small + small))
    step(lambda: threading.Event().wait(0.1))
    step(lambda: slow.compiled(x))
    print(json.dumps(took))
"""
LIBRARY = {
    "site-packages/slow.py": """
        from numpy.random import default_rng
        compiled = default_rng().permutation
        def count(): return sum(k for k in range(20_000))
    """
}


def test_time_goes_to_the_line_and_the_part_that_took_it(tmp_path):
    options = {"CLARRAY_PLACEMENT": "host", "PYTHONPATH": str(tmp_path / "site-packages")}
    printed, report = profiled(STEPS, tmp_path, LIBRARY, **options)
    took = json.loads(printed)
    parts = ["Python", "NumPy", "libraries", "Python", "other threads", "NumPy"]
    for (number, seconds), part in zip(took.items(), parts, strict=True):
        row = report.lines[f"main.py:{number}"]
        assert float(row["wall s"]) == pytest.approx(seconds, rel=0.2)
        assert row["mostly"] == part
    assert report.lines["main.py:8"]["ran on"] == "host"
    assert report.parts["libraries"] == pytest.approx(took["9"], rel=0.2)
    assert report.details["libraries"] == "slow" and "went to slow" in report.notes
    assert sum(report.parts.values()) == pytest.approx(report.wall, rel=0.01)


def test_the_parts_add_up_to_the_time_of_the_process():
    start = time.perf_counter()
    process = clarray_run("--profile", ROOT / "examples" / "neural_network.py", **AUTO)
    seconds = time.perf_counter() - start
    output_of(process)
    report = Printed(process.stderr)
    by_line = sum(float(row["wall s"]) for row in report.lines.values())
    assert by_line == pytest.approx(sum(report.parts.values()), abs=0.02)
    assert 0.7 * seconds < by_line < seconds  # loosely, since the machine may be busy


def test_a_load_from_the_cache_is_no_build(tmp_path):
    script = "import numpy as np\nx = np.ones(2**20, 'f4')\ny = x * 3 + x\nprint(y.max())"
    cache = str(tmp_path / "cache")
    cold, warm = (profiled(script, tmp_path, CLARRAY_CACHE_DIR=cache)[1] for _ in range(2))
    count = int(cold.details["builds"].split()[0])
    assert count and "cache loads" not in cold.parts
    assert warm.details["cache loads"].startswith(f"{count} ") and "builds" not in warm.parts
    assert cold.lines["main.py:4"]["mostly"] == "builds"
    assert cold.lines["main.py:2"]["mostly"] == "opening the device"
    assert warm.lines["main.py:3"]["ran on"] == "device"
    assert int(warm.lines["main.py:4"]["launches"]) > 0 and "kernels" in warm.parts


def test_lines_have_their_moves_and_notes(tmp_path):
    script = """\
        import numpy as np
        x = np.array(list(range(5000)), "f4")
        total = 0
        for i in range(5000): total += int(x[i])
        np.apply_along_axis(len, 0, x.astype(str))
        print(total)
        raise SystemExit(4)
    """
    write(tmp_path, {"slow.py": script})
    process = clarray_run("--profile", "slow.py", cwd=tmp_path)
    assert (process.returncode, process.stdout) == (4, "12497500\n")
    report = Printed(process.stderr)
    assert report.lines["slow.py:2"]["to device"] == "20.0 kB"
    assert report.lines["slow.py:2"]["source"].startswith("x = np.array(")
    assert report.lines["slow.py:4"]["to host"] == "20.0 kB"
    assert "slow.py:4: 5,000 single elements read or written" in report.notes
    assert "slow.py:5: ndarray.astype ran on the host" in report.notes


NOTED = {
    "round trips": (
        """\
        import numpy as np
        x = np.ones(2**23, "f4")
        for _ in range(20):
            x += 1
            memoryview(x)[0] = 0
        """,
        {},
        r"back and forth, \d+ times: to the host at main.py:5, and to the device at main.py:4",
    ),
    "loan": (
        """\
        import numpy as np
        held = memoryview(x := np.ones(2**20))
        for _ in range(30): np.sin(x, out=x)
        """,
        AUTO,
        "main.py:3: other code holds this array's memory",
    ),
    "float64": (
        """\
        import numpy as np, clarray._runtime.devices as devices
        devices.backend_of().has_float64 = False
        np.sin(np.arange(10.0**6))
        """,
        {"CLARRAY_FLOAT64": "host"},
        "no float64.*CLARRAY_FLOAT64=narrow",
    ),
    "compiler": ("import numba, numpy as np\nnp.ones(9).sum()", AUTO, "main.py kept NumPy"),
    "small arrays": (
        "import numpy as np\nx = np.ones(3)\nfor _ in range(50_000): x = x * x",
        AUTO,
        "main.py:3: 50,000 calls on small arrays.*\n- No device was used",
    ),
}


@pytest.mark.parametrize("case", NOTED)
def test_a_note_says_what_to_change(case, tmp_path):
    script, variables, note = NOTED[case]
    variables = {**variables, "PYTHONPATH": str(tmp_path / "site-packages")}
    notes = profiled(script, tmp_path, {"site-packages/numba.py": ""}, **variables)[1].notes
    assert re.search(note, notes), notes
    assert not any(re.search(x[2], notes) for name, x in NOTED.items() if name != case)


def test_a_program_keeps_its_alarms_threads_and_forks(tmp_path):
    script = """\
        import os, signal, sys, threading, time
        if hasattr(os, "fork"):
            signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            try: time.sleep(60); sys.exit(1)
            except ZeroDivisionError: pass
            if not os.fork(): sys.exit()
            assert os.wait()[1] == 0
        print(threading.active_count())
    """
    write(tmp_path, {"main.py": script})
    process = clarray_run("--profile", "main.py", cwd=tmp_path)
    assert output_of(process) == "1\n" and process.stderr.count("wall time") == 1
