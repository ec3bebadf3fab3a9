"""Gaussian and Laplacian pyramids."""

import math
import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import check_cast
from ..._array.make import allocate, contiguous, copy_of
from ..._engine.launch import KernelFile, Written
from ..._meta.dtypes import FLOAT32, INT32, DType
from ..._meta.layout import Shape
from ..ndimage.padding import Mode
from .strips import ROWS, check_extents, launch, real_arrays

_BORDERS = {
    "replicate": Mode.NEAREST,
    "constant": Mode.CONSTANT,
    "reflect": Mode.REFLECT,
    "mirror": Mode.MIRROR,
    "wrap": Mode.PERIODIC,
}


def gaussian_pyramid(
    image: Any, n: int, border: str = "replicate", border_value: float = 0
) -> list[ndarray]:
    """A copy of `image`, then `n` more images, each the one before it blurred and halved.

    `image` is HW, HWC or NHWC. Beyond its edges it is "replicate"d, or "constant" `border_value`,
    or goes on as in `scipy.ndimage`'s modes "reflect", "mirror" and "wrap".
    """
    (image,) = real_arrays(image)
    steps = _Steps(image, border)
    return [copy_of(image, order="C"), *steps.halvings(image, n, border_value)[1:]]


def laplacian_pyramid(
    image: Any, n: int, border: str = "replicate", border_value: float = 0
) -> tuple[list[ndarray], ndarray]:
    """The `n` levels of detail that `gaussian_pyramid` loses, finest first, and its last image.

    The levels of an integer image are signed and twice as wide: int16 for uint8.
    """
    (image,) = real_arrays(image)
    steps = _Steps(image, border)
    images = steps.halvings(image, n, border_value)
    levels = [steps.detail_between(fine, coarse) for fine, coarse in pairwise(images)]
    return levels, images[-1] if levels else copy_of(image, order="C")


def laplacian_reconstruct(levels: Sequence[Any], low: Any) -> ndarray:
    """The image whose `laplacian_pyramid` is `levels, low`, in the dtype of `low`.

    Integer images come back exactly; where levels have been changed, they saturate.
    """
    *levels, image = real_arrays(*levels, low)
    steps, casting = _Steps(image), "same_kind" if image.dtype.kind == "f" else "safe"
    for level, coarser in pairwise([*levels, image]):
        if level.ndim != image.ndim or _halved(level.shape) != coarser.shape:
            raise ValueError(f"in no pyramid does shape {coarser.shape} follow {level.shape}")
        check_extents(_as_nhwc(level.shape))
        check_cast(level.dtype, steps.detail_dtype, casting)
    for level in reversed(levels):
        image = steps.restored(contiguous(image), contiguous(level, steps.detail_dtype))
    return image if levels else copy_of(image, order="C")  # type: ignore[return-value]


def _as_nhwc(shape: Shape) -> Shape:
    return shape if len(shape) == 4 else (1, *shape, 1)[:4]


def _halved(shape: Shape) -> Shape:
    axes = (1, 2) if len(shape) == 4 else (0, 1)
    return tuple((extent + 1) // 2 if axis in axes else extent for axis, extent in enumerate(shape))


class _Steps:
    """The kernels for images like `model`. Their operands are in C order."""

    def __init__(self, model: Array, border: str = "replicate") -> None:
        dtype = self._dtype = model.dtype
        if not 2 <= model.ndim <= 4:
            raise ValueError(f"an image must be HW, HWC or NHWC, not of shape {model.shape}")
        check_extents(_as_nhwc(model.shape))
        if not isinstance(border, str) or border not in _BORDERS:
            raise ValueError(f"border must be one of {list(_BORDERS)}, not {border!r}")
        self._mode, limits = _BORDERS[border], {}
        if dtype.kind == "f":
            self.detail_dtype = self._sum = numpy.promote_types(dtype, FLOAT32)
        elif dtype.kind in "iu" and dtype.itemsize < 8:
            self.detail_dtype = numpy.dtype(f"i{2 * dtype.itemsize}")
            self._sum = numpy.promote_types(self.detail_dtype, INT32)
            limits = {"LOWEST": numpy.iinfo(dtype).min, "HIGHEST": numpy.iinfo(dtype).max}
        else:
            raise TypeError(f"a pyramid needs floats, or integers of up to 32 bits, not {dtype}")
        self._backend = model._storage.backend
        types = {"T": dtype, "DETAIL": self.detail_dtype, "SUM": self._sum}
        numbers = {"ROWS": ROWS, "MODE": int(self._mode), **limits}
        self._kernels = KernelFile(self._backend, "image/pyramid.cl", **types, **numbers)

    def halvings(self, image: Array, n: int, border_value: float) -> list[Any]:
        """`image` itself, and `n` smaller ones."""
        if operator.index(n) < 0:
            raise ValueError(f"the number of levels must not be negative, but is {n}")
        if self._mode != Mode.CONSTANT and border_value != 0:
            raise ValueError("border_value needs border='constant'")
        edge = self._sum.type(_as_pixel(border_value, self._dtype))
        images = [contiguous(image)]
        for _ in range(n):
            fine = images[-1]
            coarse = allocate(self._backend, self._dtype, _halved(fine.shape))
            args = fine, Written(coarse), *_as_nhwc(fine.shape), edge
            self._launch("pyramid_down", coarse, *args)
            images.append(coarse)
        return images

    def detail_between(self, fine: Array, coarse: Array) -> ndarray:
        """`fine` less the enlarged `coarse`."""
        detail = allocate(self._backend, self.detail_dtype, fine.shape)
        self._launch("pyramid_detail", fine, coarse, fine, Written(detail), *_as_nhwc(fine.shape))
        return detail

    def restored(self, coarse: Array, detail: Array) -> ndarray:
        """The enlarged `coarse` plus `detail`."""
        fine = allocate(self._backend, self._dtype, detail.shape)
        self._launch("pyramid_up", fine, coarse, Written(fine), detail, *_as_nhwc(fine.shape))
        return fine

    def _launch(self, name: str, covered: Array, *args: Any) -> None:
        launch(self._kernels, name, self._backend, _as_nhwc(covered.shape), *args)


def _as_pixel(value: float, dtype: DType) -> Any:
    number = float(value)
    if dtype.kind == "f":
        return dtype.type(number)
    limits = numpy.iinfo(dtype)
    if not limits.min <= number <= limits.max or number != math.floor(number):
        raise ValueError(f"border_value {value!r} is not a {dtype}")
    return int(number)
