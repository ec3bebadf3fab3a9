"""What runs under Oclgrind: for each folder of `kernels/`, calls that launch all of its kernels.

Oclgrind is an interpreter, so the arrays are only large enough to span several work-groups and to
end in part of one. `THRESHOLDS` brings the kernels for large arrays within their reach.
"""

import functools
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy
import scipy

import clarray
from tests.algorithms.image import test_pyramids as pyramids
from tests.support import sample

# Constants of clarray's modules. Each is replaced wherever it has been imported, too.
THRESHOLDS = {
    "_engine.plans.gemm._LEAST_TILED_WORK": 2**11,
    "_algorithms.factor.lu._NARROW_GROUP": 4,
    "_algorithms.factor.lu._SPAN": 32,
    "_algorithms.factor.cholesky._ROW_BYTES": 128,
    "_algorithms.factor.blocks.BLOCK": 16,
    "_algorithms.spectral.householder.SMALL_QR": 64,
    "_algorithms.spectral.jacobi.LARGEST": 4,
    "_algorithms.spectral.reflections._PART_ROWS": 32,
    "_algorithms.spectral.tridiagonal._LARGEST_LEAF": 4,
    "_algorithms.factor.triangular._TEAMS": 2,
    "_algorithms.scan._FEW_TILES": 1,
    "_algorithms.sort._SELECTED_ROW": 512,
    "_algorithms.sort._SHARED_ROW": 512,
}


class Case(NamedTuple):
    body: Callable
    hosts: tuple
    ulps: int
    schedules: str
    tier: str
    place: str


def case(body, *hosts, ulps=0, schedules="gpu", tier="fused"):
    """Takes what `tests.support.check` does."""
    caller = sys._getframe(1)
    place = f"{caller.f_code.co_filename}:{caller.f_lineno}"
    return Case(body, hosts, ulps, schedules, tier, place)


def strided(shape, dtype="f8", seed=0):
    """A view that starts at an odd offset, runs backwards, and has gaps in its last axis."""
    *outer, last = (shape,) if isinstance(shape, int) else shape
    return sample((*outer, 2 * last), dtype, seed)[..., ::-2]


def places(count, below):
    return numpy.random.default_rng(0).integers(-below, below, count)


def definite(*shape, dtype="f8"):
    a = sample((*shape, shape[-1]), dtype)
    return a + a.mT.conj() + 8 * shape[-1] * numpy.eye(shape[-1], dtype=dtype)


def assigned(a, key, value):
    a[key] = value
    return a


def with_edges(np, a):
    a[0] = a[1, ::-1]
    a[:, :2] = a[::-1, 2:4]
    a[:, -1] = 7
    return a


def updated(function, a, *arguments):
    function.at(a, *arguments)
    return a


def rebuilt(factors):
    """The matrix of an eigh or an SVD. Their vectors are unique only up to a sign."""
    if len(factors) == 2:
        return (factors[1] * factors[0]) @ factors[1].mT.conj()
    return (factors[0] * factors[1]) @ factors[2]


def window_products(np, image):
    windows = np.lib.stride_tricks.sliding_window_view(image, (2, 3), (0, 1))
    return np.tensordot(windows, windows[1:], ((2, 3, 4), (2, 3, 4)))


def mean_of_draws(np, name, *arguments, **options):
    """To the nearest integer, since NumPy has no parallel stream."""
    rng = np.random.default_rng(1, **({"parallel": True} if np is clarray else {}))
    return round(float(getattr(rng, name)(*arguments, size=301, **options).mean()))


def cropped(np, images):
    """The first box takes every other pixel, and the second is a flip."""
    if np is numpy:
        return numpy.array([images[1, ::2, ::2], images[0, :7:-1, :7:-1]], "f4")
    return np.image.crop_resize(images, [[0, 0, 1, 1], [1, 1, 0.5, 0.5]], [1, 0], (9, 9))


def laplacian(np, image):
    if np is numpy:
        low = pyramids.halved(image, None)
        return (image - pyramids.enlarged(low, image.shape)).astype("i2"), low, image
    levels, low = np.image.laplacian_pyramid(image, 1)
    return levels[0], low, np.image.laplacian_reconstruct(levels, low)


def of_scipy(name, *hosts, ulps=0, schedules="gpu", **options):
    """A case for a name such as "ndimage.label". Only `hosts` go to the device."""

    def body(np, *arrays):
        library = scipy if np is numpy else np.scipy
        return functools.reduce(getattr, name.split("."), library)(*arrays, **options)

    return case(body, *hosts, ulps=ulps, schedules=schedules)._replace(place=f"{name} {options}")


