"""`%load_ext clarray`: from then on, cells run as a script does under `clarray run`."""

import sys
from types import CodeType
from typing import Any

import numpy

from .._array.wrapping import StandIn
from .._meta import origins


def join_running_shell() -> None:
    """With `import clarray` too, `%timeit` must measure the work."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        from . import magics

        magics.install(shell)


def load_ipython_extension(shell: Any) -> None:
    from . import magics, swap

    magics.install(shell)
    swap.install()
    if any(value is sys.modules["clarray"] for value in list(shell.user_ns.values())):
        swap.allow_cupys_methods()
    swap.replace(shell.compile, "__class__", _rewriting_compiler(shell))
    if origins.is_own_module(shell.user_ns):
        _rebind(shell.user_ns, numpy, sys.modules["clarray"])


def unload_ipython_extension(shell: Any) -> None:
    from . import swap

    swap.uninstall()
    _rebind(shell.user_ns, sys.modules["clarray"], numpy)


def _rewriting_compiler(shell: Any) -> type:
    """IPython's hook for syntax trees would not do: the compiled code has to be bound too."""
    import ast

    from .dependencies import Imports
    from .rewriting import bound, rewritten

    base: Any = type(shell.compile)

    def keep_numpy() -> None:
        origins.leave_to_numpy(shell.user_ns.get("__file__") or shell.user_ns["__name__"])
        _rebind(shell.user_ns, sys.modules["clarray"], numpy)
        functions = {name: x for name, x in shell.user_ns.items() if issubclass(type(x), StandIn)}
        shell.user_ns.update({name: x._original for name, x in functions.items()})

    class Compiler(base):
        def __call__(self, source: Any, *args: Any, **kwargs: Any) -> CodeType:
            code: CodeType = super().__call__(source, *args, **kwargs)
            if not isinstance(source, ast.AST):
                return code
            if Imports(code, "").has_compiler:
                keep_numpy()
            # Statements still hand off the arrays that earlier cells have made.
            is_own = origins.is_own_module(shell.user_ns)
            tree = rewritten(source, is_complete=False, enters_functions=is_own)
            return bound(super().__call__(tree, *args, **kwargs))

    if any(_is_from_compiler(value) for value in list(shell.user_ns.values())):
        keep_numpy()
    return Compiler


def _is_from_compiler(value: Any) -> bool:
    is_module = type(value) is type(sys)
    if not is_module and not callable(value):
        return False
    name = getattr(value, "__name__" if is_module else "__module__", "")
    return str(name).partition(".")[0] in origins.COMPILERS


def _rebind(namespace: dict[str, Any], old: Any, new: Any) -> None:
    """An `import numpy as np` in an earlier cell need not be run again."""
    namespace.update({name: new for name in ("np", "numpy") if namespace.get(name) is old})
