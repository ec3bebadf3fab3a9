# Written by scripts/generate_stubs.py for NumPy 2.4.
"""As `numpy.lib`."""
import typing as _typing
import clarray._array.classes as _classes
import clarray._array.ufunc as _ufuncs

from numpy.lib import Arrayterator as Arrayterator
from numpy.lib import NumpyVersion as NumpyVersion
def add_docstring(*args: _typing.Any, **kwargs: _typing.Any) -> _typing.Any: ...
def add_newdoc(place: _typing.Any, obj: _typing.Any, doc: _typing.Any, warn_on_python: _typing.Any = ...) -> _typing.Any: ...
from numpy.lib import array_utils as array_utils
from numpy.lib import format as format
from numpy.lib import introspect as introspect
from numpy.lib import mixins as mixins
from numpy.lib import npyio as npyio
from clarray.lib import scimath as scimath
from clarray.lib import stride_tricks as stride_tricks
from numpy.lib import tracemalloc_domain as tracemalloc_domain

__all__ = [
    "Arrayterator",
    "NumpyVersion",
    "add_docstring",
    "add_newdoc",
    "array_utils",
    "format",
    "introspect",
    "mixins",
    "npyio",
    "scimath",
    "stride_tricks",
    "tracemalloc_domain",
]
