"""For checkers: the constants, classes and submodules that clarray takes from NumPy as they are."""

from numpy import *

__all__ = [
    "False_", "ScalarType", "True_", "bool", "bool_", "broadcast", "busdaycalendar", "byte",
    "bytes_", "cdouble", "char", "character", "clongdouble", "complex64", "complex128",
    "complex256", "complexfloating", "core", "csingle", "ctypeslib", "datetime64", "double",
    "dtype", "dtypes", "e", "errstate", "euler_gamma", "exceptions", "f2py", "flexible", "float16",
    "float32", "float64", "float128", "floating", "generic", "half", "index_exp", "inexact", "inf",
    "int8", "int16", "int32", "int64", "int_", "intc", "integer", "intp", "little_endian", "long",
    "longdouble", "longlong", "ma", "matrix", "memmap", "nan", "ndenumerate", "ndindex", "newaxis",
    "number", "object_", "pi", "poly1d", "polynomial", "rec", "recarray", "record", "s_",
    "sctypeDict", "short", "signedinteger", "single", "str_", "strings", "timedelta64", "typecodes",
    "typing", "ubyte", "uint", "uint8", "uint16", "uint32", "uint64", "uintc", "uintp", "ulong",
    "ulonglong", "unsignedinteger", "ushort", "void",
]  # fmt: skip
