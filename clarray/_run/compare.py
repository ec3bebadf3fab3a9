"""`clarray compare`: a program's time and output under NumPy, beside those under clarray."""

import math
import os
import re
import subprocess
import sys
import time
from typing import NamedTuple

from .program import Program

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# NumPy pads and wraps an array's numbers by their digits, so white space cannot count.
_TOKEN = re.compile(rf"(?P<number>{_NUMBER})|[^\W\d]\w*|\S")
_SHOWN_LINES = 3


class Run(NamedTuple):
    seconds: float
    status: int
    lines: list[str]


class Token(NamedTuple):
    line: int  # from 0
    text: str
    is_number: bool


def compare(program: Program, rtol: float, atol: float) -> int:
    words = [*([] if program.kind == "path" else [program.kind]), program.target]
    words += program.arguments
    script = sys.stdin.buffer.read() if words[0] == "-" else None
    # A program that imports clarray itself must compute with NumPy too.
    expected = _run("NumPy", words, script, CLARRAY_PLACEMENT="host", CLARRAY_FLOAT64="host")
    if expected.status:
        return _failure("NumPy", expected)
    actual = _run("clarray", ["-m", "clarray", "run", *words], script)
    if actual.status:
        return _failure("clarray", actual)
    print(f"clarray is {expected.seconds / actual.seconds:.2f}x as fast, with any builds included.")
    agree, verdict = compare_outputs(expected.lines, actual.lines, rtol, atol)
    print(verdict)
    return 0 if agree else 1


def _run(label: str, words: list[str], script: bytes | None, **variables: str) -> Run:
    if script is None and sys.stdin and sys.stdin.seekable():
        os.lseek(sys.stdin.fileno(), 0, os.SEEK_SET)
    start = time.perf_counter()
    process = subprocess.run(
        [sys.executable, *words], input=script, stdout=subprocess.PIPE, env=os.environ | variables
    )
    seconds = time.perf_counter() - start
    print(f"{label:8}{seconds:8.2f} s", flush=True)
    return Run(seconds, process.returncode, process.stdout.decode(errors="replace").splitlines())


def _failure(label: str, run: Run) -> int:
    print(*run.lines, f"The program fails under {label}, status {run.status}.", sep="\n")
    return 1


def compare_outputs(
    expected: list[str], actual: list[str], rtol: float, atol: float
) -> tuple[bool, str]:
    """Whether they agree, and the words for that."""
    wanted, given = _tokens(expected), _tokens(actual)
    differing: dict[int, int] = {}  # NumPy's line, and clarray's
    count = inexact = 0
    for a, b in zip(wanted, given, strict=False):
        count += a.is_number
        if a.text == b.text:
            continue
        if _are_close(a, b, rtol, atol):
            inexact += 1
            continue
        differing.setdefault(a.line, b.line)
        if len(wanted) != len(given):  # the rest cannot be paired
            break
    if differing:
        return False, _listing(differing, [*expected, "(the end)"], [*actual, "(the end)"])
    if not count:
        return True, "The program printed no numbers to compare."
    if inexact:
        return True, f"All {count} numbers agree, {inexact} of them to rtol={rtol}, atol={atol}."
    return True, f"All {count} numbers agree, to the last digit."


def _tokens(lines: list[str]) -> list[Token]:
    found = [
        Token(position, match[0], bool(match["number"]))
        for position, line in enumerate(lines)
        for match in _TOKEN.finditer(line)
    ]
    return [*found, Token(len(lines), "", False)]


def _are_close(a: Token, b: Token, rtol: float, atol: float) -> bool:
    if not (a.is_number and b.is_number) or (a.text + b.text).replace("-", "").isdigit():
        return False  # integers must be equal
    return math.isclose(float(a.text), float(b.text), rel_tol=rtol, abs_tol=atol)


def _listing(differing: dict[int, int], expected: list[str], actual: list[str]) -> str:
    text = ["The outputs differ."]
    for wanted, given in list(differing.items())[:_SHOWN_LINES]:
        text += [f"line {wanted + 1}", f"  NumPy:   {expected[wanted]}"]
        text += [f"  clarray: {actual[given]}"]
    if len(differing) > _SHOWN_LINES:
        text.append(f"and {len(differing) - _SHOWN_LINES} more lines")
    text.append("Times, and random numbers without a seed, differ between any two runs.")
    return "\n".join(text)
