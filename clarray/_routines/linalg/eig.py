"""The general eigenproblem, which only LAPACK on the host solves: each call is a fallback.

Results are complex even if all eigenvalues are real, as in the Array API and from NumPy 2.5 on.
"""

from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.dispatch import fallback, implements
from ..._array.make import cast, same_sequence
from ..._meta.dtypes import COMPLEX64


def _complex(a: Array) -> Array:
    return cast(a, numpy.promote_types(a.dtype, COMPLEX64))


@implements("linalg.eig")
def eig(a: Any) -> Any:
    result = fallback("linalg.eig")(as_array(a))
    return same_sequence(result, map(_complex, result))


@implements("linalg.eigvals")
def eigvals(a: Any) -> Array:
    return _complex(fallback("linalg.eigvals")(as_array(a)))
