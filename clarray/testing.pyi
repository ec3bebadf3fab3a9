# Written by scripts/generate_stubs.py for NumPy 2.4.
"""As `numpy.testing`, whose comparisons recognise only NumPy's own arrays and scalars."""
import typing as _typing
import clarray._array.classes as _classes
import clarray._array.ufunc as _ufuncs

from numpy.testing import BLAS_SUPPORTS_FPE as BLAS_SUPPORTS_FPE
from numpy.testing import HAS_LAPACK64 as HAS_LAPACK64
from numpy.testing import HAS_REFCOUNT as HAS_REFCOUNT
from numpy.testing import IS_64BIT as IS_64BIT
from numpy.testing import IS_EDITABLE as IS_EDITABLE
from numpy.testing import IS_INSTALLED as IS_INSTALLED
from numpy.testing import IS_MUSL as IS_MUSL
from numpy.testing import IS_PYPY as IS_PYPY
from numpy.testing import IS_PYSTON as IS_PYSTON
from numpy.testing import IS_WASM as IS_WASM
from numpy.testing import IgnoreException as IgnoreException
from numpy.testing import KnownFailureException as KnownFailureException
from numpy.testing import NOGIL_BUILD as NOGIL_BUILD
from numpy.testing import NUMPY_ROOT as NUMPY_ROOT
from numpy.testing import SkipTest as SkipTest
from numpy.testing import TestCase as TestCase
from numpy.testing import assert_ as assert_
def assert_allclose(actual: _typing.Any, desired: _typing.Any, rtol: _typing.Any = ..., atol: _typing.Any = ..., equal_nan: _typing.Any = ..., err_msg: _typing.Any = ..., verbose: _typing.Any = ..., *, strict: _typing.Any = ...) -> _typing.Any: ...
def assert_almost_equal(actual: _typing.Any, desired: _typing.Any, decimal: _typing.Any = ..., err_msg: _typing.Any = ..., verbose: _typing.Any = ...) -> _typing.Any: ...
def assert_approx_equal(actual: _typing.Any, desired: _typing.Any, significant: _typing.Any = ..., err_msg: _typing.Any = ..., verbose: _typing.Any = ...) -> _typing.Any: ...
def assert_array_almost_equal(actual: _typing.Any, desired: _typing.Any, decimal: _typing.Any = ..., err_msg: _typing.Any = ..., verbose: _typing.Any = ...) -> _typing.Any: ...
def assert_array_almost_equal_nulp(x: _typing.Any, y: _typing.Any, nulp: _typing.Any = ...) -> _typing.Any: ...
def assert_array_compare(comparison: _typing.Any, x: _typing.Any, y: _typing.Any, err_msg: _typing.Any = ..., verbose: _typing.Any = ..., header: _typing.Any = ..., precision: _typing.Any = ..., equal_nan: _typing.Any = ..., equal_inf: _typing.Any = ..., *, strict: _typing.Any = ..., names: _typing.Any = ...) -> _typing.Any: ...
def assert_array_equal(actual: _typing.Any, desired: _typing.Any, err_msg: _typing.Any = ..., verbose: _typing.Any = ..., *, strict: _typing.Any = ...) -> _typing.Any: ...
def assert_array_less(x: _typing.Any, y: _typing.Any, err_msg: _typing.Any = ..., verbose: _typing.Any = ..., *, strict: _typing.Any = ...) -> _typing.Any: ...
def assert_array_max_ulp(a: _typing.Any, b: _typing.Any, maxulp: _typing.Any = ..., dtype: _typing.Any = ...) -> _typing.Any: ...
def assert_equal(actual: _typing.Any, desired: _typing.Any, err_msg: _typing.Any = ..., verbose: _typing.Any = ..., *, strict: _typing.Any = ...) -> _typing.Any: ...
from numpy.testing import assert_no_gc_cycles as assert_no_gc_cycles
from numpy.testing import assert_no_warnings as assert_no_warnings
from numpy.testing import assert_raises as assert_raises
from numpy.testing import assert_raises_regex as assert_raises_regex
from numpy.testing import assert_string_equal as assert_string_equal
from numpy.testing import assert_warns as assert_warns
from numpy.testing import break_cycles as break_cycles
from numpy.testing import build_err_msg as build_err_msg
from numpy.testing import check_support_sve as check_support_sve
from numpy.testing import clear_and_catch_warnings as clear_and_catch_warnings
from numpy.testing import decorate_methods as decorate_methods
from numpy.testing import jiffies as jiffies
from numpy.testing import measure as measure
from numpy.testing import memusage as memusage
from numpy.testing import overrides as overrides
def print_assert_equal(test_string: _typing.Any, actual: _typing.Any, desired: _typing.Any) -> _typing.Any: ...
from numpy.testing import run_threaded as run_threaded
from numpy.testing import rundocs as rundocs
from numpy.testing import runstring as runstring
from numpy.testing import suppress_warnings as suppress_warnings
from numpy.testing import tempdir as tempdir
from numpy.testing import temppath as temppath
from numpy.testing import verbose as verbose

__all__ = [
    "BLAS_SUPPORTS_FPE",
    "HAS_LAPACK64",
    "HAS_REFCOUNT",
    "IS_64BIT",
    "IS_EDITABLE",
    "IS_INSTALLED",
    "IS_MUSL",
    "IS_PYPY",
    "IS_PYSTON",
    "IS_WASM",
    "IgnoreException",
    "KnownFailureException",
    "NOGIL_BUILD",
    "NUMPY_ROOT",
    "SkipTest",
    "TestCase",
    "assert_",
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_compare",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
    "assert_no_gc_cycles",
    "assert_no_warnings",
    "assert_raises",
    "assert_raises_regex",
    "assert_string_equal",
    "assert_warns",
    "break_cycles",
    "build_err_msg",
    "check_support_sve",
    "clear_and_catch_warnings",
    "decorate_methods",
    "jiffies",
    "measure",
    "memusage",
    "overrides",
    "print_assert_equal",
    "run_threaded",
    "rundocs",
    "runstring",
    "suppress_warnings",
    "tempdir",
    "temppath",
    "verbose",
]
