"""Run the examples in the installed NumPy's docstrings under NumPy and under clarray.

An example is one statement. It counts if it shows a value or prints under NumPy, and does so
the same way twice; it passes if clarray gives the same types, shapes, dtypes and values.
"""

import argparse
import builtins
import contextlib
import doctest
import io
import re
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy

import clarray

from .known import KnownFailures
from .names import find, import_swapped, public_names

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")


class Outcome(NamedTuple):
    value: Any
    printed: str
    error: Exception | None


class HostCopy(NamedTuple):
    """An array as it was when a statement gave it, since later ones may write to it."""

    array: Any


def snapshot(value: Any) -> Any:
    if type(value) in (numpy.ndarray, clarray.ndarray):
        return HostCopy(numpy.array(value))
    if isinstance(value, (list, tuple)):
        return [snapshot(item) for item in value]
    if isinstance(value, (numpy.number, numpy.bool_, int, float, complex)) or value is None:
        return value
    return re.sub(r"0x[0-9a-fA-F]+", "", repr(value))


def run(statements: list[str], library: Any, seed: int) -> list[Outcome]:
    importer = import_swapped if library is clarray else builtins.__import__
    scope = {"np": library, "__name__": "example"}
    scope["__builtins__"] = {**vars(builtins), "__import__": importer}
    numpy.random.seed(seed)
    library.random.seed(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
        numpy.printoptions(),
        numpy.errstate(),
    ):
        return [run_statement(source, scope) for source in statements]


def run_statement(source: str, scope: dict[str, Any]) -> Outcome:
    shown: list[Any] = []
    hook, sys.displayhook = sys.displayhook, lambda value: shown.append(snapshot(value))
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(source, "<example>", "single"), scope)
    except Exception as error:
        return Outcome(None, "", error)
    finally:
        sys.displayhook = hook
    return Outcome([value for value in shown if value is not None], printed.getvalue(), None)


def compare(got: Any, expected: Any) -> None:
    assert type(got) is type(expected), f"{got!r}, not {expected!r}"
    if isinstance(expected, list):
        for pair in zip(got, expected, strict=True):
            compare(*pair)
    elif isinstance(expected, str):
        assert _NUMBER.split("".join(got.split())) == _NUMBER.split("".join(expected.split())), (
            f"{got!r}, not {expected!r}"
        )
        compare(*([float(n) for n in _NUMBER.findall(text)] for text in (got, expected)))
    elif isinstance(expected, HostCopy):
        compare_arrays(got.array, expected.array)
    elif expected is not None:
        compare_arrays(numpy.asarray(got), numpy.asarray(expected))


def compare_arrays(got: numpy.ndarray, expected: numpy.ndarray) -> None:
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype), f"{got!r}, not {expected!r}"
    if expected.dtype.kind not in "fc":
        assert got.tolist() == expected.tolist() or repr(got) == repr(expected), repr(got)
        return
    # The floor of 1 admits the examples that show a rounding error, such as `sin(pi)`.
    scale = max(1, float(abs(expected[numpy.isfinite(expected)]).max(initial=0)))
    tolerance = min(256 * float(numpy.finfo(expected.dtype).eps), 4e-3) * scale
    numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance)


def difference(got: Outcome, expected: Outcome) -> str | None:
    if got.error is not None:
        return f"{type(got.error).__name__}: {got.error}"
    try:
        compare([got.value, got.printed], [expected.value, expected.printed])
    except (AssertionError, ValueError) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="such as pad or linalg.svd; by default, all")
    seen, failures, total = set(), {}, 0
    for name in parser.parse_args().names or public_names():
        member = find(numpy, name)
        text = member.__doc__ or ""
        if text in seen or isinstance(member, type(numpy)):
            continue
        seen.add(text)
        statements = [example.source for example in doctest.DocTestParser().get_examples(text)]
        first, second = run(statements, numpy, 1), run(statements, numpy, 2)
        outcomes = zip(statements, run(statements, clarray, 1), first, second, strict=True)
        for number, (source, got, expected, again) in enumerate(outcomes):
            if (expected.value or expected.printed) and difference(again, expected) is None:
                total += 1
                if (message := difference(got, expected)) is not None:
                    failures[f"{name}:{number} {source.splitlines()[0]}"] = message
    if not total:
        parser.error("these names have no example that counts")
    passed = total - len(failures)
    print(f"NumPy {numpy.__version__}: {passed} of {total} examples agree ({passed / total:.1%})")
    return KnownFailures(Path(__file__).with_name("docstrings_known.txt")).report(failures)


if __name__ == "__main__":
    sys.exit(main())
