"""Keeps rewritten code in `__pycache__`, under a name that Python itself never loads."""

import contextlib
import functools
import importlib.util
import marshal
import os
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from .._meta import origins
from . import appliers, rewriting, scopes


@functools.cache
def _rewriter_hash() -> bytes:
    modules: Any = (appliers, rewriting, scopes, origins)
    return importlib.util.source_hash(b"".join(x.__loader__.get_data(x.__file__) for x in modules))


def cached_code(loader: Any, source: bytes, compile_source: Callable[[], CodeType]) -> CodeType:
    path = importlib.util.cache_from_source(
        loader.path, optimization=f"clarray{sys.flags.optimize}"
    )
    key = importlib.util.source_hash(
        b"\0".join([_rewriter_hash(), os.fsencode(loader.path), source])
    )
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
        stored = loader.get_data(path)
        if stored.startswith(key):
            return marshal.loads(stored[len(key) :])  # type: ignore[no-any-return]
    code = compile_source()
    if not sys.dont_write_bytecode:
        loader.set_data(path, key + marshal.dumps(code))
    return code
