"""Gives each module of the user's the code that suits what it imports."""

import functools
import importlib.machinery
import linecache
import os
import sys
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any

from .._meta.origins import OWN, file_of, leave_to_numpy, origin_at
from .callbacks import plain_files
from .dependencies import Imports, codes_in

_SourceLoader = importlib.machinery.SourceFileLoader
_get_plain_code = _SourceLoader.get_code


def get_code(loader: Any, name: str) -> Any:
    """For `SourceFileLoader`. Python's own .pyc is read and written as ever."""
    code = _get_plain_code(loader, name)
    if code is None or origin_at(name, loader.path) is not OWN:
        return code
    if type(loader).source_to_code is not _SourceLoader.source_to_code:  # it rewrites the module
        return code
    if not needs_rewriting(code, package_of(name, loader.path), loader.path):
        return code
    from .cache import cached_code
    from .rewriting import bound

    source, file = loader.get_data(loader.path), loader.path
    return bound(cached_code(loader, source, lambda: _compile_unbound(source, file)))


def package_of(name: str, file: str) -> str:
    return name if os.path.basename(file) == "__init__.py" else name.rpartition(".")[0]


def is_own_script(file: str) -> bool:
    return file.endswith(".py") and os.path.isfile(file) and origin_at("script", file) is OWN


def compile_main(source: str | bytes, file: str) -> CodeType:
    code = compile(source, file, "exec", dont_inherit=True)
    is_rewritten = needs_rewriting(code, "", "__main__" if file == "<string>" else file)
    return compile_rewritten(source, file) if is_rewritten else code


def needs_rewriting(code: CodeType, package: str, file_or_name: str) -> bool:
    """Also settles, for a module that is about to run, whether it keeps NumPy."""
    imports = Imports(code, package)
    if imports.has_compiler:
        leave_to_numpy(file_or_name)
        # It may compile their functions too, and passes their arrays on as they are.
        loaded = set(map(file_of, list(sys.modules.values())))
        for file in imports.used_files():
            if file not in loaded:
                leave_to_numpy(file)
        return False
    if _meets_numpys_c_code(code) or imports.reaches_library():
        return True
    plain_files[code.co_filename] = functools.partial(_twins, code.co_filename)
    return False


def _meets_numpys_c_code(module: CodeType) -> bool:
    """Which calls no hook of ours for the class in `a.view(np.ndarray)`, or after `__array__`."""
    return any(
        code.co_name == "__array__" or {"view", "ndarray"}.issubset(code.co_names)
        for code in codes_in(module)
    )


def compile_rewritten(
    source: str | bytes, file: str, prepare: Callable[[Any], None] | None = None
) -> CodeType:
    """`prepare` changes the tree first."""
    from .rewriting import bound

    return bound(_compile_unbound(source, file, prepare))


def _compile_unbound(
    source: str | bytes, file: str, prepare: Callable[[Any], None] | None = None
) -> CodeType:
    import ast

    from .rewriting import rewritten

    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # shown already
        warnings.simplefilter("ignore", DeprecationWarning)
        tree = ast.parse(source, file)
        if prepare:
            prepare(tree)
        try:
            return compile(rewritten(tree), file, "exec", dont_inherit=True)  # type: ignore[no-any-return]
        except RecursionError:  # Python compiles deeper expressions from text than from a tree
            return compile(source, file, "exec", dont_inherit=True)


@functools.cache
def _twins(file: str) -> dict[CodeType, CodeType]:
    """For each function in the file, the same whose results are handed off."""
    import ast

    from .rewriting import bound, with_returns_rewritten

    source = "".join(linecache.getlines(file))
    try:
        with warnings.catch_warnings(action="ignore"):  # loading the module has shown them
            plain = compile(source, file, "exec", dont_inherit=True)
            tree = with_returns_rewritten(ast.parse(source, file))
            twin = bound(compile(tree, file, "exec", dont_inherit=True))
    except SyntaxError:  # it has been edited since
        return {}
    return dict(zip(codes_in(plain), codes_in(twin), strict=True))
