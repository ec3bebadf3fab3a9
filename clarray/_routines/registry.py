"""Importing this module registers every device path."""

import importlib
import pkgutil

from .._array import indexing, operators  # noqa: F401
from . import __path__ as _folders

for _module in pkgutil.walk_packages(_folders, f"{__package__}."):
    importlib.import_module(_module.name)
