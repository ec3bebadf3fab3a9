import numpy

from tests.support import sample

MODES = ["reflect", "mirror", "nearest", "wrap", "constant", "grid-wrap", "grid-constant"]
# A line, a plane whose rows span blocks, colours, and a volume with an axis shorter than a window.
SHAPES = [(157,), (37, 141), (35, 41, 3), (2, 5, 263)]


def strided(shape, dtype=None, seed=0):
    """A view that runs backwards and has gaps, with its axes in Fortran's order."""
    return sample((2 * shape[-1], *shape[-2::-1]), dtype, seed)[::-2].T


def mask(shape, share=0.5, seed=0):
    return numpy.random.default_rng(seed).random(shape) < share
