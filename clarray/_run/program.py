"""`clarray run`: runs a program as `python` does, with clarray as its NumPy."""

import builtins
import importlib.machinery
import os
import pkgutil
import runpy
import sys
import time
import types
from typing import Any, NamedTuple

from .. import _birth
from . import swap
from .loading import compile_main
from .tracebacks import hide_our_frames

_NOT_CACHED = {"__cached__": None} if sys.version_info < (3, 15) else {}


class Program(NamedTuple):
    kind: str  # "-m", "-c" or "path"
    target: str
    arguments: list[str]

    @classmethod
    def parse(cls, words: list[str]) -> "Program":
        kind = "path"
        if words and words[0][:2] in ("-m", "-c"):
            kind, attached = words[0][:2], words[0][2:]
            words = [attached, *words[1:]] if attached else words[1:]
        elif words[:1] == ["--"]:
            words = words[1:]
        if not words:
            raise ValueError("name a script, -m module or -c code")
        return cls(kind, words[0], words[1:])


def run(program: Program, with_profile: bool) -> int:
    """Returns the exit code. SystemExit and KeyboardInterrupt pass, for Python to handle."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(__builtins__=builtins)
    if sys.version_info < (3, 14):
        vars(main).update(__annotations__={})
    sys.argv[:] = [program.target if program.kind == "path" else program.kind, *program.arguments]
    swap.install(own_package=program.target.partition(".")[0] if program.kind == "-m" else None)
    return _profiled(program, vars(main)) if with_profile else _exit_code(program, vars(main))


def _profiled(program: Program, namespace: dict[str, Any]) -> int:
    from .profiler.lines import LineProfile
    from .profiler.report import Report

    profile = LineProfile(start_up=time.perf_counter() - _birth.MOMENT)
    try:
        with profile:
            return _exit_code(program, namespace)
    finally:
        if not profile.is_forked:
            sys.stdout.flush()
            print(f"\n{Report(profile)}", file=sys.stderr)


def _exit_code(program: Program, namespace: dict[str, Any]) -> int:
    try:
        _execute(program, namespace)
    except Exception as error:
        hide_our_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def _execute(program: Program, namespace: dict[str, Any]) -> None:
    # The function behind `python -m`. The public ones empty __main__ before exit handlers run.
    run_as_main = runpy._run_module_as_main  # type: ignore[attr-defined]
    kind, target, _ = program
    if kind == "-m":
        _search_first(os.getcwd())
        run_as_main(target)
    elif kind == "-c":
        _search_first("")
        exec(compile_main(target, "<string>"), namespace)
    elif target == "-":
        _search_first("")
        namespace.update(_NOT_CACHED, __file__="<stdin>")
        exec(compile_main(sys.stdin.buffer.read(), "<stdin>"), namespace)
    elif pkgutil.get_importer(path := os.path.abspath(target)):  # a folder or a zip file
        _search_first(path, even_if_safe=True)
        run_as_main("__main__", alter_argv=False)
    else:
        _search_first(os.path.dirname(os.path.realpath(path)))
        loader = importlib.machinery.SourceFileLoader("__main__", path)
        namespace.update(_NOT_CACHED, __file__=path, __loader__=loader)
        exec(compile_main(_read_script(path), path), namespace)


def _read_script(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        reason = f"[Errno {error.errno}] {error.strerror}"
        print(f"clarray run: can't open file {path!r}: {reason}", file=sys.stderr)
        raise SystemExit(2) from None


def _search_first(folder: str, even_if_safe: bool = False) -> None:
    """Put `folder` where Python put the folder of the `clarray` command."""
    if not sys.flags.safe_path:
        sys.path[0] = folder
    elif even_if_safe:
        sys.path.insert(0, folder)
