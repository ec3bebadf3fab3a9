"""As `numpy.lib.stride_tricks`."""

from .._namespace import mirror as _mirror

_mirror(globals())
