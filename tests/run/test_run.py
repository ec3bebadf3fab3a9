"""`clarray run` beside `python`."""

import numpy
import pytest

from tests.handoffs.support import outcome, write
from tests.processes import clarray_run, output_of, python

SELF_PORTRAIT = """
import atexit, sys, __main__
print(sys.argv, sys.path[0], __name__, globals().get("__file__"), __package__)
print(__spec__ and __spec__.name, vars(__main__) is globals(), sorted(globals()))
atexit.register(lambda: print("at exit", sys.modules["__main__"].sys.__name__))
sys.exit(3)
"""


@pytest.mark.parametrize(
    "program",
    [["app/tool.py"], ["-m", "app.tool"], ["-mapp"], ["app"], ["-c", SELF_PORTRAIT], ["-"]],
    ids=["script", "module", "package", "folder", "code", "stdin"],
)
def test_a_program_sees_what_it_sees_under_python(program, tmp_path):
    write(tmp_path, {"app/tool.py": SELF_PORTRAIT, "app/__main__.py": SELF_PORTRAIT})
    arguments = [*program, "--profile", "-m", "two words", "--help"]
    expected = python(*arguments, cwd=tmp_path, stdin=SELF_PORTRAIT)
    assert expected.returncode == 3
    assert outcome(clarray_run(*arguments, cwd=tmp_path, stdin=SELF_PORTRAIT)) == outcome(expected)


@pytest.mark.parametrize(
    "script",
    [
        "try:\n    import sibling\nexcept ImportError as error:\n    raise ValueError from error",
        "def broken(:",
        "raise SystemExit('a message')",
    ],
    ids=["chained", "syntax", "message"],
)
def test_failures_read_as_under_python(script, tmp_path):
    write(tmp_path, {"main.py": script, "sibling.py": "import numpy, absent"})
    expected = python("main.py", cwd=tmp_path)
    assert expected.returncode == 1
    assert outcome(clarray_run("main.py", cwd=tmp_path)) == outcome(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "name a script"), (["absent.py"], "can't open file"), (["--fast", "x.py"], "--fast")],
)
def test_a_bad_command_line_is_explained(arguments, message, tmp_path):
    process = clarray_run(*arguments, cwd=tmp_path)
    assert process.returncode == 2 and message in process.stderr


def test_every_import_gives_clarray_in_own_modules_and_numpy_in_libraries(tmp_path):
    main = """
        import importlib, pickle, sys
        devices = "mine"
        import numpy, numpy as np, numpy.linalg as la, numpy.lib.stride_tricks, numpy.matlib
        from numpy import *
        from numpy import fft
        from numpy.__config__ import show
        from numpy._core.memmap import memmap
        from numpy.lib.stride_tricks import sliding_window_view
        from numpy.polynomial import Polynomial
        from numpy.random import default_rng
        from numpy.random.mtrand import RandomState
        from numpy.testing import assert_allclose
        from numpy.typing import NDArray
        import clarray, library, package.inner, scipy.special, sibling

        def later():
            import numpy
            return numpy

        executed = {}
        exec("import numpy", executed)
        ours = [numpy, np, later(), sibling.numpy, package.inner.numpy, executed["numpy"]]
        ours += [importlib.import_module("numpy"), __import__("numpy")]
        assert [module.__name__ for module in ours] == ["clarray"] * 8
        assert (la, fft, zeros, devices) == (clarray.linalg, clarray.fft, clarray.zeros, "mine")
        assert (show, memmap) == (np.__config__.show, np.memmap)
        assert default_rng is clarray.random.default_rng
        assert sliding_window_view is clarray.lib.stride_tricks.sliding_window_view
        real = sys.modules["numpy"]
        assert real.__name__ == "numpy" and library.numpy is library.later() is real
        assert type(pickle.loads(pickle.dumps(real.ones(2)))).__module__ == "numpy"
        assert_allclose(scipy.special.expit(zeros(2)), Polynomial([0.5])(arange(2)))
        print(np.__version__, repr(arange(5.0).sum()), type(arange(2)).__module__)
    """
    library = "import numpy\ndef later():\n    import numpy\n    return numpy"
    files = {"own/main.py": main, "own/sibling.py": "import numpy"}
    files |= {"own/package/inner.py": "import numpy", "target/library/__init__.py": library}
    write(tmp_path, files | {"target/library-1.dist-info/METADATA": "Name: library"})
    process = clarray_run(tmp_path / "own/main.py", PYTHONPATH=str(tmp_path / "target"))
    assert output_of(process) == f"{numpy.__version__} np.float64(10.0) clarray\n"


@pytest.mark.parametrize(
    ("variables", "module"),
    [
        ({}, "numpy"),
        ({"CLARRAY_SCALARS": "device"}, "clarray"),
        ({"SCIPY_ARRAY_API": "1"}, "clarray"),
        ({"SCIPY_ARRAY_API": "1", "CLARRAY_SCALARS": "host"}, "numpy"),
    ],
)
def test_the_kind_of_scalar(variables, module):
    code = "import numpy as np; print(type(np.ones(3).sum()).__module__)"
    variables = {"CLARRAY_SCALARS": "", "SCIPY_ARRAY_API": ""} | variables
    assert output_of(clarray_run("-c", code, **variables)) == f"{module}\n"
