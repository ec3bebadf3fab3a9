"""SciPy's CSR array, with its three arrays placed as ours are."""

from typing import Any

import numpy
import scipy.sparse

from ..._array.gateway import call_on_loans, private_arrays
from ..._array.wrapping import adopted, lend, new_array
from ..._engine.storage import View
from ..._meta.primitives import is_numeric
from ..._runtime.devices import current_device
from .calls import DECLINED, offer
from .costs.sparse_linalg import PRODUCT

_product = offer("sparse.product", PRODUCT, scipy.sparse.csr_array.__matmul__)


def _part(position: int) -> property:
    """SciPy's code, and the user's, get the array on loan, so no write to it is lost."""

    def read(matrix: "csr_array") -> Any:
        part = matrix._parts[position]
        return lend(part) if isinstance(part, View) else part

    def write(matrix: "csr_array", value: Any) -> None:
        parts = list(matrix._parts)
        if isinstance(old := parts[position], View) and _is_cut_from(value, old):
            value = adopted(value, [old], old._storage.device, False)
        parts[position] = value
        matrix._parts = parts

    return property(read, write)


def _is_cut_from(value: Any, array: View) -> bool:
    memory = array._storage.host
    is_on_host = type(value) is numpy.ndarray and memory is not None
    return is_on_host and numpy.may_share_memory(value, memory)


class csr_array(scipy.sparse.csr_array):
    """As SciPy's, but it stays on the device between its products with dense arrays."""

    __module__ = "clarray.scipy.sparse"
    data, indices, indptr = _part(0), _part(1), _part(2)
    _parts: Any = (None, None, None)

    def __init__(
        self, arg1: Any, shape: Any = None, dtype: Any = None, copy: Any = None, **options: Any
    ) -> None:
        """Unless `copy` is False, it has arrays of its own: shared ones cannot leave the host."""
        arguments = arg1, shape, dtype, copy is None or copy
        call_on_loans(super().__init__, arguments, options, None)

    @property
    def dtype(self) -> Any:
        return self._parts[0].dtype

    @property
    def nnz(self) -> int:
        return int(self._parts[2][-1])

    def placed_parts(self) -> list[Any]:
        """The data, the indices and the pointers, which can move unless other code holds them."""
        parts = self._parts
        if any(type(part) is numpy.ndarray for part in parts):
            private = private_arrays(parts)
            for k in range(len(parts)):
                if id(parts[k]) in private and is_numeric(parts[k]):
                    owner = parts[k] if parts[k].base is None else parts[k].copy()
                    parts[k] = new_array(owner, current_device())
        return parts

    def _matmul_dispatch(self, other: Any) -> Any:
        is_ours = isinstance(other, View)
        if self.ndim == 2 and (is_ours or type(other) is numpy.ndarray):
            result = _product(*self.placed_parts(), self.shape[1], other)
            if result is not DECLINED:
                # SciPy's own solvers pass NumPy's arrays, and need them back.
                return result if is_ours else lend(result)
        home = other._storage.device if is_ours else None
        return call_on_loans(super()._matmul_dispatch, (other,), {}, home)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ((self.data, self.indices, self.indptr), self.shape)
