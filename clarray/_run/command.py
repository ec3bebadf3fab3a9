"""The `clarray` command."""

import argparse
import os
import sys

from .info import show_info
from .program import RUN_HELP, RUN_USAGE, Program, run


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="clarray", description="NumPy on any OpenCL device.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("info", help="show the devices and diagnose the set-up")
    checker = commands.add_parser("check", help="compare the kernels with NumPy on this device")
    checker.add_argument("family", nargs="*", help="the families of kernels to try; by default all")
    runner = commands.add_parser(
        "run",
        help="run a NumPy program on the device",
        usage=RUN_USAGE,
        description=RUN_HELP,
        allow_abbrev=False,
    )
    runner.add_argument(
        "--profile", action="store_true", help="end with a table of the work of each source line"
    )

    # Everything from the program's name on is the program's, so argparse must not see it.
    start = _start_of_program(arguments)
    options = parser.parse_args(arguments[:start])
    if options.command != "run":
        try:
            status = show_info() if options.command == "info" else _check(options.family, checker)
            sys.stdout.flush()
        except BrokenPipeError:  # as under `| head`. Python flushes once more at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        return status
    try:
        program = Program.parse(arguments[start:])
    except ValueError as error:
        runner.error(str(error))
    return run(program, options.profile)


def _check(families: list[str], parser: argparse.ArgumentParser) -> int:
    from .check import check
    from .comparisons import FAMILIES

    if unknown := [name for name in families if name not in FAMILIES]:
        parser.error(f"there is no family {unknown[0]!r}; choose from {', '.join(FAMILIES)}")
    return check(families or list(FAMILIES))


def _start_of_program(arguments: list[str]) -> int:
    if arguments[:1] == ["run"]:
        for position, word in enumerate(arguments[1:], 1):
            if word in ("-", "--") or word[:2] in ("-m", "-c") or not word.startswith("-"):
                return position
    return len(arguments)
