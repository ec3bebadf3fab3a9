"""NumPy on any OpenCL device."""

import typing as _typing

from . import _birth, _namespace, _submodules  # noqa: F401
from ._array import classes as _classes
from ._array import forks as _forks
from ._array import protocols as _protocols
from ._array.classes import ndarray as ndarray
from ._array.device_memory import memory_info as memory_info
from ._array.device_memory import release_memory as release_memory
from ._array.flat import flatiter as flatiter
from ._array.transfers import asnumpy as asnumpy
from ._array.transfers import synchronize as synchronize
from ._array.ufunc import ufunc as ufunc
from ._interop.cupy_names import get_array_module as get_array_module
from ._interop.cupy_names import is_available as is_available
from ._interop.dlpack import from_dlpack as from_dlpack
from ._routines.functional.vectorize import vectorize as vectorize
from ._routines.indexing.bracketed import *
from ._routines.indexing.iterators import nditer as nditer
from ._routines.inspection import __array_namespace_info__ as __array_namespace_info__
from ._routines.inspection import finfo as finfo
from ._routines.inspection import iinfo as iinfo
from ._routines.io import load as load
from ._run import ipython as _ipython
from ._run.ipython import load_ipython_extension, unload_ipython_extension  # noqa: F401
from ._runtime.devices import devices as devices
from ._runtime.profiling import profile as profile
from .lib import scimath as _scimath

# `mirror` binds these names on first use. A function becomes a `Routine`, which imports the code
# below only when a call goes to the device.
if _typing.TYPE_CHECKING:
    from . import fft as fft
    from . import image as image
    from . import lib as lib
    from . import linalg as linalg
    from . import opencl as opencl
    from . import random as random
    from . import scipy as scipy
    from . import special as special
    from . import testing as testing
    from ._from_numpy import *
    from ._routines.bits import *
    from ._routines.creation.filled import *
    from ._routines.creation.from_data import *
    from ._routines.creation.grids import *
    from ._routines.creation.matrices import *
    from ._routines.creation.ranges import *
    from ._routines.functional.applying import *
    from ._routines.indexing.choosing import *
    from ._routines.indexing.diagonals import *
    from ._routines.indexing.flat_indices import *
    from ._routines.indexing.putting import *
    from ._routines.indexing.taking import *
    from ._routines.linalg.einsum import *
    from ._routines.linalg.products import *
    from ._routines.logic.closeness import *
    from ._routines.logic.number_kinds import *
    from ._routines.logic.truth import *
    from ._routines.manipulation.assigning import *
    from ._routines.manipulation.blocks import *
    from ._routines.manipulation.editing import *
    from ._routines.manipulation.joining import *
    from ._routines.manipulation.kinds import *
    from ._routines.manipulation.padding import *
    from ._routines.manipulation.rearranging import *
    from ._routines.manipulation.repeating import *
    from ._routines.manipulation.shapes import *
    from ._routines.manipulation.splitting import *
    from ._routines.math.complex_numbers import *
    from ._routines.math.convolution import *
    from ._routines.math.differences import *
    from ._routines.math.extrema import *
    from ._routines.math.interpolation import *
    from ._routines.math.rounding import *
    from ._routines.math.special_functions import *
    from ._routines.math.sums import *
    from ._routines.nan_functions import *
    from ._routines.polynomials import *
    from ._routines.queries import *
    from ._routines.sorting.searching import *
    from ._routines.sorting.sets import *
    from ._routines.sorting.sorts import *
    from ._routines.statistics.covariances import *
    from ._routines.statistics.histograms import *
    from ._routines.statistics.moments import *
    from ._routines.statistics.quantiles import *
    from ._routines.windows import *

    (
        abs, absolute, acos, acosh, add, arccos, arccosh, arcsin, arcsinh, arctan, arctan2, arctanh,
        asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_count, bitwise_invert,
        bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor, cbrt, ceil,
        conj, conjugate, copysign, cos, cosh, deg2rad, degrees, divide, divmod, equal, exp, exp2,
        expm1, fabs, float_power, floor, floor_divide, fmax, fmin, fmod, frexp, gcd, greater,
        greater_equal, heaviside, hypot, invert, isfinite, isinf, isnan, isnat, lcm, ldexp,
        left_shift, less, less_equal, log, log10, log1p, log2, logaddexp, logaddexp2, logical_and,
        logical_not, logical_or, logical_xor, matmul, matvec, maximum, minimum, mod, modf, multiply,
        negative, nextafter, not_equal, positive, pow, power, rad2deg, radians, reciprocal,
        remainder, right_shift, rint, sign, signbit, sin, sinh, spacing, sqrt, square, subtract,
        tan, tanh, true_divide, trunc, vecdot, vecmat,
    ) = _typing.cast(list[ufunc], ...)  # fmt: skip

    # NumPy's functions that have no device path
    (
        array2string, array_repr, array_str, asmatrix, base_repr, binary_repr, broadcast_shapes,
        busday_count, busday_offset, datetime_as_string, datetime_data, format_float_positional,
        format_float_scientific, frombuffer, fromfile, fromiter, frompyfunc, fromregex, fromstring,
        genfromtxt, get_include, get_printoptions, getbufsize, geterr, geterrcall, info, is_busday,
        isdtype, issubdtype, loadtxt, mintypecode, nested_iters, printoptions, promote_types, save,
        savetxt, savez, savez_compressed, set_printoptions, setbufsize, seterr, seterrcall,
        show_config, show_runtime, test, typename,
    ) = _typing.cast(list[_typing.Any], ...)  # fmt: skip

__version__ = "0.1.0"
__array_api_version__ = _protocols.API_VERSIONS[-1]
emath = _scimath
# Pickles refer to these.
_unpickle = _protocols._unpickle
_scalar, _complex_scalar = _classes.scalar, _classes.complex_scalar
_real_scalar, _integer_scalar = _classes.real_scalar, _classes.integer_scalar

_OWN_NAMES = (
    "asnumpy", "devices", "get_array_module", "is_available", "memory_info", "profile",
    "release_memory", "synchronize",
)  # fmt: skip
_namespace.mirror(globals(), _OWN_NAMES, ("image", "opencl", "scipy", "special"))
_submodules.install()
_forks.install()
_ipython.join_running_shell()
