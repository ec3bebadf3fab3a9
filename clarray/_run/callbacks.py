"""A function from a module that was not rewritten is, once a library is given it to call.

Its code is replaced, since a wrapper would have another identity, signature and pickle.
"""

import functools
import linecache
import warnings
import weakref
from types import CodeType, FunctionType
from typing import Any

from .dependencies import codes_in

# The files of the user's modules that run as Python compiled them.
plain_files: set[str] = set()
_watched_classes: weakref.WeakSet[type] = weakref.WeakSet()


def watch_function(function: Any) -> None:
    code = function.__code__
    if code.co_filename in plain_files:
        function.__code__ = _twins(code.co_filename).get(code, code)


def watch_class(kind: type) -> None:
    if type(kind).__hash__ is not None and kind not in _watched_classes:
        _watched_classes.add(kind)
        for base in kind.__mro__:
            for member in list(vars(base).values()):
                if type(member) is FunctionType:
                    watch_function(member)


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
