# Written by scripts/generate_stubs.py for NumPy 2.4.
"""NumPy on any OpenCL device."""
import typing as _typing
import clarray._array.classes as _classes
import clarray._array.ufunc as _ufuncs

from numpy import False_ as False_
from numpy import ScalarType as ScalarType
from numpy import True_ as True_
abs: _ufuncs.ufunc
absolute: _ufuncs.ufunc
acos: _ufuncs.ufunc
acosh: _ufuncs.ufunc
add: _ufuncs.ufunc
def all(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ...) -> _typing.Any: ...
def allclose(a: _typing.Any, b: _typing.Any, rtol: _typing.Any = ..., atol: _typing.Any = ..., equal_nan: _typing.Any = ...) -> _typing.Any: ...
def amax(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def amin(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def angle(z: _typing.Any, deg: _typing.Any = ...) -> _typing.Any: ...
def any(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ...) -> _typing.Any: ...
def append(arr: _typing.Any, values: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def apply_along_axis(func1d: _typing.Any, axis: _typing.Any, arr: _typing.Any, *args: _typing.Any, **kwargs: _typing.Any) -> _typing.Any: ...
def apply_over_axes(func: _typing.Any, a: _typing.Any, axes: _typing.Any) -> _typing.Any: ...
def arange(start: _typing.Any = ..., stop: _typing.Any = ..., step: _typing.Any = ..., dtype: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
arccos: _ufuncs.ufunc
arccosh: _ufuncs.ufunc
arcsin: _ufuncs.ufunc
arcsinh: _ufuncs.ufunc
arctan: _ufuncs.ufunc
arctan2: _ufuncs.ufunc
arctanh: _ufuncs.ufunc
def argmax(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def argmin(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def argpartition(a: _typing.Any, kth: _typing.Any, axis: _typing.Any = ..., kind: _typing.Any = ..., order: _typing.Any = ...) -> _typing.Any: ...
def argsort(a: _typing.Any, axis: _typing.Any = ..., kind: _typing.Any = ..., order: _typing.Any = ..., *, stable: _typing.Any = ..., descending: _typing.Any = ...) -> _typing.Any: ...
def argwhere(a: _typing.Any) -> _classes.ndarray: ...
def around(a: _typing.Any, decimals: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def array(object: _typing.Any, dtype: _typing.Any = ..., *, copy: _typing.Any = ..., order: _typing.Any = ..., subok: _typing.Any = ..., ndmin: _typing.Any = ..., ndmax: _typing.Any = ..., device: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
def array2string(a: _typing.Any, max_line_width: _typing.Any = ..., precision: _typing.Any = ..., suppress_small: _typing.Any = ..., separator: _typing.Any = ..., prefix: _typing.Any = ..., *, formatter: _typing.Any = ..., threshold: _typing.Any = ..., edgeitems: _typing.Any = ..., sign: _typing.Any = ..., floatmode: _typing.Any = ..., suffix: _typing.Any = ..., legacy: _typing.Any = ...) -> _typing.Any: ...
def array_equal(a1: _typing.Any, a2: _typing.Any, equal_nan: _typing.Any = ...) -> _typing.Any: ...
def array_equiv(a1: _typing.Any, a2: _typing.Any) -> _typing.Any: ...
def array_repr(arr: _typing.Any, max_line_width: _typing.Any = ..., precision: _typing.Any = ..., suppress_small: _typing.Any = ...) -> _typing.Any: ...
def array_split(ary: _typing.Any, indices_or_sections: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def array_str(a: _typing.Any, max_line_width: _typing.Any = ..., precision: _typing.Any = ..., suppress_small: _typing.Any = ...) -> _typing.Any: ...
def asanyarray(a: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., copy: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
def asarray(a: _typing.Any, /, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., copy: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
def asarray_chkfinite(a: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ...) -> _typing.Any: ...
def ascontiguousarray(a: _typing.Any, dtype: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def asfortranarray(a: _typing.Any, dtype: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
asin: _ufuncs.ufunc
asinh: _ufuncs.ufunc
def asmatrix(data: _typing.Any, dtype: _typing.Any = ...) -> _typing.Any: ...
from clarray._array.transfers import asnumpy as asnumpy
def astype(x: _typing.Any, dtype: _typing.Any, /, *, copy: _typing.Any = ..., device: _typing.Any = ...) -> _typing.Any: ...
atan: _ufuncs.ufunc
atan2: _ufuncs.ufunc
atanh: _ufuncs.ufunc
def atleast_1d(*arys: _typing.Any) -> _typing.Any: ...
def atleast_2d(*arys: _typing.Any) -> _typing.Any: ...
def atleast_3d(*arys: _typing.Any) -> _typing.Any: ...
def average(a: _typing.Any, axis: _typing.Any = ..., weights: _typing.Any = ..., returned: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def bartlett(M: _typing.Any) -> _typing.Any: ...
def base_repr(number: _typing.Any, base: _typing.Any = ..., padding: _typing.Any = ...) -> _typing.Any: ...
def binary_repr(num: _typing.Any, width: _typing.Any = ...) -> _typing.Any: ...
def bincount(x: _typing.Any, /, weights: _typing.Any = ..., minlength: _typing.Any = ...) -> _typing.Any: ...
bitwise_and: _ufuncs.ufunc
bitwise_count: _ufuncs.ufunc
bitwise_invert: _ufuncs.ufunc
bitwise_left_shift: _ufuncs.ufunc
bitwise_not: _ufuncs.ufunc
bitwise_or: _ufuncs.ufunc
bitwise_right_shift: _ufuncs.ufunc
bitwise_xor: _ufuncs.ufunc
def blackman(M: _typing.Any) -> _typing.Any: ...
def block(arrays: _typing.Any) -> _typing.Any: ...
from clarray._routines.indexing.bracketed import bmat as bmat
from numpy import bool as bool
from numpy import bool_ as bool_
from numpy import broadcast as broadcast
def broadcast_arrays(*args: _typing.Any, subok: _typing.Any = ...) -> _typing.Any: ...
def broadcast_shapes(*args: _typing.Any) -> _typing.Any: ...
def broadcast_to(array: _typing.Any, shape: _typing.Any, subok: _typing.Any = ...) -> _classes.ndarray: ...
def busday_count(begindates: _typing.Any, enddates: _typing.Any, weekmask: _typing.Any = ..., holidays: _typing.Any = ..., busdaycal: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def busday_offset(dates: _typing.Any, offsets: _typing.Any, roll: _typing.Any = ..., weekmask: _typing.Any = ..., holidays: _typing.Any = ..., busdaycal: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
from numpy import busdaycalendar as busdaycalendar
from numpy import byte as byte
from numpy import bytes_ as bytes_
c_: _typing.Any
def can_cast(from_: _typing.Any, to: _typing.Any, casting: _typing.Any = ...) -> _typing.Any: ...
cbrt: _ufuncs.ufunc
from numpy import cdouble as cdouble
ceil: _ufuncs.ufunc
from numpy import char as char
from numpy import character as character
def choose(a: _typing.Any, choices: _typing.Any, out: _typing.Any = ..., mode: _typing.Any = ...) -> _typing.Any: ...
def clip(a: _typing.Any, min: _typing.Any = ..., max: _typing.Any = ..., out: _typing.Any = ..., *, a_min: _typing.Any = ..., a_max: _typing.Any = ..., **kwargs: _typing.Any) -> _typing.Any: ...
from numpy import clongdouble as clongdouble
def column_stack(tup: _typing.Any) -> _typing.Any: ...
def common_type(*arrays: _typing.Any) -> _typing.Any: ...
from numpy import complex128 as complex128
from numpy import complex256 as complex256
from numpy import complex64 as complex64
from numpy import complexfloating as complexfloating
def compress(condition: _typing.Any, a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def concat(arrays: _typing.Any, /, axis: _typing.Any = ..., out: _typing.Any = ..., *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
def concatenate(arrays: _typing.Any, /, axis: _typing.Any = ..., out: _typing.Any = ..., *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
conj: _ufuncs.ufunc
conjugate: _ufuncs.ufunc
def convolve(a: _typing.Any, v: _typing.Any, mode: _typing.Any = ...) -> _typing.Any: ...
def copy(a: _typing.Any, order: _typing.Any = ..., subok: _typing.Any = ...) -> _typing.Any: ...
copysign: _ufuncs.ufunc
def copyto(dst: _typing.Any, src: _typing.Any, casting: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
from numpy import core as core
def corrcoef(x: _typing.Any, y: _typing.Any = ..., rowvar: _typing.Any = ..., *, dtype: _typing.Any = ...) -> _typing.Any: ...
def correlate(a: _typing.Any, v: _typing.Any, mode: _typing.Any = ...) -> _typing.Any: ...
cos: _ufuncs.ufunc
cosh: _ufuncs.ufunc
def count_nonzero(a: _typing.Any, axis: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def cov(m: _typing.Any, y: _typing.Any = ..., rowvar: _typing.Any = ..., bias: _typing.Any = ..., ddof: _typing.Any = ..., fweights: _typing.Any = ..., aweights: _typing.Any = ..., *, dtype: _typing.Any = ...) -> _typing.Any: ...
def cross(a: _typing.Any, b: _typing.Any, axisa: _typing.Any = ..., axisb: _typing.Any = ..., axisc: _typing.Any = ..., axis: _typing.Any = ...) -> _typing.Any: ...
from numpy import csingle as csingle
from numpy import ctypeslib as ctypeslib
def cumprod(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def cumsum(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def cumulative_prod(x: _typing.Any, /, *, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., include_initial: _typing.Any = ...) -> _typing.Any: ...
def cumulative_sum(x: _typing.Any, /, *, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., include_initial: _typing.Any = ...) -> _typing.Any: ...
from numpy import datetime64 as datetime64
def datetime_as_string(arr: _typing.Any, unit: _typing.Any = ..., timezone: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
def datetime_data(dtype: _typing.Any, /) -> _typing.Any: ...
deg2rad: _ufuncs.ufunc
degrees: _ufuncs.ufunc
def delete(arr: _typing.Any, obj: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
from clarray._runtime.devices import devices as devices
def diag(v: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
def diag_indices(n: _typing.Any, ndim: _typing.Any = ...) -> _typing.Any: ...
def diag_indices_from(arr: _typing.Any) -> _typing.Any: ...
def diagflat(v: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
def diagonal(a: _typing.Any, offset: _typing.Any = ..., axis1: _typing.Any = ..., axis2: _typing.Any = ...) -> _classes.ndarray: ...
def diff(a: _typing.Any, n: _typing.Any = ..., axis: _typing.Any = ..., prepend: _typing.Any = ..., append: _typing.Any = ...) -> _typing.Any: ...
def digitize(x: _typing.Any, bins: _typing.Any, right: _typing.Any = ...) -> _typing.Any: ...
divide: _ufuncs.ufunc
divmod: _ufuncs.ufunc
def dot(a: _typing.Any, b: _typing.Any, out: _typing.Any = ...) -> _typing.Any: ...
from numpy import double as double
def dsplit(ary: _typing.Any, indices_or_sections: _typing.Any) -> _typing.Any: ...
def dstack(tup: _typing.Any) -> _typing.Any: ...
from numpy import dtype as dtype
from numpy import dtypes as dtypes
from numpy import e as e
def ediff1d(ary: _typing.Any, to_end: _typing.Any = ..., to_begin: _typing.Any = ...) -> _typing.Any: ...
def einsum(*operands: _typing.Any, out: _typing.Any = ..., optimize: _typing.Any = ..., dtype: _typing.Any = ..., order: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
def einsum_path(*operands: _typing.Any, optimize: _typing.Any = ...) -> _typing.Any: ...
from clarray.lib import scimath as emath
def empty(shape: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _classes.ndarray: ...
def empty_like(prototype: _typing.Any, /, dtype: _typing.Any = ..., order: _typing.Any = ..., subok: _typing.Any = ..., shape: _typing.Any = ..., *, device: _typing.Any = ...) -> _classes.ndarray: ...
equal: _ufuncs.ufunc
from numpy import errstate as errstate
from numpy import euler_gamma as euler_gamma
from numpy import exceptions as exceptions
exp: _ufuncs.ufunc
exp2: _ufuncs.ufunc
def expand_dims(a: _typing.Any, axis: _typing.Any = ...) -> _classes.ndarray: ...
expm1: _ufuncs.ufunc
def extract(condition: _typing.Any, arr: _typing.Any) -> _typing.Any: ...
def eye(N: _typing.Any, M: _typing.Any = ..., k: _typing.Any = ..., dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _classes.ndarray: ...
from numpy import f2py as f2py
fabs: _ufuncs.ufunc
from clarray import fft as fft
def fill_diagonal(a: _typing.Any, val: _typing.Any, wrap: _typing.Any = ...) -> _typing.Any: ...
from clarray._routines.inspection import finfo as finfo
def fix(x: _typing.Any, out: _typing.Any = ...) -> _typing.Any: ...
from clarray._array.flat import flatiter as flatiter
def flatnonzero(a: _typing.Any) -> _classes.ndarray: ...
from numpy import flexible as flexible
def flip(m: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def fliplr(m: _typing.Any) -> _classes.ndarray: ...
def flipud(m: _typing.Any) -> _classes.ndarray: ...
from numpy import float128 as float128
from numpy import float16 as float16
from numpy import float32 as float32
from numpy import float64 as float64
float_power: _ufuncs.ufunc
from numpy import floating as floating
floor: _ufuncs.ufunc
floor_divide: _ufuncs.ufunc
fmax: _ufuncs.ufunc
fmin: _ufuncs.ufunc
fmod: _ufuncs.ufunc
def format_float_positional(x: _typing.Any, precision: _typing.Any = ..., unique: _typing.Any = ..., fractional: _typing.Any = ..., trim: _typing.Any = ..., sign: _typing.Any = ..., pad_left: _typing.Any = ..., pad_right: _typing.Any = ..., min_digits: _typing.Any = ...) -> _typing.Any: ...
def format_float_scientific(x: _typing.Any, precision: _typing.Any = ..., unique: _typing.Any = ..., trim: _typing.Any = ..., sign: _typing.Any = ..., pad_left: _typing.Any = ..., exp_digits: _typing.Any = ..., min_digits: _typing.Any = ...) -> _typing.Any: ...
frexp: _ufuncs.ufunc
from clarray._interop.dlpack import from_dlpack as from_dlpack
def frombuffer(buffer: _typing.Any, dtype: _typing.Any = ..., count: _typing.Any = ..., offset: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def fromfile(file: _typing.Any, dtype: _typing.Any = ..., count: _typing.Any = ..., sep: _typing.Any = ..., offset: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def fromfunction(function: _typing.Any, shape: _typing.Any, *, dtype: _typing.Any = ..., like: _typing.Any = ..., **kwargs: _typing.Any) -> _typing.Any: ...
def fromiter(iter: _typing.Any, dtype: _typing.Any, count: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def frompyfunc(func: _typing.Any, /, nin: _typing.Any, nout: _typing.Any, **kwargs: _typing.Any) -> _typing.Any: ...
def fromregex(file: _typing.Any, regexp: _typing.Any, dtype: _typing.Any, encoding: _typing.Any = ...) -> _typing.Any: ...
def fromstring(*args: _typing.Any, **kwargs: _typing.Any) -> _typing.Any: ...
def full(shape: _typing.Any, fill_value: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _classes.ndarray: ...
def full_like(a: _typing.Any, fill_value: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., subok: _typing.Any = ..., shape: _typing.Any = ..., *, device: _typing.Any = ...) -> _classes.ndarray: ...
gcd: _ufuncs.ufunc
from numpy import generic as generic
def genfromtxt(fname: _typing.Any, dtype: _typing.Any = ..., comments: _typing.Any = ..., delimiter: _typing.Any = ..., skip_header: _typing.Any = ..., skip_footer: _typing.Any = ..., converters: _typing.Any = ..., missing_values: _typing.Any = ..., filling_values: _typing.Any = ..., usecols: _typing.Any = ..., names: _typing.Any = ..., excludelist: _typing.Any = ..., deletechars: _typing.Any = ..., replace_space: _typing.Any = ..., autostrip: _typing.Any = ..., case_sensitive: _typing.Any = ..., defaultfmt: _typing.Any = ..., unpack: _typing.Any = ..., usemask: _typing.Any = ..., loose: _typing.Any = ..., invalid_raise: _typing.Any = ..., max_rows: _typing.Any = ..., encoding: _typing.Any = ..., *, ndmin: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
def geomspace(start: _typing.Any, stop: _typing.Any, num: _typing.Any = ..., endpoint: _typing.Any = ..., dtype: _typing.Any = ..., axis: _typing.Any = ...) -> _typing.Any: ...
def get_include() -> _typing.Any: ...
def get_printoptions() -> _typing.Any: ...
def getbufsize() -> _typing.Any: ...
def geterr() -> _typing.Any: ...
def geterrcall() -> _typing.Any: ...
def gradient(f: _typing.Any, *varargs: _typing.Any, axis: _typing.Any = ..., edge_order: _typing.Any = ...) -> _typing.Any: ...
greater: _ufuncs.ufunc
greater_equal: _ufuncs.ufunc
from numpy import half as half
def hamming(M: _typing.Any) -> _typing.Any: ...
def hanning(M: _typing.Any) -> _typing.Any: ...
heaviside: _ufuncs.ufunc
def histogram(a: _typing.Any, bins: _typing.Any = ..., range: _typing.Any = ..., density: _typing.Any = ..., weights: _typing.Any = ...) -> _typing.Any: ...
def histogram2d(x: _typing.Any, y: _typing.Any, bins: _typing.Any = ..., range: _typing.Any = ..., density: _typing.Any = ..., weights: _typing.Any = ...) -> _typing.Any: ...
def histogram_bin_edges(a: _typing.Any, bins: _typing.Any = ..., range: _typing.Any = ..., weights: _typing.Any = ...) -> _typing.Any: ...
def histogramdd(sample: _typing.Any, bins: _typing.Any = ..., range: _typing.Any = ..., density: _typing.Any = ..., weights: _typing.Any = ...) -> _typing.Any: ...
def hsplit(ary: _typing.Any, indices_or_sections: _typing.Any) -> _typing.Any: ...
def hstack(tup: _typing.Any, *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
hypot: _ufuncs.ufunc
def i0(x: _typing.Any) -> _typing.Any: ...
def identity(n: _typing.Any, dtype: _typing.Any = ..., *, like: _typing.Any = ...) -> _classes.ndarray: ...
from clarray._routines.inspection import iinfo as iinfo
def imag(val: _typing.Any) -> _typing.Any: ...
from numpy import index_exp as index_exp
def indices(dimensions: _typing.Any, dtype: _typing.Any = ..., sparse: _typing.Any = ...) -> _typing.Any: ...
from numpy import inexact as inexact
from numpy import inf as inf
def info(object: _typing.Any = ..., maxwidth: _typing.Any = ..., output: _typing.Any = ..., toplevel: _typing.Any = ...) -> _typing.Any: ...
def inner(a: _typing.Any, b: _typing.Any, /) -> _typing.Any: ...
def insert(arr: _typing.Any, obj: _typing.Any, values: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
from numpy import int16 as int16
from numpy import int32 as int32
from numpy import int64 as int64
from numpy import int8 as int8
from numpy import int_ as int_
from numpy import intc as intc
from numpy import integer as integer
def interp(x: _typing.Any, xp: _typing.Any, fp: _typing.Any, left: _typing.Any = ..., right: _typing.Any = ..., period: _typing.Any = ...) -> _typing.Any: ...
def intersect1d(ar1: _typing.Any, ar2: _typing.Any, assume_unique: _typing.Any = ..., return_indices: _typing.Any = ...) -> _typing.Any: ...
from numpy import intp as intp
invert: _ufuncs.ufunc
def is_busday(dates: _typing.Any, weekmask: _typing.Any = ..., holidays: _typing.Any = ..., busdaycal: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def isclose(a: _typing.Any, b: _typing.Any, rtol: _typing.Any = ..., atol: _typing.Any = ..., equal_nan: _typing.Any = ...) -> _typing.Any: ...
def iscomplex(x: _typing.Any) -> _typing.Any: ...
def iscomplexobj(x: _typing.Any) -> _typing.Any: ...
def isdtype(dtype: _typing.Any, kind: _typing.Any) -> _typing.Any: ...
isfinite: _ufuncs.ufunc
def isfortran(a: _typing.Any) -> _typing.Any: ...
def isin(element: _typing.Any, test_elements: _typing.Any, assume_unique: _typing.Any = ..., invert: _typing.Any = ..., *, kind: _typing.Any = ...) -> _typing.Any: ...
isinf: _ufuncs.ufunc
isnan: _ufuncs.ufunc
isnat: _ufuncs.ufunc
def isneginf(x: _typing.Any, out: _typing.Any = ...) -> _typing.Any: ...
def isposinf(x: _typing.Any, out: _typing.Any = ...) -> _typing.Any: ...
def isreal(x: _typing.Any) -> _typing.Any: ...
def isrealobj(x: _typing.Any) -> _typing.Any: ...
def isscalar(element: _typing.Any) -> _typing.Any: ...
def issubdtype(arg1: _typing.Any, arg2: _typing.Any) -> _typing.Any: ...
def iterable(y: _typing.Any) -> _typing.Any: ...
def ix_(*args: _typing.Any) -> _typing.Any: ...
def kaiser(M: _typing.Any, beta: _typing.Any) -> _typing.Any: ...
def kron(a: _typing.Any, b: _typing.Any) -> _typing.Any: ...
lcm: _ufuncs.ufunc
ldexp: _ufuncs.ufunc
left_shift: _ufuncs.ufunc
less: _ufuncs.ufunc
less_equal: _ufuncs.ufunc
def lexsort(keys: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
from clarray import lib as lib
from clarray import linalg as linalg
def linspace(start: _typing.Any, stop: _typing.Any, num: _typing.Any = ..., endpoint: _typing.Any = ..., retstep: _typing.Any = ..., dtype: _typing.Any = ..., axis: _typing.Any = ..., *, device: _typing.Any = ...) -> _typing.Any: ...
from numpy import little_endian as little_endian
from clarray._routines.io import load as load
def loadtxt(fname: _typing.Any, dtype: _typing.Any = ..., comments: _typing.Any = ..., delimiter: _typing.Any = ..., converters: _typing.Any = ..., skiprows: _typing.Any = ..., usecols: _typing.Any = ..., unpack: _typing.Any = ..., ndmin: _typing.Any = ..., encoding: _typing.Any = ..., max_rows: _typing.Any = ..., *, quotechar: _typing.Any = ..., like: _typing.Any = ...) -> _typing.Any: ...
log: _ufuncs.ufunc
log10: _ufuncs.ufunc
log1p: _ufuncs.ufunc
log2: _ufuncs.ufunc
logaddexp: _ufuncs.ufunc
logaddexp2: _ufuncs.ufunc
logical_and: _ufuncs.ufunc
logical_not: _ufuncs.ufunc
logical_or: _ufuncs.ufunc
logical_xor: _ufuncs.ufunc
def logspace(start: _typing.Any, stop: _typing.Any, num: _typing.Any = ..., endpoint: _typing.Any = ..., base: _typing.Any = ..., dtype: _typing.Any = ..., axis: _typing.Any = ...) -> _typing.Any: ...
from numpy import long as long
from numpy import longdouble as longdouble
from numpy import longlong as longlong
from numpy import ma as ma
def mask_indices(n: _typing.Any, mask_func: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
matmul: _ufuncs.ufunc
from numpy import matrix as matrix
def matrix_transpose(x: _typing.Any, /) -> _classes.ndarray: ...
matvec: _ufuncs.ufunc
def max(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
maximum: _ufuncs.ufunc
def may_share_memory(a: _typing.Any, b: _typing.Any, /, max_work: _typing.Any = ...) -> _typing.Any: ...
def mean(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ...) -> _typing.Any: ...
def median(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., keepdims: _typing.Any = ...) -> _typing.Any: ...
from numpy import memmap as memmap
def meshgrid(*xi: _typing.Any, copy: _typing.Any = ..., sparse: _typing.Any = ..., indexing: _typing.Any = ...) -> _typing.Any: ...
mgrid: _typing.Any
def min(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def min_scalar_type(a: _typing.Any, /) -> _typing.Any: ...
minimum: _ufuncs.ufunc
def mintypecode(typechars: _typing.Any, typeset: _typing.Any = ..., default: _typing.Any = ...) -> _typing.Any: ...
mod: _ufuncs.ufunc
modf: _ufuncs.ufunc
def moveaxis(a: _typing.Any, source: _typing.Any, destination: _typing.Any) -> _classes.ndarray: ...
multiply: _ufuncs.ufunc
from numpy import nan as nan
def nan_to_num(x: _typing.Any, copy: _typing.Any = ..., nan: _typing.Any = ..., posinf: _typing.Any = ..., neginf: _typing.Any = ...) -> _typing.Any: ...
def nanargmax(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def nanargmin(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., *, keepdims: _typing.Any = ...) -> _typing.Any: ...
def nancumprod(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def nancumsum(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def nanmax(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def nanmean(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ...) -> _typing.Any: ...
def nanmedian(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., keepdims: _typing.Any = ...) -> _typing.Any: ...
def nanmin(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def nanpercentile(a: _typing.Any, q: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., method: _typing.Any = ..., keepdims: _typing.Any = ..., *, weights: _typing.Any = ...) -> _typing.Any: ...
def nanprod(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def nanquantile(a: _typing.Any, q: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., method: _typing.Any = ..., keepdims: _typing.Any = ..., *, weights: _typing.Any = ...) -> _typing.Any: ...
def nanstd(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., ddof: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ..., mean: _typing.Any = ..., correction: _typing.Any = ...) -> _typing.Any: ...
def nansum(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def nanvar(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., ddof: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ..., mean: _typing.Any = ..., correction: _typing.Any = ...) -> _typing.Any: ...
from clarray._array.classes import ndarray as ndarray
from numpy import ndenumerate as ndenumerate
def ndim(a: _typing.Any) -> _typing.Any: ...
from numpy import ndindex as ndindex
from clarray._routines.indexing.iterators import nditer as nditer
negative: _ufuncs.ufunc
def nested_iters(op: _typing.Any, axes: _typing.Any, flags: _typing.Any = ..., op_flags: _typing.Any = ..., op_dtypes: _typing.Any = ..., order: _typing.Any = ..., casting: _typing.Any = ..., buffersize: _typing.Any = ...) -> _typing.Any: ...
from numpy import newaxis as newaxis
nextafter: _ufuncs.ufunc
def nonzero(a: _typing.Any) -> _typing.Any: ...
not_equal: _ufuncs.ufunc
from numpy import number as number
from numpy import object_ as object_
ogrid: _typing.Any
def ones(shape: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _classes.ndarray: ...
def ones_like(a: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., subok: _typing.Any = ..., shape: _typing.Any = ..., *, device: _typing.Any = ...) -> _classes.ndarray: ...
def outer(a: _typing.Any, b: _typing.Any, out: _typing.Any = ...) -> _typing.Any: ...
def packbits(a: _typing.Any, /, axis: _typing.Any = ..., bitorder: _typing.Any = ...) -> _typing.Any: ...
def pad(array: _typing.Any, pad_width: _typing.Any, mode: _typing.Any = ..., **kwargs: _typing.Any) -> _typing.Any: ...
def partition(a: _typing.Any, kth: _typing.Any, axis: _typing.Any = ..., kind: _typing.Any = ..., order: _typing.Any = ...) -> _typing.Any: ...
def percentile(a: _typing.Any, q: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., method: _typing.Any = ..., keepdims: _typing.Any = ..., *, weights: _typing.Any = ...) -> _typing.Any: ...
def permute_dims(a: _typing.Any, axes: _typing.Any = ...) -> _classes.ndarray: ...
from numpy import pi as pi
def piecewise(x: _typing.Any, condlist: _typing.Any, funclist: _typing.Any, *args: _typing.Any, **kw: _typing.Any) -> _typing.Any: ...
def place(arr: _typing.Any, mask: _typing.Any, vals: _typing.Any) -> _typing.Any: ...
def poly(seq_of_zeros: _typing.Any) -> _typing.Any: ...
from numpy import poly1d as poly1d
def polyadd(a1: _typing.Any, a2: _typing.Any) -> _typing.Any: ...
def polyder(p: _typing.Any, m: _typing.Any = ...) -> _typing.Any: ...
def polydiv(u: _typing.Any, v: _typing.Any) -> _typing.Any: ...
def polyfit(x: _typing.Any, y: _typing.Any, deg: _typing.Any, rcond: _typing.Any = ..., full: _typing.Any = ..., w: _typing.Any = ..., cov: _typing.Any = ...) -> _typing.Any: ...
def polyint(p: _typing.Any, m: _typing.Any = ..., k: _typing.Any = ...) -> _typing.Any: ...
def polymul(a1: _typing.Any, a2: _typing.Any) -> _typing.Any: ...
from numpy import polynomial as polynomial
def polysub(a1: _typing.Any, a2: _typing.Any) -> _typing.Any: ...
def polyval(p: _typing.Any, x: _typing.Any) -> _typing.Any: ...
positive: _ufuncs.ufunc
pow: _ufuncs.ufunc
power: _ufuncs.ufunc
def printoptions(*args: _typing.Any, **kwargs: _typing.Any) -> _typing.Any: ...
def prod(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
from clarray._runtime.profiling import profile as profile
def promote_types(type1: _typing.Any, type2: _typing.Any, /) -> _typing.Any: ...
def ptp(a: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ...) -> _typing.Any: ...
def put(a: _typing.Any, ind: _typing.Any, v: _typing.Any, mode: _typing.Any = ...) -> _typing.Any: ...
def put_along_axis(arr: _typing.Any, indices: _typing.Any, values: _typing.Any, axis: _typing.Any) -> _typing.Any: ...
def putmask(a: _typing.Any, /, mask: _typing.Any, values: _typing.Any) -> _typing.Any: ...
def quantile(a: _typing.Any, q: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., overwrite_input: _typing.Any = ..., method: _typing.Any = ..., keepdims: _typing.Any = ..., *, weights: _typing.Any = ...) -> _typing.Any: ...
r_: _typing.Any
rad2deg: _ufuncs.ufunc
radians: _ufuncs.ufunc
from clarray import random as random
def ravel(a: _typing.Any, order: _typing.Any = ...) -> _classes.ndarray: ...
def ravel_multi_index(multi_index: _typing.Any, dims: _typing.Any, mode: _typing.Any = ..., order: _typing.Any = ...) -> _typing.Any: ...
def real(val: _typing.Any) -> _typing.Any: ...
def real_if_close(a: _typing.Any, tol: _typing.Any = ...) -> _typing.Any: ...
from numpy import rec as rec
from numpy import recarray as recarray
reciprocal: _ufuncs.ufunc
from numpy import record as record
remainder: _ufuncs.ufunc
def repeat(a: _typing.Any, repeats: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def require(a: _typing.Any, dtype: _typing.Any = ..., requirements: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def reshape(a: _typing.Any, /, shape: _typing.Any, order: _typing.Any = ..., *, copy: _typing.Any = ...) -> _classes.ndarray: ...
def resize(a: _typing.Any, new_shape: _typing.Any) -> _typing.Any: ...
def result_type(*arrays_and_dtypes: _typing.Any) -> _typing.Any: ...
right_shift: _ufuncs.ufunc
rint: _ufuncs.ufunc
def roll(a: _typing.Any, shift: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def rollaxis(a: _typing.Any, axis: _typing.Any, start: _typing.Any = ...) -> _classes.ndarray: ...
def roots(p: _typing.Any) -> _typing.Any: ...
def rot90(m: _typing.Any, k: _typing.Any = ..., axes: _typing.Any = ...) -> _classes.ndarray: ...
def round(a: _typing.Any, decimals: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def row_stack(tup: _typing.Any, *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
from numpy import s_ as s_
def save(file: _typing.Any, arr: _typing.Any, allow_pickle: _typing.Any = ...) -> _typing.Any: ...
def savetxt(fname: _typing.Any, X: _typing.Any, fmt: _typing.Any = ..., delimiter: _typing.Any = ..., newline: _typing.Any = ..., header: _typing.Any = ..., footer: _typing.Any = ..., comments: _typing.Any = ..., encoding: _typing.Any = ...) -> _typing.Any: ...
def savez(file: _typing.Any, *args: _typing.Any, allow_pickle: _typing.Any = ..., **kwds: _typing.Any) -> _typing.Any: ...
def savez_compressed(file: _typing.Any, *args: _typing.Any, allow_pickle: _typing.Any = ..., **kwds: _typing.Any) -> _typing.Any: ...
from numpy import sctypeDict as sctypeDict
def searchsorted(a: _typing.Any, v: _typing.Any, side: _typing.Any = ..., sorter: _typing.Any = ...) -> _typing.Any: ...
def select(condlist: _typing.Any, choicelist: _typing.Any, default: _typing.Any = ...) -> _typing.Any: ...
def set_printoptions(precision: _typing.Any = ..., threshold: _typing.Any = ..., edgeitems: _typing.Any = ..., linewidth: _typing.Any = ..., suppress: _typing.Any = ..., nanstr: _typing.Any = ..., infstr: _typing.Any = ..., formatter: _typing.Any = ..., sign: _typing.Any = ..., floatmode: _typing.Any = ..., *, legacy: _typing.Any = ..., override_repr: _typing.Any = ...) -> _typing.Any: ...
def setbufsize(size: _typing.Any) -> _typing.Any: ...
def setdiff1d(ar1: _typing.Any, ar2: _typing.Any, assume_unique: _typing.Any = ...) -> _typing.Any: ...
def seterr(all: _typing.Any = ..., divide: _typing.Any = ..., over: _typing.Any = ..., under: _typing.Any = ..., invalid: _typing.Any = ...) -> _typing.Any: ...
def seterrcall(func: _typing.Any) -> _typing.Any: ...
def setxor1d(ar1: _typing.Any, ar2: _typing.Any, assume_unique: _typing.Any = ...) -> _typing.Any: ...
def shape(a: _typing.Any) -> _typing.Any: ...
def shares_memory(a: _typing.Any, b: _typing.Any, /, max_work: _typing.Any = ...) -> _typing.Any: ...
from numpy import short as short
def show_config(mode: _typing.Any = ...) -> _typing.Any: ...
def show_runtime() -> _typing.Any: ...
sign: _ufuncs.ufunc
signbit: _ufuncs.ufunc
from numpy import signedinteger as signedinteger
sin: _ufuncs.ufunc
def sinc(x: _typing.Any) -> _typing.Any: ...
from numpy import single as single
sinh: _ufuncs.ufunc
def size(a: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
def sort(a: _typing.Any, axis: _typing.Any = ..., kind: _typing.Any = ..., order: _typing.Any = ..., *, stable: _typing.Any = ..., descending: _typing.Any = ...) -> _typing.Any: ...
def sort_complex(a: _typing.Any) -> _typing.Any: ...
spacing: _ufuncs.ufunc
def split(ary: _typing.Any, indices_or_sections: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
sqrt: _ufuncs.ufunc
square: _ufuncs.ufunc
def squeeze(a: _typing.Any, axis: _typing.Any = ...) -> _classes.ndarray: ...
def stack(arrays: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
def std(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., ddof: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ..., mean: _typing.Any = ..., correction: _typing.Any = ...) -> _typing.Any: ...
from numpy import str_ as str_
from numpy import strings as strings
subtract: _ufuncs.ufunc
def sum(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., keepdims: _typing.Any = ..., initial: _typing.Any = ..., where: _typing.Any = ...) -> _typing.Any: ...
def swapaxes(a: _typing.Any, axis1: _typing.Any, axis2: _typing.Any) -> _classes.ndarray: ...
from clarray._array.transfers import synchronize as synchronize
def take(a: _typing.Any, indices: _typing.Any, axis: _typing.Any = ..., out: _typing.Any = ..., mode: _typing.Any = ...) -> _typing.Any: ...
def take_along_axis(arr: _typing.Any, indices: _typing.Any, axis: _typing.Any = ...) -> _typing.Any: ...
tan: _ufuncs.ufunc
tanh: _ufuncs.ufunc
def tensordot(a: _typing.Any, b: _typing.Any, axes: _typing.Any = ...) -> _typing.Any: ...
def test(label: _typing.Any = ..., verbose: _typing.Any = ..., extra_argv: _typing.Any = ..., doctests: _typing.Any = ..., coverage: _typing.Any = ..., durations: _typing.Any = ..., tests: _typing.Any = ...) -> _typing.Any: ...
from clarray import testing as testing
def tile(A: _typing.Any, reps: _typing.Any) -> _typing.Any: ...
from numpy import timedelta64 as timedelta64
def trace(a: _typing.Any, offset: _typing.Any = ..., axis1: _typing.Any = ..., axis2: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ...) -> _typing.Any: ...
def transpose(a: _typing.Any, axes: _typing.Any = ...) -> _classes.ndarray: ...
def trapezoid(y: _typing.Any, x: _typing.Any = ..., dx: _typing.Any = ..., axis: _typing.Any = ...) -> _typing.Any: ...
def tri(N: _typing.Any, M: _typing.Any = ..., k: _typing.Any = ..., dtype: _typing.Any = ..., *, like: _typing.Any = ...) -> _typing.Any: ...
def tril(m: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
def tril_indices(n: _typing.Any, k: _typing.Any = ..., m: _typing.Any = ...) -> _typing.Any: ...
def tril_indices_from(arr: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
def trim_zeros(filt: _typing.Any, trim: _typing.Any = ..., axis: _typing.Any = ...) -> _typing.Any: ...
def triu(m: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
def triu_indices(n: _typing.Any, k: _typing.Any = ..., m: _typing.Any = ...) -> _typing.Any: ...
def triu_indices_from(arr: _typing.Any, k: _typing.Any = ...) -> _typing.Any: ...
true_divide: _ufuncs.ufunc
trunc: _ufuncs.ufunc
from numpy import typecodes as typecodes
def typename(char: _typing.Any) -> _typing.Any: ...
from numpy import typing as typing
from numpy import ubyte as ubyte
from clarray._array.ufunc import ufunc as ufunc
from numpy import uint as uint
from numpy import uint16 as uint16
from numpy import uint32 as uint32
from numpy import uint64 as uint64
from numpy import uint8 as uint8
from numpy import uintc as uintc
from numpy import uintp as uintp
from numpy import ulong as ulong
from numpy import ulonglong as ulonglong
def union1d(ar1: _typing.Any, ar2: _typing.Any) -> _typing.Any: ...
def unique(ar: _typing.Any, return_index: _typing.Any = ..., return_inverse: _typing.Any = ..., return_counts: _typing.Any = ..., axis: _typing.Any = ..., *, equal_nan: _typing.Any = ..., sorted: _typing.Any = ...) -> _typing.Any: ...
def unique_all(x: _typing.Any) -> _typing.Any: ...
def unique_counts(x: _typing.Any) -> _typing.Any: ...
def unique_inverse(x: _typing.Any) -> _typing.Any: ...
def unique_values(x: _typing.Any) -> _typing.Any: ...
def unpackbits(a: _typing.Any, /, axis: _typing.Any = ..., count: _typing.Any = ..., bitorder: _typing.Any = ...) -> _typing.Any: ...
def unravel_index(indices: _typing.Any, shape: _typing.Any, order: _typing.Any = ...) -> _typing.Any: ...
from numpy import unsignedinteger as unsignedinteger
def unstack(x: _typing.Any, /, *, axis: _typing.Any = ...) -> _typing.Any: ...
def unwrap(p: _typing.Any, discont: _typing.Any = ..., axis: _typing.Any = ..., *, period: _typing.Any = ...) -> _typing.Any: ...
from numpy import ushort as ushort
def vander(x: _typing.Any, N: _typing.Any = ..., increasing: _typing.Any = ...) -> _typing.Any: ...
def var(a: _typing.Any, axis: _typing.Any = ..., dtype: _typing.Any = ..., out: _typing.Any = ..., ddof: _typing.Any = ..., keepdims: _typing.Any = ..., *, where: _typing.Any = ..., mean: _typing.Any = ..., correction: _typing.Any = ...) -> _typing.Any: ...
def vdot(a: _typing.Any, b: _typing.Any, /) -> _typing.Any: ...
vecdot: _ufuncs.ufunc
vecmat: _ufuncs.ufunc
from clarray._routines.functional.vectorize import vectorize as vectorize
from numpy import void as void
def vsplit(ary: _typing.Any, indices_or_sections: _typing.Any) -> _typing.Any: ...
def vstack(tup: _typing.Any, *, dtype: _typing.Any = ..., casting: _typing.Any = ...) -> _typing.Any: ...
def where(condition: _typing.Any, x: _typing.Any = ..., y: _typing.Any = ..., /) -> _typing.Any: ...
def zeros(shape: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., *, device: _typing.Any = ..., like: _typing.Any = ...) -> _classes.ndarray: ...
def zeros_like(a: _typing.Any, dtype: _typing.Any = ..., order: _typing.Any = ..., subok: _typing.Any = ..., shape: _typing.Any = ..., *, device: _typing.Any = ...) -> _classes.ndarray: ...
from clarray import image as image
from clarray import opencl as opencl
from clarray import special as special
__version__: str
__array_api_version__: str
from clarray._routines.inspection import __array_namespace_info__ as __array_namespace_info__

__all__ = [
    "False_",
    "ScalarType",
    "True_",
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "all",
    "allclose",
    "amax",
    "amin",
    "angle",
    "any",
    "append",
    "apply_along_axis",
    "apply_over_axes",
    "arange",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "argmax",
    "argmin",
    "argpartition",
    "argsort",
    "argwhere",
    "around",
    "array",
    "array2string",
    "array_equal",
    "array_equiv",
    "array_repr",
    "array_split",
    "array_str",
    "asanyarray",
    "asarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "asin",
    "asinh",
    "asmatrix",
    "asnumpy",
    "astype",
    "atan",
    "atan2",
    "atanh",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "average",
    "bartlett",
    "base_repr",
    "binary_repr",
    "bincount",
    "bitwise_and",
    "bitwise_count",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "blackman",
    "block",
    "bmat",
    "bool",
    "bool_",
    "broadcast",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "busday_count",
    "busday_offset",
    "busdaycalendar",
    "byte",
    "bytes_",
    "c_",
    "can_cast",
    "cbrt",
    "cdouble",
    "ceil",
    "char",
    "character",
    "choose",
    "clip",
    "clongdouble",
    "column_stack",
    "common_type",
    "complex128",
    "complex256",
    "complex64",
    "complexfloating",
    "compress",
    "concat",
    "concatenate",
    "conj",
    "conjugate",
    "convolve",
    "copy",
    "copysign",
    "copyto",
    "core",
    "corrcoef",
    "correlate",
    "cos",
    "cosh",
    "count_nonzero",
    "cov",
    "cross",
    "csingle",
    "ctypeslib",
    "cumprod",
    "cumsum",
    "cumulative_prod",
    "cumulative_sum",
    "datetime64",
    "datetime_as_string",
    "datetime_data",
    "deg2rad",
    "degrees",
    "delete",
    "devices",
    "diag",
    "diag_indices",
    "diag_indices_from",
    "diagflat",
    "diagonal",
    "diff",
    "digitize",
    "divide",
    "divmod",
    "dot",
    "double",
    "dsplit",
    "dstack",
    "dtype",
    "dtypes",
    "e",
    "ediff1d",
    "einsum",
    "einsum_path",
    "emath",
    "empty",
    "empty_like",
    "equal",
    "errstate",
    "euler_gamma",
    "exceptions",
    "exp",
    "exp2",
    "expand_dims",
    "expm1",
    "extract",
    "eye",
    "f2py",
    "fabs",
    "fft",
    "fill_diagonal",
    "finfo",
    "fix",
    "flatiter",
    "flatnonzero",
    "flexible",
    "flip",
    "fliplr",
    "flipud",
    "float128",
    "float16",
    "float32",
    "float64",
    "float_power",
    "floating",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "format_float_positional",
    "format_float_scientific",
    "frexp",
    "from_dlpack",
    "frombuffer",
    "fromfile",
    "fromfunction",
    "fromiter",
    "frompyfunc",
    "fromregex",
    "fromstring",
    "full",
    "full_like",
    "gcd",
    "generic",
    "genfromtxt",
    "geomspace",
    "get_include",
    "get_printoptions",
    "getbufsize",
    "geterr",
    "geterrcall",
    "gradient",
    "greater",
    "greater_equal",
    "half",
    "hamming",
    "hanning",
    "heaviside",
    "histogram",
    "histogram2d",
    "histogram_bin_edges",
    "histogramdd",
    "hsplit",
    "hstack",
    "hypot",
    "i0",
    "identity",
    "iinfo",
    "imag",
    "index_exp",
    "indices",
    "inexact",
    "inf",
    "info",
    "inner",
    "insert",
    "int16",
    "int32",
    "int64",
    "int8",
    "int_",
    "intc",
    "integer",
    "interp",
    "intersect1d",
    "intp",
    "invert",
    "is_busday",
    "isclose",
    "iscomplex",
    "iscomplexobj",
    "isdtype",
    "isfinite",
    "isfortran",
    "isin",
    "isinf",
    "isnan",
    "isnat",
    "isneginf",
    "isposinf",
    "isreal",
    "isrealobj",
    "isscalar",
    "issubdtype",
    "iterable",
    "ix_",
    "kaiser",
    "kron",
    "lcm",
    "ldexp",
    "left_shift",
    "less",
    "less_equal",
    "lexsort",
    "lib",
    "linalg",
    "linspace",
    "little_endian",
    "load",
    "loadtxt",
    "log",
    "log10",
    "log1p",
    "log2",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logspace",
    "long",
    "longdouble",
    "longlong",
    "ma",
    "mask_indices",
    "matmul",
    "matrix",
    "matrix_transpose",
    "matvec",
    "max",
    "maximum",
    "may_share_memory",
    "mean",
    "median",
    "memmap",
    "meshgrid",
    "mgrid",
    "min",
    "min_scalar_type",
    "minimum",
    "mintypecode",
    "mod",
    "modf",
    "moveaxis",
    "multiply",
    "nan",
    "nan_to_num",
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanpercentile",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "ndarray",
    "ndenumerate",
    "ndim",
    "ndindex",
    "nditer",
    "negative",
    "nested_iters",
    "newaxis",
    "nextafter",
    "nonzero",
    "not_equal",
    "number",
    "object_",
    "ogrid",
    "ones",
    "ones_like",
    "outer",
    "packbits",
    "pad",
    "partition",
    "percentile",
    "permute_dims",
    "pi",
    "piecewise",
    "place",
    "poly",
    "poly1d",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polynomial",
    "polysub",
    "polyval",
    "positive",
    "pow",
    "power",
    "printoptions",
    "prod",
    "profile",
    "promote_types",
    "ptp",
    "put",
    "put_along_axis",
    "putmask",
    "quantile",
    "r_",
    "rad2deg",
    "radians",
    "random",
    "ravel",
    "ravel_multi_index",
    "real",
    "real_if_close",
    "rec",
    "recarray",
    "reciprocal",
    "record",
    "remainder",
    "repeat",
    "require",
    "reshape",
    "resize",
    "result_type",
    "right_shift",
    "rint",
    "roll",
    "rollaxis",
    "roots",
    "rot90",
    "round",
    "row_stack",
    "s_",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
    "sctypeDict",
    "searchsorted",
    "select",
    "set_printoptions",
    "setbufsize",
    "setdiff1d",
    "seterr",
    "seterrcall",
    "setxor1d",
    "shape",
    "shares_memory",
    "short",
    "show_config",
    "show_runtime",
    "sign",
    "signbit",
    "signedinteger",
    "sin",
    "sinc",
    "single",
    "sinh",
    "size",
    "sort",
    "sort_complex",
    "spacing",
    "split",
    "sqrt",
    "square",
    "squeeze",
    "stack",
    "std",
    "str_",
    "strings",
    "subtract",
    "sum",
    "swapaxes",
    "synchronize",
    "take",
    "take_along_axis",
    "tan",
    "tanh",
    "tensordot",
    "test",
    "testing",
    "tile",
    "timedelta64",
    "trace",
    "transpose",
    "trapezoid",
    "tri",
    "tril",
    "tril_indices",
    "tril_indices_from",
    "trim_zeros",
    "triu",
    "triu_indices",
    "triu_indices_from",
    "true_divide",
    "trunc",
    "typecodes",
    "typename",
    "typing",
    "ubyte",
    "ufunc",
    "uint",
    "uint16",
    "uint32",
    "uint64",
    "uint8",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "unpackbits",
    "unravel_index",
    "unsignedinteger",
    "unstack",
    "unwrap",
    "ushort",
    "vander",
    "var",
    "vdot",
    "vecdot",
    "vecmat",
    "vectorize",
    "void",
    "vsplit",
    "vstack",
    "where",
    "zeros",
    "zeros_like",
]
