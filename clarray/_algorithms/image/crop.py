"""Cropping boxes out of images, at one size."""

from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.make import allocate, contiguous
from ..._engine.launch import KernelFile, Written
from ..._meta.dtypes import FLOAT32, INT64
from ..._meta.layout import as_integers
from .strips import ROWS, check_extents, launch, real_arrays


def crop_resize(
    images: Any,
    boxes: Any,
    box_index: Any,
    size: Any,
    method: str = "bilinear",
    extrapolation_value: float = 0,
) -> ndarray:
    """Each box of `images[box_index]`, resampled to `size = (rows, columns)`, in float32.

    `images` is NHWC. A box is `[y0, x0, y1, x1]`, where 0 is the first pixel and 1 the last; its
    corners become the corner pixels of the result. Samples outside the image are
    `extrapolation_value`. `method` is "bilinear" or "nearest".
    """
    if method not in ("bilinear", "nearest"):
        raise ValueError(f"method must be 'bilinear' or 'nearest', not {method!r}")
    outside = numpy.float32(float(extrapolation_value))
    extents = as_integers(size)
    if len(extents) != 2 or min(extents) < 1:
        raise ValueError(f"size must be two positive integers, not {size!r}")
    images, boxes, index = real_arrays(images, boxes, box_index)
    if images.ndim != 4 or 0 in images.shape[1:3]:
        raise ValueError(f"images must be NHWC with at least one pixel, not {images.shape}")
    if index.ndim != 1 or boxes.shape != (index.size, 4):
        raise ValueError(
            f"boxes and box_index must have shapes (n, 4) and (n,), "
            f"not {boxes.shape} and {index.shape}"
        )
    # Indices that come from the host are checked there, which saves waiting for the device.
    _check_index(box_index if type(box_index) is numpy.ndarray else index, images.shape[0])
    shape = (index.size, *extents, images.shape[3])
    check_extents(shape)
    check_extents(images.shape)

    backend = images._storage.backend
    result = allocate(backend, FLOAT32, shape)
    kernels = KernelFile(
        backend, "image/crop_resize.cl", T=images.dtype, NEAREST=method == "nearest", ROWS=ROWS
    )
    source = images, *images.shape[1:3], *images._layout.strides
    crops = contiguous(boxes, FLOAT32), contiguous(index, INT64)
    target = Written(result), *shape, outside
    launch(kernels, "crop_resize", backend, shape, *source, *crops, *target)
    return result


def _check_index(index: Array | numpy.ndarray, count: int) -> None:
    if not index.size:
        return
    if index.dtype.kind not in "iu":
        raise TypeError(f"box_index must hold integers, not {index.dtype}")
    if ((index < 0) | (index >= count)).any():
        raise IndexError(f"box_index must be from 0 to {count - 1}, for {count} images")
