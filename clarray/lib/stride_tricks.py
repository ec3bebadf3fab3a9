"""As `numpy.lib.stride_tricks`."""

import typing as _typing

from .._namespace import mirror as _mirror

if _typing.TYPE_CHECKING:
    from .._routines.indexing.stride_tricks import *

_mirror(globals())
