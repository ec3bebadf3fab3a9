"""As `numpy.lib`."""

from .._namespace import mirror as _mirror

_mirror(globals())
