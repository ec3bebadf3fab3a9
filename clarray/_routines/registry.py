"""Importing this module registers every device path."""

import importlib
import pkgutil

from .._array import indexing, operators  # noqa: F401
from . import __path__ as _folders

for _module in pkgutil.iter_modules(_folders):
    importlib.import_module(f"{__package__}.{_module.name}")
