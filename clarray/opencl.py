"""For those who write OpenCL: their own ufuncs and kernels, and memory shared with pyopencl."""

from ._interop.opencl_arrays import from_pyopencl, queue, to_pyopencl
from ._namespace import claim as _claim
from ._routines.opencl.expressions import elementwise
from ._routines.opencl.raw_kernels import Kernel

__all__ = ["Kernel", "elementwise", "from_pyopencl", "queue", "to_pyopencl"]


_claim(globals())
