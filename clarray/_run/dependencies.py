"""What a module of the user's imports, read from its code before it runs."""

import dis
import importlib.machinery
import importlib.util
import itertools
import sys
import warnings
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from .._meta.origins import COMPILERS, FOREIGN_CALLS, OWN, origin_at

_IMPORT = dis.opmap["IMPORT_NAME"]
_SourceLoader = importlib.machinery.SourceFileLoader


class Imports:
    """Those of one module, at any depth of its functions."""

    def __init__(self, code: CodeType, package: str) -> None:
        self.has_compiler = any(map(_is_installed_compiler, _members_of_compilers(code)))
        self.has_library = False
        # The specs of the user's modules that run, and of those whose contents it takes.
        self._run: list[Any] = []
        self._used: list[Any] = []
        for name, members in _imported_names(code, package):
            self._add(name, members)

    def reaches_library(self) -> bool:
        """A library's functions and objects also arrive through the user's other modules."""
        others = self._reached(lambda imports: imports._run)
        return self.has_library or any(other.has_library for _, other in others)

    def used_files(self) -> list[str]:
        """Those of the user's from which it takes anything, directly or not."""
        return [file for file, _ in self._reached(lambda imports: imports._used)]

    def _reached(self, next_of: Callable[["Imports"], list[Any]]) -> Iterator[tuple[str, Any]]:
        seen, waiting = {None}, list(next_of(self))
        while waiting:
            spec = waiting.pop()
            if spec.origin not in seen:
                seen.add(spec.origin)
                if imports := _imports_of(spec):
                    yield spec.origin, imports
                    waiting += next_of(imports)

    def _add(self, name: str, members: tuple[str, ...]) -> None:
        top, *parts = name.split(".")
        if any(map(_is_installed_compiler, [top, name, *(f"{name}.{x}" for x in members)])):
            self.has_compiler = True
        if top in (*FOREIGN_CALLS, "importlib"):  # with which it may import anything
            self.has_library = True
        elif top not in sys.stdlib_module_names and top not in ("numpy", "clarray", "__main__"):
            spec = self._note(_find_top(top))
            for part in parts:
                spec = spec and self._note(_find_in(spec, part))
            if spec:
                inner = [_find_in(spec, member) for member in members] or [None]
                self._used += filter(None, [self._note(x) if x else spec for x in inner])

    def _note(self, spec: Any) -> Any:
        """Returns it if it is the user's. What cannot be found yet may turn out to be a library."""
        if spec is not None and spec.origin is None:  # a namespace package
            return spec
        if spec is None or origin_at(spec.name, spec.origin) is not OWN:
            self.has_library = True
            return None
        self._run.append(spec)
        return spec


_by_file: dict[str, Imports | None] = {}


def _imports_of(spec: Any) -> Imports | None:
    if spec.origin not in _by_file:
        try:
            with warnings.catch_warnings(action="ignore"):
                loader = _SourceLoader(spec.name, spec.origin)
                code = loader.source_to_code(loader.get_data(spec.origin), spec.origin)
            _by_file[spec.origin] = Imports(code, spec.parent)
        except (SyntaxError, ValueError, OSError):  # for the import itself to report
            _by_file[spec.origin] = None
    return _by_file[spec.origin]


def _is_installed_compiler(name: str) -> bool:
    return name in COMPILERS and _find_top(name.partition(".")[0]) is not None


def _members_of_compilers(module: CodeType) -> Iterator[str]:
    """A compiler such as `torch.compile` is reached as an attribute, without an import."""
    wanted = [set(name.split(".")) for name in COMPILERS if "." in name]
    for code in codes_in(module):
        if any(names.issubset(code.co_names) for names in wanted):
            steps = [x for x in dis.get_instructions(code) if x.opcode in dis.hasname]
            yield from (f"{a.argval}.{b.argval}" for a, b in itertools.pairwise(steps))


def _find_top(name: str) -> Any:
    try:
        return importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None


def _find_in(package: Any, name: str) -> Any:
    """Without importing the package, and so under the last part of its name."""
    folders = list(package.submodule_search_locations or ())
    found = importlib.machinery.PathFinder.find_spec(name, folders)
    if found is None:
        return None
    spec = importlib.machinery.ModuleSpec(f"{package.name}.{name}", None, origin=found.origin)
    if found.submodule_search_locations is not None:
        spec.submodule_search_locations = list(found.submodule_search_locations)
    return spec


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _imported_names(module: CodeType, package: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for code in codes_in(module):
        if _IMPORT not in code.co_code[::2]:
            continue
        steps = [x for x in dis.get_instructions(code) if x.opcode != dis.EXTENDED_ARG]
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opcode == _IMPORT and level.argval <= package.count(".") + bool(package):
                name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                yield name, members.argval or ()
