"""NumPy on any OpenCL device."""

from . import (  # noqa: F401
    _dask_hooks,
    _namespace,
    _submodules,
    image,
    opencl,
    special,
)
from ._array import protocols as _protocols
from ._array.classes import ndarray
from ._array.protocols import _unpickle  # noqa: F401  (pickles refer to it here)
from ._array.ufuncs import ufunc
from ._ipython import load_ipython_extension, unload_ipython_extension  # noqa: F401
from ._routines.callbacks import vectorize
from ._routines.conversion import asnumpy, synchronize
from ._routines.flat import flatiter
from ._routines.index_notation import c_, mgrid, ogrid, r_
from ._routines.inspection import finfo, iinfo
from ._routines.iterators import nditer
from ._runtime.devices import devices
from ._runtime.profiling import profile
from .lib import scimath as emath

__version__ = "0.1.0"
__array_api_version__ = _protocols.API_VERSIONS[-1]
__all__ = ["asnumpy", "devices", "ndarray", "profile", "synchronize", "ufunc", "vectorize"]
__all__ += ["finfo", "iinfo"]
__all__ += ["c_", "emath", "flatiter", "mgrid", "nditer", "ogrid", "r_"]

_protocols.attach_remaining_methods()
_namespace.mirror(globals())
_submodules.install()
