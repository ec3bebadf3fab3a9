"""Image operators, each with a kernel of its own."""

from ._algorithms.image.crop import crop_resize
from ._algorithms.image.pyramids import gaussian_pyramid, laplacian_pyramid, laplacian_reconstruct
from ._namespace import claim as _claim

__all__ = ["crop_resize", "gaussian_pyramid", "laplacian_pyramid", "laplacian_reconstruct"]


_claim(globals())