def sparse_product(np, x):
    """Empty rows, short ones, and one that spans three tiles of a work-group's."""
    lengths = [0, 3, 2100, *[0, 1, 2] * 20, 40, 0]
    indices = places(sum(lengths), len(x)) % len(x)
    parts = (
        sample(len(indices), "i2"),
        indices.astype("i4"),
        numpy.cumsum([0, *lengths], dtype="i4"),
    )
    return (scipy if np is numpy else np.scipy).sparse.csr_array(parts, (len(lengths), len(x))) @ x


def regions(*shape):
    return scipy.ndimage.label(sample(shape, "?"))[0]


CASES = {
    "compaction": [
        case(lambda np, a, keep: a[1:][keep[1:]], sample(4203, "i2"), sample(4203, "?")),
        case(lambda np, a: np.flatnonzero(a), strided(301, "?")),
        case(lambda np, a: assigned(a, a > 0, a[a > 0][::-1]), sample(4203, "i2")),
        case(lambda np, a: assigned(a, a > 0, a[a > 0][::-1]), sample(301), schedules="cpu"),
    ],
    "distance": [
        of_scipy("spatial.distance.cdist", strided((9, 3)), sample((131, 3))),
        of_scipy(
            "spatial.distance.pdist", sample((19, 2)), metric="cosine", ulps=9, schedules="cpu"
        ),
    ],
    "elementwise": [
        case(lambda np, a: a + a * 2, sample(2051, "f4")),
        case(lambda np, a: a + a, sample(4099, "u1")),
        case(lambda np, a: a[1:] - a[:-1], sample(1103, "f2")),
        case(lambda np, a: np.stack([a * a[0], -a], axis=1), sample((35, 37), "i2")),
        case(lambda np, a: assigned(a, np.s_[:, 1:], a[0, 1:] * 2), sample((3, 262), "i2")),
        case(lambda np, a, b: a * b, strided((7, 43), "c16"), sample((7, 1), "c16"), ulps=4),
        case(lambda np, a: np.roll(a, 5, 1) + np.roll(a, -1, 0), sample((9, 41), "i4")),
        case(lambda np, a, at: a[at] + 1, strided(99), places(301, 99)),
        case(lambda np, a: np.hstack([a[:, 1:] * 2, a[:, :-1] + 1]), sample((41, 14), "f4")),
        case(lambda np, a: a[:, 1:] + a[:, :-1], sample((71, 38), "f4")),
        case(lambda np, a: a[:, 1:] + a[:, :1], sample((1031, 3), "f4")),
        case(lambda np, a: a.T.copy(), sample((65, 67), "f4")),
        case(lambda np, a, b: a + b.T, strided((35, 33), "c16"), sample((33, 35), "c16")),
        case(lambda np, a: assigned(a, np.s_[1:-1, 1:], a[2:, :-1]), sample((31, 33), "f4")),
        case(with_edges, sample((3, 2100), "i2"), tier="generic"),
        case(lambda np, a: a[1:] * a[0] + np.arange(43), strided((8, 43), "f4"), tier="generic"),
        case(lambda np, a: np.exp(a), strided((3, 37)), ulps=4, schedules="cpu", tier="generic"),
        case(lambda np, a: a[1:, 1:] + a.T[1:, 1:], sample((38, 38), "f4"), schedules="cpu"),
    ],
    "fft": [
        case(lambda np, a: np.fft.fft(a), strided((7, 60), "c8"), ulps=8),
        case(lambda np, a: np.fft.rfft(a, axis=0), sample((20, 19)), ulps=8),
        case(lambda np, a: np.fft.irfft(a), sample((5, 18), "c8"), ulps=16, tier="generic"),
        case(lambda np, a: np.fft.ifft(a), strided(1050, "c16"), ulps=8, tier="generic"),
    ],
    "gemm": [
        case(lambda np, a, b: a @ b, strided((35, 11), "f4"), sample((11, 37), "f4"), ulps=8),
        case(lambda np, a, b: a.T @ b, sample((9, 119)), sample((9, 51)), ulps=8),
        case(lambda np, a, b: a @ b.T, sample((13, 9), "c16"), sample((33, 9), "c16"), ulps=8),
        case(lambda np, a, b: a @ b, sample((19, 67), "i4"), strided(67, "i4")),
        case(lambda np, a, b: a @ b, strided((31, 3, 2)), sample((31, 2, 3)), ulps=8),
        case(lambda np, a, b: b @ a, sample((1101, 2), "i8"), sample(1101, "i8")),
        case(lambda np, a, b: a @ b, sample((65, 5)), strided((5, 13)), ulps=8, schedules="cpu"),
        case(window_products, strided((7, 8, 2), "i4")),
        case(window_products, strided((7, 8, 2), "i4"), schedules="cpu"),
    ],
    "histogram": [
        case(lambda np, a: np.bincount(a), strided(2101, "u1")),
        case(lambda np, a: np.bincount(a), places(301, 2200) + 2200),
        case(lambda np, a, w: np.histogram(a, 3, (-3, 3), weights=w), *sample((2, 301)), ulps=99),
    ],
    "image": [
        case(cropped, strided((2, 17, 17, 2), "u1")),
        case(laplacian, sample((19, 31, 3), "u1")),
    ],
    "linalg": [
        case(lambda np, a, b: np.linalg.solve(a, b), definite(19, 5), strided((5, 2)), ulps=99),
        case(lambda np, a: np.linalg.cholesky(a), definite(19, 5), ulps=99),
        case(lambda np, a, b: np.linalg.solve(a, b), strided((35, 35)), sample(35), ulps=999),
        case(lambda np, a: np.linalg.det(a), sample((18, 18), "c16"), ulps=999),
        case(lambda np, a: np.linalg.cholesky(a), definite(18, dtype="c16"), ulps=99),
        of_scipy("linalg.lu_factor", definite(35)[::-1], ulps=99),
    ],
    "ndimage": [
        of_scipy("ndimage.gaussian_filter", sample((33, 35), "u1"), sigma=0.3, mode="wrap"),
        # A tile of float64 does not fit into Oclgrind's local memory.
        of_scipy("ndimage.maximum_filter1d", sample((33, 32)), size=3, axis=0),
        of_scipy("ndimage.sobel", strided((3, 19, 2)), mode="constant", schedules="cpu"),
        of_scipy("ndimage.correlate", sample((3, 270), "i2"), weights=[[1, 2], [3, 4]]),
        of_scipy("ndimage.grey_dilation", sample((5, 37), "i2"), structure=[[1, 2]]),
        of_scipy("ndimage.median_filter", strided((5, 37), "f4"), size=3, mode="mirror"),
        of_scipy("ndimage.median_filter", sample((1, 3), "u1"), size=9, schedules="cpu"),
        of_scipy("ndimage.zoom", sample((131, 3)), zoom=0.8, mode="grid-wrap", ulps=9),
        of_scipy("ndimage.shift", sample(9, "u1"), shift=2.5, mode="nearest", schedules="cpu"),
        of_scipy(
            "ndimage.map_coordinates",
            sample((3, 4)),
            sample((2, 131)),
            order=1,
            mode="grid-constant",
        ),
        of_scipy("ndimage.label", sample((9, 71), "?")),
        of_scipy("ndimage.binary_fill_holes", sample((3, 4, 5), "?"), schedules="cpu"),
        of_scipy("ndimage.center_of_mass", sample((5, 23)), regions(5, 23), index=[2, 1], ulps=99),
        of_scipy("ndimage.mean", sample(23), regions(23), index=[1], ulps=9, schedules="cpu"),
        of_scipy("ndimage.distance_transform_edt", sample((19, 21), "u1") > 3),
    ],
    "random": [
        case(lambda np: np.random.default_rng(1).random(301)),
        case(lambda np: np.random.default_rng(1).random(603, "f4")),
        case(lambda np: mean_of_draws(np, "uniform", 2, 4)),
        case(lambda np: mean_of_draws(np, "standard_normal", dtype="f4")),
        case(lambda np: mean_of_draws(np, "exponential", 2)),
        case(lambda np: mean_of_draws(np, "integers", 1, 6, dtype="i2")),
        case(lambda np: mean_of_draws(np, "gamma", 3)),
        case(lambda np: mean_of_draws(np, "beta", 9, 1)),
        case(lambda np, mean: mean_of_draws(np, "poisson", mean), numpy.linspace(0, 12, 301)),
        case(lambda np: mean_of_draws(np, "binomial", 24, 0.5)),
    ],
    "reduction": [
        case(lambda np, a: a[1:].sum(), sample(1302, "f4"), ulps=99),
        case(lambda np, a: a.argmax(), sample(1301, "i2")),
        case(lambda np, a: (a * 2).max(1), strided((37, 35))),
        case(lambda np, a: (a.max(0), a.any(1)), sample((7, 48), "u1")),
        case(lambda np, a: a.sum(0), sample((301, 5), "i4")),
        case(lambda np, a: a.sum(0), sample((3, 301), "c16"), ulps=8),
        case(lambda np, a: a.argmin(1), strided((3, 11, 7), "f4"), tier="generic"),
        case(lambda np, a: a.mean(1), sample((1101, 3)), ulps=4),
        case(lambda np, a: a.var(0), sample((401, 33)), ulps=16),
        case(lambda np, a: (a.sum(0), a.min(1)), sample((19, 37), "i4"), schedules="cpu"),
        case(lambda np, a: (a - a.max(1)[:, None]) * a.sum(1)[:, None], sample((37, 41), "i2")),
    ],
    "scan": [
        case(lambda np, a: a.cumsum(), strided(2101, "i8")),
        case(lambda np, a: a.cumsum(1), sample((3, 131), "c16"), ulps=99),
        case(lambda np, a: np.maximum.accumulate(a), sample((5, 301), "f4")),
        case(lambda np, a: a.cumsum(0), sample((301, 3), "i4")),
        case(lambda np, a: a.cumsum(0), sample((5, 37), "i8"), schedules="cpu"),
    ],
    "scatter": [
        case(lambda np, *a: assigned(*a), strided(99), places(301, 99), sample(301, seed=1)),
        case(lambda np, *a: assigned(*a), sample((2, 263)), places(3, 2), strided((3, 263))),
        case(lambda np, a, at: assigned(a, at, 7), sample(99, "i2"), places(301, 99)),
        case(lambda np, *a: updated(np.add, *a), sample(9, "i8"), places(301, 9), -3),
        case(lambda np, *a: updated(np.maximum, *a), sample(3), places(301, 3), strided(301)),
        case(lambda np, a: np.add.reduceat(a, [0, 9, 4, 5]), strided((11, 67), "i8")),
        case(lambda np, a: np.add.reduceat(a, [1, 1090]), sample(1101, "i8")),
    ],
    "signal": [
        case(lambda np, a, v: np.convolve(a, v), strided(601, "i4"), sample(5, "i4")),
        case(lambda np, a, v: np.correlate(a, v, "same"), sample(71), sample(67), ulps=99),
        of_scipy(
            "signal.sosfilt", scipy.signal.butter(3, 0.3, output="sos"), strided(4301), ulps=99
        ),
        of_scipy(
            "signal.lfilter",
            sample(3),
            numpy.array([9.0, 1]),
            sample((11, 67), "c16"),
            axis=0,
            ulps=9,
        ),
    ],
    "sorting": [
        case(lambda np, a: np.sort(a), strided((129, 19), "f4")),
        case(lambda np, a: np.argsort(a, stable=True), sample(4201, "i1")),
        case(lambda np, a: np.median(a), strided(601, "f2")),
        case(lambda np, a, v: np.searchsorted(a, v), numpy.arange(-9.0, 9), strided(301)),
        case(lambda np, a: np.argsort(a, stable=True), sample((3, 71), "i2"), schedules="cpu"),
        case(lambda np, a: np.sort(a), sample(601, "u1"), schedules="cpu"),
    ],
    "sparse": [
        case(sparse_product, sample(37, "i4")),
        case(sparse_product, strided((37, 5), "i4")),
        case(sparse_product, sample((37, 3), "i4"), schedules="cpu"),
    ],
    "spectral": [
        case(lambda np, a: np.linalg.eigvalsh(a), definite(33, 3), ulps=99),
        case(lambda np, a: np.linalg.svdvals(a), strided((33, 4, 3)), ulps=99),
        case(lambda np, a: np.linalg.qr(a), strided((23, 4, 3)), ulps=99),
        case(lambda np, a: rebuilt(np.linalg.svd(a, False)), sample((4, 3), "c16"), ulps=99),
        case(lambda np, a: rebuilt(np.linalg.eigh(a)), definite(5), ulps=99),
        case(lambda np, a: np.linalg.eigvalsh(a), definite(5), ulps=99),
        case(lambda np, a: np.linalg.qr(a), sample((2, 67, 3)), ulps=99),
        case(lambda np, a: np.linalg.qr(a), sample((19, 6), "c16"), ulps=99),
        case(lambda np, a: np.linalg.eigvalsh(a), definite(7, dtype="c16"), ulps=99),
    ],
}
