"""As `numpy.random`, with device arrays as results. Seeded streams are NumPy's, bit for bit."""

from ._namespace import mirror as _mirror
from ._routines.random.generators import Generator, RandomState, default_rng
from ._routines.random.generators import legacy_functions as _legacy_functions

__all__ = ["Generator", "RandomState", "default_rng"]

globals().update(_legacy_functions())
_mirror(globals())
