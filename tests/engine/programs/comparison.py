"""Running a program on both libraries, and comparing what it saw."""

import functools
import random
import traceback
import warnings
from typing import NamedTuple

import numpy

import clarray
from clarray._array import precision
from clarray._array.classes import Array

from .configuration import Configuration, move_at_random
from .vocabulary import Inputs, namespace

_SCRIPT = '''\
from tests.engine.programs.comparison import Program, check
from tests.engine.programs.configuration import Configuration

text = """
{text}
"""
check(Program(text.strip().splitlines(), {inputs}, {configuration}, {is_large}))
'''


class Program(NamedTuple):
    lines: list[str]
    inputs: int  # the seed of its data and numbers
    configuration: Configuration
    # NumPy reuses a large temporary, whose strides then become the result's.
    is_large: bool = False

    def script(self):
        return _SCRIPT.format(text="\n".join(self.lines), **self._asdict())


class Difference(NamedTuple):
    line: int
    what: str  # the kind of difference, which shrinking keeps
    details: str


class Sight(NamedTuple):
    """A value as a program saw it."""

    values: numpy.ndarray
    is_array: bool
    strides: tuple | None
    ulps: int
    scale: float


class Raised(NamedTuple):
    kind: type
    details: str


@functools.lru_cache(maxsize=4096)
def _compiled(line):
    return compile(line, "<program>", "exec")


def outcomes(program, library, inputs=None):
    """For each line, the list of what it saw, or its exception's class and traceback.

    On a device without float64, clarray's outcomes end before the first line that needs it.
    """
    seen = []

    def see(value, ulps=0, scale=0):
        """Floats may differ by `ulps` of the larger of their own size and `scale`."""
        is_array = isinstance(value, (numpy.ndarray, clarray.ndarray))
        strides = value.strides if isinstance(value, library.ndarray) else None
        values = value.to_numpy() if isinstance(value, Array) else numpy.array(value)
        seen.append(Sight(values, is_array, strides, ulps, scale))

    names = namespace(library, inputs or Inputs(program.inputs)) | {"see": see}
    results, mover = [], random.Random(program.inputs)
    precision._warned.clear()
    with warnings.catch_warnings(action="ignore"), numpy.errstate(all="ignore"):
        for line in program.lines:
            try:
                exec(_compiled(line), names)
                results.append(seen[:])
            except Exception as error:
                # The exception itself would keep its frames' arrays alive.
                results.append(Raised(type(error), _described(error)))
            seen.clear()
            if library is clarray and program.configuration.moves:
                move_at_random(list(names.values()), mover)
            if precision._warned or "precision.py" in getattr(results[-1], "details", ""):
                results.pop()
                break
    names.clear()
    return results


def _described(error):
    *_, (frame, number) = traceback.walk_tb(error.__traceback__)
    return f"{error!r} at {frame.f_code.co_filename}:{number}"


def first_difference(program):
    inputs = Inputs(program.inputs)
    expected = outcomes(program, numpy, inputs)
    with program.configuration.applied():
        got = outcomes(program, clarray, inputs)
    with numpy.errstate(all="ignore"):
        for line, pair in enumerate(zip(got, expected[: len(got)], strict=True)):
            for what, details in _differences(*pair, not program.is_large):
                return Difference(line, what, details)
    return None


def check(program):
    if difference := first_difference(program):
        line, what, details = difference
        raise AssertionError(f"{program.script()}\n{what} of `{program.lines[line]}`:\n{details}")


def _differences(got, expected, with_strides):
    if isinstance(expected, Raised):
        public = next(kind for kind in expected.kind.__mro__ if "._" not in kind.__module__)
        if not (isinstance(got, Raised) and issubclass(got.kind, public)):
            yield (
                "exception",
                f"NumPy: {expected.details}\nclarray: {getattr(got, 'details', None)}",
            )
    elif isinstance(got, Raised):
        yield "exception", f"NumPy: None\nclarray: {got.details}"
    else:
        for ours, theirs in zip(got, expected, strict=True):
            yield from _differences_of_sights(ours, theirs, with_strides)


def _differences_of_sights(got, expected, with_strides):
    facts = {
        "dtype": (got.values.dtype, expected.values.dtype),
        "shape": (got.values.shape, expected.values.shape),
        "being an array": (got.is_array, expected.is_array),
    }
    if with_strides and got.strides and expected.strides and expected.values.size:
        facts["strides"] = _strides_that_matter(got), _strides_that_matter(expected)
    for what, (ours, theirs) in facts.items():
        if ours != theirs:
            yield what, f"NumPy: {theirs}\nclarray: {ours}"
    wrong = ~_agree(got.values, expected.values, expected.ulps, expected.scale)
    if wrong.any():
        places = numpy.argwhere(wrong)[:4].tolist()
        ours, theirs = (x.values[wrong][:4].tolist() for x in (got, expected))
        yield (
            "values",
            f"{wrong.sum()} of {wrong.size}, at {places}\nNumPy: {theirs}\nclarray: {ours}",
        )


def _strides_that_matter(sight):
    return [x for x, extent in zip(sight.strides, sight.values.shape, strict=True) if extent > 1]


def _agree(got, expected, ulps, scale):
    """Bit for bit unless `ulps` is given, apart from the sign and the payload of a NaN."""
    if got.tobytes() == expected.tobytes():
        return numpy.True_
    if expected.dtype.kind not in "fc":
        return got == expected if expected.dtype != bool else got.view("u1") == expected.view("u1")
    if expected.dtype.kind == "c" and not ulps:
        return _agree(got.real, expected.real, 0, 0) & _agree(got.imag, expected.imag, 0, 0)
    if ulps:
        info = numpy.finfo(expected.dtype)
        bound = ulps * info.eps * numpy.maximum(abs(expected), max(scale, info.tiny))
        same = (got == expected) | (numpy.isfinite(expected) & (abs(got - expected) <= bound))
    else:
        same = (got == expected) & (numpy.signbit(got) == numpy.signbit(expected))
    return same | (numpy.isnan(got) & numpy.isnan(expected))
