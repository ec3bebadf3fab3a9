"""Which code is rewritten, and that nothing but the hand-offs shows it."""

import re
import textwrap

import pytest

from clarray._run.loading import compile_rewritten
from tests.handoffs.support import DEFAULTS, outcome, uncompiled_copy, write
from tests.processes import clarray_run, output_of, python, run_cells

# A library that says what it was given.
LIBRARY = {
    "site-packages/strict.py": """
        import sys, warnings, numpy

        def kind(x):
            return type(x).__module__

        def callers_variables(x):
            return sorted(sys._getframe(1).f_locals)

        def derived(holder):
            return isinstance(holder.x, numpy.ndarray) and kind(holder.x.astype(int) + holder.x)

        def complain(x):
            warnings.warn("careful", stacklevel=2)

        class Chain:
            def link(self, x):
                return self

            def fail(self, x):
                raise ValueError(kind(x))
    """
}
PROBE = "import numpy as np, strict\nprint(strict.kind(np.ones(2)), type(np.ones(2)).__module__)\n"


@pytest.fixture
def options(tmp_path):
    write(tmp_path, LIBRARY)
    return {"cwd": tmp_path, "PYTHONPATH": str(tmp_path / "site-packages"), **DEFAULTS}


LANGUAGE = """
from __future__ import annotations
log = []
def note(value):
    log.append(value)
    return value
class Noisy:
    __slots__ = ("__hidden", "items")
    def __init__(self):
        self.__hidden, self.items = [], [1, 2]
    def __repr__(self):
        return "Noisy"
    @property
    def function(self):
        return note("function") and max
    def private(me, x: note("never")) -> note("never"):
        other = me
        other.__hidden.append(x)
        return other.__hidden
def work(f, noisy, /, *rest, **named):
    "The docstring."
    f(f(f(f(f(note(1)))))), noisy.function(note(2), *[note(3)], **{"key": abs})
    note(noisy.items)[note(0)] += note(5)
    note(noisy).items, (first, noisy.items[f(1)]) = [7, 8], (9, 10)
    del note(noisy.items)[f(0)]
    f(found := [f(k) for k in f(range(2))]), f(None), f(lambda: (yield))
    note(f(sum)(k for k in found))
    match f(noisy.items):
        case [last] if f(last):
            note(noisy.private(last))
    for broken in (lambda: f(1, 2), lambda: first(f), lambda: noisy.absent(note("late"))):
        try:
            broken()
        except Exception as error:
            note(str(error))
    return sorted(locals()), noisy.items, type(f)
log.append((work(lambda x: x, Noisy()), work.__doc__, Noisy.private.__annotations__))
log.append(sorted(globals()))
log.append(LONG_SUM)
""".replace("LONG_SUM", " + ".join(["len(log)"] * 900))


def test_rewritten_code_does_the_same_in_the_same_order():
    expected, got = {}, {}
    exec(compile(LANGUAGE, "program", "exec"), expected)
    code = compile_rewritten(LANGUAGE, "program")
    exec(code, got)
    assert "is_direct" in got["work"].__code__.co_names
    assert repr(got["log"]) == repr(expected["log"])


@pytest.mark.parametrize(
    "program",
    [
        ["probe.py"],
        ["-m", "probe"],
        ["-c", PROBE],
        ["-"],
        ["-c", "import probe"],
        ["-c", "import runpy; runpy.run_path('probe.py')"],
        ["-m", "cProfile", "-o", "times", "probe.py"],
        ["-m", "pdb", "-c", "continue", "-c", "quit", "probe.py"],
    ],
    ids=["script", "module", "code", "stdin", "import", "run_path", "cProfile", "pdb"],
)
def test_every_way_of_running_hands_off(program, options):
    write(options["cwd"], {"probe.py": PROBE})
    assert output_of(clarray_run(*program, stdin=PROBE, **options)).startswith("numpy clarray\n")


def test_only_modules_that_can_reach_a_library_are_rewritten(options):
    body = "\ndef call(f, x):\n    return f(x)\n"
    imports = {
        "alone": "import json, numpy.linalg",
        "with_own": "import alone",
        "direct": "def later():\n    import strict",
        "app/__init__": "",
        "app/common": "from strict import kind",
        "app/indirect": "from .common import kind",
        "app/sibling": "from . import indirect",
        "app/apart": "import app, alone",
    }
    write(options["cwd"], {f"{name}.py": text + body for name, text in imports.items()})
    names = [name.replace("/", ".") for name in imports if "__init__" not in name]
    code = f"""
        import importlib, numpy, strict
        x = numpy.ones(2)
        kind = eval("lambda: strict.kind")()
        print([name for name in {names} if importlib.import_module(name).call(kind, x) == "numpy"])
    """
    process = clarray_run("-c", textwrap.dedent(code), **options)
    assert output_of(process) == "['direct', 'app.common', 'app.indirect', 'app.sibling']\n"


def test_python_never_loads_rewritten_code_and_edits_take_effect(options):
    folder, options = options["cwd"], options | {"PYTHONDONTWRITEBYTECODE": ""}
    write(folder, {"probe.py": PROBE})
    for _ in range(2):
        assert output_of(clarray_run("-c", "import probe", **options)) == "numpy clarray\n"
    assert len(list((folder / "__pycache__").iterdir())) == 2
    assert output_of(python("-c", "import probe", **options)) == "numpy numpy\n"
    write(folder, {"probe.py": PROBE + "print('edited')"})
    assert output_of(clarray_run("-c", "import probe", **options)) == "numpy clarray\nedited\n"


