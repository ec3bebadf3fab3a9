"""pytest compiles test modules itself, to rewrite their assertions."""

import sys
import warnings
from pathlib import Path
from typing import Any

from .._meta.origins import is_own_module
from .loading import compile_rewritten, needs_rewriting, package_of

REWRITER = "_pytest.assertion.rewrite"


def executing(execute_plain: Any) -> Any:
    """The `exec_module` of pytest's loader. Its cache never sees our code."""

    def exec_module(loader: Any, module: Any) -> None:
        __tracebackhide__ = True
        if not is_own_module(vars(module)):
            return execute_plain(loader, module)  # type: ignore[no-any-return]
        file = module.__spec__.origin
        source = Path(file).read_bytes()
        with warnings.catch_warnings(action="ignore"):
            plain = compile(source, file, "exec", dont_inherit=True)
        if not needs_rewriting(plain, package_of(module.__name__, file), file):
            return execute_plain(loader, module)  # type: ignore[no-any-return]

        def rewrite_asserts(tree: Any) -> None:
            sys.modules[REWRITER].rewrite_asserts(tree, source, file, loader.config)

        compile(source, file, "exec", dont_inherit=True)  # for its warnings, which pytest reports
        loader._rewritten_names[module.__name__] = Path(file)
        exec(compile_rewritten(source, file, rewrite_asserts), vars(module))

    return exec_module
