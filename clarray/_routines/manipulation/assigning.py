"""Writing to a whole array."""

from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import check_cast, check_writeable, copy_into
from ..._array.elementwise import as_mask, as_operands, choose, common_dtype
from ..._array.make import cast
from ..._array.wrapping import is_foreign
from ..._meta.signals import Foreign
from .shapes import broadcast_to

__all__ = ["copyto"]


def fill(a: Array, value: Any) -> None:
    if numpy.ndim(value):
        raise ValueError("setting an array element with a sequence.")
    copy_into(a, value)


def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if type(dst) is not ndarray or is_foreign(src):
        raise Foreign
    check_writeable(dst)
    backend, (_, source) = as_operands([dst, src])
    weak = source.__class__ in (int, float, complex)
    check_cast(common_dtype(dst, source) if weak else source.dtype, dst.dtype, casting)
    if not isinstance(source, Array):
        source = numpy.asarray(source, dst.dtype if weak else None).astype(dst.dtype)[()]
    if where is not True:
        source = cast(source, dst.dtype) if isinstance(source, Array) else source
        source = choose(broadcast_to(as_mask(where, backend), dst.shape), source, dst)
    copy_into(dst, source)
