"""As `numpy.linalg`."""

import typing as _typing

from ._namespace import mirror as _mirror

if _typing.TYPE_CHECKING:
    from numpy.linalg import LinAlgError as LinAlgError

    from ._routines.linalg.aliases import *
    from ._routines.linalg.chains import *
    from ._routines.linalg.decompositions import *
    from ._routines.linalg.least_squares import *
    from ._routines.linalg.norms import *
    from ._routines.linalg.solving import *

    eig: _typing.Any
    eigvals: _typing.Any

_mirror(globals())
