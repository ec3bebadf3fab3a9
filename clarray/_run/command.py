"""The `clarray` command."""

import argparse
import os
import sys

from .info import show_info
from .program import Program, run

_PROGRAM = "(script.py | -m module | -c code | -) [argument ...]"
_TOLERANCES = {"--rtol": 1e-5, "--atol": 1e-12}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Everything from the program's name on is the program's, so argparse must not see it.
    start = _start_of_program(arguments)
    options = _parser().parse_args(arguments[:start])
    if options.command == "run":
        return run(_program(arguments[start:], options.parser), options.profile)
    try:
        if options.command == "compare":
            from .compare import compare

            program = _program(arguments[start:], options.parser)
            status = compare(program, options.rtol, options.atol)
        elif options.command == "check":
            status = _check(options.family, options.parser)
        else:
            status = show_info()
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`. Python flushes once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clarray", description="NumPy on any OpenCL device.")
    commands = parser.add_subparsers(dest="command", required=True)
    runner = commands.add_parser(
        "run",
        help="run a NumPy program on the device",
        usage=f"clarray run [--profile] {_PROGRAM}",
        description="Run a program as python does, except that `import numpy` gives clarray in "
        "the program's own modules. Installed libraries keep NumPy.",
        allow_abbrev=False,
    )
    runner.add_argument("--profile", action="store_true", help="end with where the time went")
    comparer = commands.add_parser(
        "compare",
        help="run a program under NumPy and under clarray",
        usage=f"clarray compare [--rtol RTOL] [--atol ATOL] {_PROGRAM}",
        description="Run a program under NumPy and then under clarray. Print both times, and "
        "whether the numbers on its standard output agree. The exit status is 0 if they do.",
        allow_abbrev=False,
    )
    for flag, default in _TOLERANCES.items():
        comparer.add_argument(flag, type=tolerance, default=default, help=f"by default {default}")
    commands.add_parser("info", help="show the devices and diagnose the set-up")
    checker = commands.add_parser("check", help="compare the kernels with NumPy on this device")
    checker.add_argument("family", nargs="*", help="the families of kernels to try; by default all")
    for command in commands.choices.values():
        command.set_defaults(parser=command)
    return parser


def tolerance(word: str) -> float:
    """argparse words its error with this function's name."""
    if not float(word) >= 0:
        raise ValueError(word)
    return float(word)


def _program(words: list[str], parser: argparse.ArgumentParser) -> Program:
    try:
        return Program.parse(words)
    except ValueError as error:
        parser.error(str(error))


def _check(families: list[str], parser: argparse.ArgumentParser) -> int:
    from .check import check
    from .comparisons import FAMILIES

    if unknown := [name for name in families if name not in FAMILIES]:
        parser.error(f"there is no family {unknown[0]!r}; choose from {', '.join(FAMILIES)}")
    return check(families or list(FAMILIES))


def _start_of_program(arguments: list[str]) -> int:
    if arguments[:1] in (["run"], ["compare"]):
        for position, word in enumerate(arguments[1:], 1):
            if arguments[position - 1] in _TOLERANCES:
                continue
            if word in ("-", "--") or word[:2] in ("-m", "-c") or not word.startswith("-"):
                return position
    return len(arguments)
