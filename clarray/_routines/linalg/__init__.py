"""Linear algebra: `numpy.linalg`, and the products at NumPy's top level."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
