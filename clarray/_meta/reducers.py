"""How a reduction combines elements."""

from functools import cache
from typing import Any, NamedTuple

import numpy

from .dtypes import BOOL, FLOAT32, FLOAT64, DType
from .operations import Operation, typed

_IDEMPOTENT = {
    *["maximum", "minimum", "fmax", "fmin"],
    *["logical_and", "logical_or", "bitwise_and", "bitwise_or"],
}


class Reducer(NamedTuple):
    """`name` is a row of the operation table, or `_moments`.

    `_above` and `_below` find an extreme's position, and `_moments` sums the squared deviations
    from the mean.
    """

    name: str
    accumulator: DType
    result: DType
    # Whether a sum carries its rounding errors along, for want of a wider accumulator.
    compensated: bool = False
    divisor: int = 1  # of the result, where `can_divide`; at most the number of elements

    @property
    def can_divide(self) -> bool:
        return self.name in ("add", "_moments") and self.result in (FLOAT32, FLOAT64)

    @property
    def finds_moments(self) -> bool:
        return self.name == "_moments"

    @property
    def finds_position(self) -> bool:
        return self.name in ("_above", "_below")

    @property
    def idempotent(self) -> bool:
        """Whether taking an element a second time changes nothing."""
        return self.finds_position or self.name in _IDEMPOTENT

    @property
    def ordered(self) -> bool:
        """Whether the elements must be combined one by one, from the first."""
        return self.neutral is None

    @property
    def operation(self) -> Operation:
        output = BOOL if self.finds_position else self.accumulator
        return typed(self.name, (self.accumulator, self.accumulator), output)

    @property
    def neutral(self) -> Any:
        return neutral_element(self.name, self.accumulator)


@cache
def neutral_element(name: str, dtype: DType) -> Any:
    """The value that changes nothing when combined, or None if the order of elements matters."""
    if name in ("fmax", "fmin") and dtype.kind in "fc":
        return numpy.nan
    if name in ("maximum", "fmax", "_above", "logaddexp", "logaddexp2"):
        return _extreme(dtype, highest=False)
    if name in ("minimum", "fmin", "_below"):
        return _extreme(dtype, highest=True)
    if name in ("add", "logical_or", "logical_xor", "bitwise_or", "bitwise_xor", "hypot", "gcd"):
        return 0
    if name == "_moments":
        return 0
    if name in ("multiply", "logical_and"):
        return 1
    return ~dtype.type(0) if name == "bitwise_and" else None


def _extreme(dtype: DType, highest: bool) -> Any:
    if dtype.kind == "b":
        return highest
    if dtype.kind in "iu":
        return numpy.iinfo(dtype).max if highest else numpy.iinfo(dtype).min
    infinity = numpy.inf if highest else -numpy.inf
    return complex(infinity, infinity) if dtype.kind == "c" else infinity