def test_a_script_without_libraries_loads_no_rewriter():
    code = "import sys, numpy; numpy.ones(2) + 1; print('clarray._run.rewriting' in sys.modules)"
    assert output_of(clarray_run("-c", code, **DEFAULTS)) == "False\n"


FAILING = """
import threading, numpy as np, strict
def work(x, y=1):
    print(strict.callers_variables(x))
    strict.complain(x)
    (strict.Chain()
        .link(x)
        .fail(x)
        .link(x))
def report(function):
    thread = threading.Thread(target=function, name="worker")
    thread.start()
    thread.join()
x, chain = np.ones(3), strict.Chain()
report(lambda: x + np.ones(4))
report(lambda: x[len(x)])
report(lambda: np.linalg.inv(np.zeros((2, 2))))
report(lambda: np.reshape(x, (2, 2)))
report(lambda: chain.fail(x))
report(lambda: chain[x])
import failing_too
"""


@pytest.mark.parametrize("is_uncompiled", [False, True], ids=["as installed", "uncompiled"])
def test_frames_warnings_and_tracebacks_are_as_under_python(is_uncompiled, options):
    if is_uncompiled:
        uncompiled_copy(options["cwd"])
    files = {"main.py": FAILING, "failing_too.py": "import __main__\n__main__.work(__main__.x)"}
    write(options["cwd"], files)
    expected = python("main.py", **options)
    assert expected.stderr.count("Traceback") == 7
    assert outcome(clarray_run("main.py", **options)) == outcome(expected)


def test_the_debugger_steps_through_the_same_lines(options):
    script = """\
        import numpy as np, strict
        def work(x):
            breakpoint()
            y = strict.kind(x)
            x[0] = len(y)
            return x
        work(np.ones(2))
    """
    write(options["cwd"], {"main.py": script})
    commands = "next\nuntil 6\np locals()\nlist\nnext\ncontinue\n"
    expected = output_of(python("main.py", stdin=commands, **options))
    assert "array([5., 1.])" in expected
    assert output_of(clarray_run("main.py", stdin=commands, **options)) == expected


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_pytest_reports_as_under_python(mode, options):
    tests = """
        import os, numpy as np, pytest, strict

        def test_arrays(x):
            assert strict.kind(x) == "numpy" and type(x).__module__ == os.environ["ARRAYS"]
            assert x == pytest.approx(np.arange(3.0))

        def test_message(x):
            assert strict.kind(x[1:] + 1).upper() == str(x.sum())

        def test_error(x):
            x + x[1:], x is 1
    """
    fixture = "import numpy, pytest\n@pytest.fixture\ndef x():\n    return numpy.arange(3.0)"
    write(options["cwd"], {"test_it.py": tests, "conftest.py": fixture, "pytest.ini": ""})
    command = ["-m", "pytest", "-q", f"--import-mode={mode}"]
    options |= {"PYTHONDONTWRITEBYTECODE": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    # In this order, each would find what the other has cached.
    runs = [(clarray_run, "clarray"), (python, "numpy"), (clarray_run, "clarray")]
    outputs = [way(*command, ARRAYS=arrays, **options).stdout for way, arrays in runs]
    reports = [re.sub(r"0x\w+| in [\d.]+s", "", output) for output in outputs]
    assert "2 failed, 1 passed, 1 warning" in reports[0]
    assert reports[1] == reports[0] == reports[2]


def test_cells_hand_off(options):
    write(options["cwd"], {"probe.py": PROBE})
    cells = [
        "%load_ext clarray",
        "import strict, numpy as np; x = np.ones(2)",
        "def kind(x):\n    return strict.kind(x)",
        "print(strict.kind(x), kind(x), type(x).__module__)",
        "%%capture\n%time timed = strict.kind(x)\n%timeit -n1 -r1 assert strict.kind(x) == timed",
        "print(timed)",
        "%run probe.py",
        "import types; print(strict.derived(types.SimpleNamespace(x=x)), type(x.T).__module__)",
        "%unload_ext clarray",
        "print(strict.kind(x), kind(x), isinstance(x, np.ndarray))",
    ]
    expected = ["numpy numpy clarray", "numpy", *["numpy clarray"] * 2, "clarray numpy False"]
    assert run_cells(cells, **options) == expected


def test_cells_keep_numpy_once_one_imports_a_compiler(options):
    """The stand-in has Numba's name, and looks at what Numba would."""
    compiler = "def njit(f):\n    print(f.__code__.co_names, f.__globals__['np'].__name__)"
    write(options["cwd"], {"site-packages/numba.py": compiler})
    cells = [
        "%load_ext clarray",
        "import strict, numpy as np; from numpy import cos; x = np.ones(2)",
        "from numba import njit",
        "import numpy as np\n@njit\ndef f(x):\n    return np.sin(x)",
        "print(strict.kind(x), type(cos).__module__)",
    ]
    assert run_cells(cells, **options) == ["('np', 'sin') numpy", "numpy numpy"]


def test_numpys_own_code_takes_what_the_users_array_method_returns(options):
    program = """if True:
        import numpy as np
        class Series:
            def __init__(self): self.values = np.arange(3.0)
            def __array__(self, dtype=None, copy=None): return self.values
        s = Series()
        np.testing.assert_array_equal(s, [0, 1, 2])
        np.asarray(s)[0] = 7
        print(np.ma.array(s), np.matrix(s), np.poly1d(s)(2), np.broadcast(s, 1).shape, s.values)
    """
    expected = output_of(python("-c", program, **options))
    assert output_of(clarray_run("-c", program, **options)) == expected
