"""IPython's `%time` and `%timeit`, made to wait for the work, and `%%clarray_profile`."""

import ast
import functools
import os
from collections.abc import Callable
from typing import Any

from .._array.transfers import synchronize
from .._runtime.devices import open_backends

_FINISHED = "_clarray_finished"


def install(shell: Any) -> None:
    if shell.find_cell_magic("clarray_profile"):
        return
    for kind in ("line", "cell"):
        for name in ("time", "timeit"):
            if magic := shell.find_magic(name, kind):
                shell.register_magic_function(_waiting(shell, magic), kind, name)

    def clarray_profile(line: str, cell: str) -> Any:
        """Run the cell, and show where its time went, as `clarray run --profile` does."""
        if line.strip():
            from IPython.core.error import UsageError

            raise UsageError("%%clarray_profile takes no arguments")
        return _profiled(shell, cell)

    shell.register_magic_function(clarray_profile, "cell")


def _finished(value: Any = None) -> Any:
    """While it is an argument, a statement's value is alive, and so is computed too."""
    if open_backends():
        synchronize()
    return value


class _Finishing(ast.NodeTransformer):
    """Has the statements compute the values that they would only have recorded."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        def finishing(*values: ast.expr) -> ast.Call:
            return ast.Call(ast.Name(_FINISHED, ast.Load()), list(values), [])

        for statement in node.body:
            if isinstance(statement, ast.Expr):
                statement.value = ast.copy_location(finishing(statement.value), statement.value)
        if node.body and not isinstance(node.body[-1], ast.Expr):
            node.body.append(ast.copy_location(ast.Expr(finishing()), node.body[-1]))
        return ast.fix_missing_locations(node)


def _prepare(shell: Any) -> None:
    """What earlier cells have left pending must not count."""
    shell.push({_FINISHED: _finished}, interactive=False)
    _finished()


def _waiting(shell: Any, magic: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(magic)
    def measure(*args: Any, **kwargs: Any) -> Any:
        _prepare(shell)
        shell.ast_transformers.append(transformer := _Finishing())
        try:
            return magic(*args, **kwargs)
        finally:
            shell.ast_transformers.remove(transformer)

    return measure


def _profiled(shell: Any, cell: str) -> Any:
    from .profiler.lines import LineProfile
    from .profiler.report import Report

    source = shell.transform_cell(cell)
    file = shell.compile.cache(source, shell.execution_count, cell)
    tree = shell.transform_ast(shell.compile.ast_parse(source, file))
    code = shell.compile(_Finishing().visit(tree), file, "exec")

    def place(line: tuple[str, int]) -> str:
        if line[0] == file:
            return f"line {line[1] + 1}"  # the magic has the first
        other_cell = shell.compile.format_code_name(line[0])
        return f"{other_cell[1] if other_cell else os.path.basename(line[0])}:{line[1]}"

    _prepare(shell)
    with LineProfile() as profile:
        exec(code, shell.user_global_ns, shell.user_ns)
    return Report(profile, place)
