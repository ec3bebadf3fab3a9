"""NumPy's public names, and an `import` that gives clarray's objects for them."""

import builtins
import functools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy

import clarray

MODULES = ["", "linalg", "fft", "random", "emath", "lib.stride_tricks"]
_real_import = builtins.__import__


def find(library: Any, name: str) -> Any:
    return functools.reduce(getattr, filter(None, name.split(".")), library)


def public_names() -> Iterator[str]:
    """Such as "sum", "linalg.solve" and "ndarray.sort"."""
    for path in [*MODULES, "ndarray"]:
        owner = find(numpy, path)
        listed = getattr(owner, "__all__", None) or dir(owner)
        yield from (f"{path}.{name}".lstrip(".") for name in sorted(listed) if name[0] != "_")


@functools.cache
def _names_by_identity() -> dict[int, str]:
    names = [name for name in public_names() if not name.startswith("ndarray.")]
    names += [f"testing.{name}" for name in numpy.testing.__all__]
    return {id(find(numpy, name)): name for name in names}


def import_swapped(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    """`__import__`. It also swaps public functions that are taken from NumPy's private modules."""
    module = _real_import(name, globals, locals, fromlist, level)
    if level or name.partition(".")[0] != "numpy":
        return module
    if not fromlist or "*" in fromlist:
        return find(clarray, name.removeprefix("numpy")) if fromlist else clarray
    originals = {member: getattr(module, member) for member in fromlist}
    known = _names_by_identity()
    return SimpleNamespace(
        **{
            key: find(clarray, known[id(x)]) if id(x) in known else x
            for key, x in originals.items()
        }
    )
