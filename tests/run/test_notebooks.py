"""The extension and the magics, in IPython's own shell."""

import re

import pytest

from tests.processes import run_cells

pytest.importorskip("IPython")


def test_the_extension_swaps_and_swaps_back():
    cells = [
        "import numpy as np; print(np.__name__)",
        "%load_ext clarray",
        "from numpy.fft import fft; print(np.__name__, fft.__module__, repr(np.ones(2).sum()))",
        "%unload_ext clarray",
        "import numpy; print(np.__name__, numpy.__name__)",
    ]
    expected = ["numpy", "clarray clarray.fft np.float64(2.0)", "numpy numpy"]
    assert run_cells(cells, CLARRAY_SCALARS="", SCIPY_ARRAY_API="") == expected


@pytest.mark.parametrize("way", ["%load_ext clarray\nimport numpy as np", "import clarray as np"])
def test_the_timing_magics_run_the_work(way):
    timed = {
        "%timeit -q -n3 -r2 x * 2 + x": 6,
        "%timeit -q -n3 -r2 y = x * 2 + x": 6,
        "%%timeit -q -n3 -r2 z = x\ny = z * 2\ny += x": 6,
        "%time y = x * 2 + x": 1,
        "kept = %time x * 2 + x": 1,
        "%%time\nprint(end='')\nx * 2 + x;": 1,
    }
    cells = [way, "x = np.ones(2**19, 'f4'); np.synchronize(); idle = np.ones(9, 'f4') + 1"]
    cells += ["%time pass"]  # which finishes `idle` first
    for cell in timed:
        cells += ["p = np.profile().__enter__()", cell]
        cells += ["p.__exit__(); print('launches', p.launches)"]
    printed = run_cells([*cells, "def f(n):\n    %time print('got', n, kept[0], y[0])\nf(7)"])
    counts = [int(line.split()[1]) for line in printed if line.startswith("launches")]
    assert counts == list(timed.values())
    assert "got 7 3.0 3.0" in printed and sum("Wall time" in x for x in printed) == 5


def test_the_profile_of_a_cell_is_a_table():
    cells = [
        "%load_ext clarray",
        "import numpy as np\ndef twice(x):\n    return (x * 2).max()",
        "%%clarray_profile\nx = np.ones(2**19, 'f4')\ntop = twice(x)\nx < top",
        "print('top', top, get_ipython().display_formatter.formatters['text/html'](_))",
        "import sys; print(type(np.add._host).__name__, sys.getswitchinterval())",
    ]
    enabled = "get_ipython().display_formatter.formatters['text/html'].enabled = True"
    *text, html, after = run_cells([enabled, *cells])
    assert re.search(r"^line 4 .* device +[\d.]+ +[12] .* x < top$", "\n".join(text), re.MULTILINE)
    assert re.search(r"^In\[\d\]:3 .* return \(x \* 2\)", "\n".join(text), re.MULTILINE)
    assert html.startswith("top 2.0 <table>") and "x &lt; top</td>" in html
    assert after == "ufunc 0.005"


def test_a_long_build_shows_in_a_notebook_and_goes_away():
    cells = [
        "shell = get_ipython(); shell.kernel = None",
        "shell.display_pub.publish = lambda data, update=False, **_: print(update, *data.values())",
        "import time; from clarray._runtime import build_notice, jobs",
        "build_notice._PATIENCE = 0.1; jobs.Job(time.sleep, 1).wait()",
    ]
    shown, cleared = run_cells(cells)
    assert shown.startswith("False clarray is building kernels") and cleared == "True"
