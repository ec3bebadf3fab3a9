"""As `numpy.lib`."""

import typing as _typing

from .._namespace import mirror as _mirror

if _typing.TYPE_CHECKING:
    from numpy.lib import Arrayterator as Arrayterator
    from numpy.lib import NumpyVersion as NumpyVersion
    from numpy.lib import add_docstring as add_docstring
    from numpy.lib import add_newdoc as add_newdoc
    from numpy.lib import array_utils as array_utils
    from numpy.lib import format as format
    from numpy.lib import introspect as introspect
    from numpy.lib import mixins as mixins
    from numpy.lib import npyio as npyio
    from numpy.lib import tracemalloc_domain as tracemalloc_domain

    from . import scimath as scimath
    from . import stride_tricks as stride_tricks

_mirror(globals())
