"""As `numpy.fft`."""

import typing as _typing

from ._namespace import mirror as _mirror

if _typing.TYPE_CHECKING:
    from ._routines.fft import *

_mirror(globals())
