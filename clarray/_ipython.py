"""`%load_ext clarray`: from then on, `import numpy` gives clarray as under `clarray run`."""

import sys
from typing import Any

import numpy

from . import _swap


def load_ipython_extension(shell: Any) -> None:
    _swap.install()
    _rebind(shell.user_ns, numpy, sys.modules["clarray"])


def unload_ipython_extension(shell: Any) -> None:
    _swap.uninstall()
    _rebind(shell.user_ns, sys.modules["clarray"], numpy)


def _rebind(namespace: dict[str, Any], old: Any, new: Any) -> None:
    """An `import numpy as np` in an earlier cell need not be run again."""
    namespace.update({name: new for name in ("np", "numpy") if namespace.get(name) is old})
