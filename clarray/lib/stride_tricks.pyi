# Written by scripts/generate_stubs.py for NumPy 2.4.
"""As `numpy.lib.stride_tricks`."""
import typing as _typing
import clarray._array.classes as _classes
import clarray._array.ufunc as _ufuncs


__all__ = [
]
