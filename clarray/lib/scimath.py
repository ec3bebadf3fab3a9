"""As `numpy.lib.scimath`, which is also `numpy.emath`."""

import typing as _typing

from .._namespace import mirror as _mirror

if _typing.TYPE_CHECKING:
    from .._routines.math.emath import *

_mirror(globals())
