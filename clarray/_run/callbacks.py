"""A function from a module that was not rewritten is, once a library is given it to call.

Its code is replaced, since a wrapper would have another identity, signature and pickle.
"""

import weakref
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

# The user's files that run as Python compiled them, each with what finds its functions' new code.
plain_files: dict[str, Callable[[], dict[CodeType, CodeType]]] = {}
_watched_classes: weakref.WeakSet[type] = weakref.WeakSet()


def watch_function(function: Any) -> None:
    code = function.__code__
    if code.co_filename in plain_files:
        function.__code__ = plain_files[code.co_filename]().get(code, code)


def watch_class(kind: type) -> None:
    if type(kind).__hash__ is not None and kind not in _watched_classes:
        _watched_classes.add(kind)
        for base in kind.__mro__:
            for member in list(vars(base).values()):
                if type(member) is FunctionType:
                    watch_function(member)
