"""NumPy on any OpenCL device."""

from . import _namespace, _submodules
from ._array import forks as _forks
from ._array import protocols as _protocols
from ._array.classes import ndarray
from ._array.flat import flatiter
from ._array.protocols import _unpickle  # noqa: F401  (pickles refer to it here)
from ._array.transfers import asnumpy, synchronize
from ._array.ufunc import ufunc
from ._interop.dlpack import from_dlpack
from ._routines.functional.vectorize import vectorize
from ._routines.indexing.bracketed import bmat, c_, mgrid, ogrid, r_
from ._routines.indexing.iterators import nditer
from ._routines.inspection import __array_namespace_info__, finfo, iinfo  # noqa: F401
from ._routines.io import load
from ._run.ipython import load_ipython_extension, unload_ipython_extension  # noqa: F401
from ._runtime.devices import devices
from ._runtime.profiling import profile
from .lib import scimath as emath

__version__ = "0.1.0"
__array_api_version__ = _protocols.API_VERSIONS[-1]
__all__ = ["asnumpy", "devices", "ndarray", "profile", "synchronize", "ufunc", "vectorize"]
__all__ += ["bmat", "finfo", "from_dlpack", "iinfo", "load"]
__all__ += ["c_", "emath", "flatiter", "mgrid", "nditer", "ogrid", "r_"]

_namespace.mirror(globals(), own_modules=("image", "opencl", "special"))
_submodules.install()
_forks.install()
