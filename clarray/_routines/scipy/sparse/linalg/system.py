"""A solver's arguments, on the device for the length of its call."""

import math
import numbers
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy
import scipy.sparse

from ....._algorithms.sparse import Csr
from ....._array.classes import Array
from ....._array.complex_parts import conjugated, squared_magnitude
from ....._array.convert import as_array, backend_for
from ....._array.make import cast, constant, copy_of, snapshot_if_lent, stored
from ....._array.reshaping import reshaped
from ....._array.work import is_array
from ....._meta.dtypes import DType
from ....._meta.layout import dense
from ....linalg.matmul import matmul
from ....math import sums
from ...inputs import require

if TYPE_CHECKING:
    from ....._runtime.backend import Backend

Operator = Callable[[Array], Array]


def dot(a: Array, b: Array) -> Any:
    """As a scalar that stays on the device."""
    return sums.sum(conjugated(a) * b)


def squared_norm(a: Array) -> Any:
    return sums.sum(squared_magnitude(a))


def norm(a: Array) -> float:
    return math.sqrt(float(squared_norm(a)))


def is_count_or_none(value: Any) -> bool:
    return value is None or (isinstance(value, numbers.Integral) and int(value) > 0)


def _inexact(dtype: DType) -> DType:
    return dtype if dtype.char in "fdFD" else numpy.dtype(float)


def _is_matrix(value: Any) -> bool:
    """Any other operator is Python code, which SciPy's own solver runs on the host."""
    return scipy.sparse.issparse(value) or is_array(value)


def _operator(matrix: Any, dtype: DType, backend: "Backend") -> Operator:
    if is_array(matrix):
        uploaded = stored(as_array(matrix, dtype, backend))
        return lambda x: matmul(uploaded, x)
    if hasattr(matrix, "placed_parts"):
        parts = matrix.placed_parts()
    else:
        matrix = matrix.tocsr()
        parts = matrix.data, matrix.indices, matrix.indptr
    rows = Csr(*(snapshot_if_lent(as_array(part, backend=backend)) for part in parts))
    return lambda x: rows.times(x, dtype)


class System:
    """`x` starts as the first guess, and is the solver's to update in place."""

    def __init__(self, A: Any, b: Any, x0: Any, M: Any, rtol: Any, atol: Any, maxiter: Any) -> None:
        require(_is_matrix(A) and (M is None or _is_matrix(M)) and is_array(b))
        require(isinstance(atol, numbers.Real) and float(atol) >= 0)
        require(is_count_or_none(maxiter))
        n, backend = A.shape[0], backend_for(A, b, x0, M)
        vectors = (n,), (n, 1)
        require(A.shape == (n, n) and b.shape in vectors and (M is None or M.shape == A.shape))
        require(x0 is None or (x0.shape in vectors if is_array(x0) else x0 == "Mb"))
        dtype = numpy.result_type(_inexact(A.dtype), _inexact(b.dtype))
        require(all(numpy.can_cast(x.dtype, dtype) for x in (A, M) if x is not None))

        self.b = stored(reshaped(as_array(b, dtype, backend), (n,)))
        self.b_norm = norm(self.b)
        require(0 < self.b_norm < math.inf)
        self.tolerance = max(float(atol), float(rtol) * self.b_norm)
        self.most_iterations = 10 * n if maxiter is None else maxiter
        self.apply = _operator(A, dtype, backend)
        self.precondition: Operator = (lambda x: x) if M is None else _operator(M, dtype, backend)
        self.is_preconditioned = M is not None
        if x0 is None:
            self.x: Array = constant(backend, dense(dtype, (n,)), 0)
        else:
            guess = as_array(x0, dtype, backend) if is_array(x0) else self.precondition(self.b)
            self.x = copy_of(reshaped(cast(guess, dtype), (n,)))
        self.first_residual = copy_of(self.b) if x0 is None else self.residual()

    def residual(self) -> Array:
        return self.b - self.apply(snapshot_if_lent(self.x))

    def advance(self, step: Array) -> None:
        """At once, or the pending steps would keep their vectors alive."""
        self.x += step
        if not self.x._storage.is_on_host:  # where a callback may have taken it
            stored(self.x)
