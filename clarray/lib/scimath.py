"""As `numpy.lib.scimath`, which is also `numpy.emath`."""

from .._namespace import mirror as _mirror

_mirror(globals())
