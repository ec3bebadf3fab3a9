"""What `clarray check` compares: a function for each folder of `kernels/` that has kernels.

Each runs once with clarray as `np`, and once with NumPy. It yields a description, a result, and the
error that this may have, in units of the last place of its largest value.
"""

import importlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy

Results = Iterator[tuple[str, Any, float]]
Family = Callable[[Any, "Inputs"], Results]

FAMILIES: dict[str, Family] = {}
# Enough for a fused kernel on any device, and no multiple of a group's size.
_LARGE = 2**22 + 2051


class Inputs:
    """The same random arrays for either library."""

    def __init__(self, np: Any, real: str) -> None:
        self._np, self._rng, self.real = np, numpy.random.default_rng(0), real

    def scipy(self, name: str) -> Any:
        """The library's form of that part of SciPy."""
        theirs = importlib.import_module(f"scipy.{name}")
        return theirs if self._np is numpy else importlib.import_module(f"clarray.scipy.{name}")

    def floats(self, *shape: int) -> Any:
        """From 0.5 to 1.5."""
        return self._np.asarray(self._rng.uniform(0.5, 1.5, shape).astype(self.real))

    def integers(self, below: int, *shape: int, dtype: str = "int32") -> Any:
        return self._np.asarray(self._rng.integers(0, below, shape).astype(dtype))

    def definite(self, *shape: int) -> Any:
        """Symmetric matrices that are far from singular."""
        half = self._rng.uniform(-1, 1, (*shape, shape[-1]))
        whole = half + half.mT + 3 * shape[-1] * numpy.eye(shape[-1])
        return self._np.asarray(whole.astype(self.real))


def _family(function: Family) -> Family:
    FAMILIES[function.__name__] = function
    return function


@_family
def compaction(np: Any, some: Inputs) -> Results:
    a = some.floats(_LARGE)
    yield "a[a > 1]", a[a > 1], 0
    yield "flatnonzero", np.flatnonzero(a > 1.4), 0


@_family
def distance(np: Any, some: Inputs) -> Results:
    pairs, points = some.scipy("spatial.distance"), some.floats(999, 19)
    yield "cdist", pairs.cdist(points, some.floats(1201, 19)).astype(some.real), 16
    yield "pdist", pairs.pdist(points, "cityblock").astype(some.real), 16


@_family
def elementwise(np: Any, some: Inputs) -> Results:
    for size in (1001, _LARGE):
        a, b, i = some.floats(size), some.floats(size), some.integers(1000, size)
        yield f"arithmetic on {size:,}", np.sqrt(a * b + a) / b, 0
        yield f"functions on {size:,}", np.exp(a) + np.sin(b[::-1]), 8
        yield f"integers on {size:,}", (i * 7 - 3000) // (i % 9 + 1), 0
    m = some.floats(2051, 2051)
    yield "m + m.T", m + m.T, 0
    m[1:-1, 1:-1] = m[2:, 1:-1] - m[1:-1, :-2]
    yield "a stencil", m, 0
    yield "float16", m.astype("float16"), 0


@_family
def fft(np: Any, some: Inputs) -> Results:
    yield "rfft2", np.fft.rfft2(some.floats(1024, 600) - 1), 16
    yield "fft of a prime length", np.fft.fft(some.floats(7, 1009) - 1), 32


@_family
def gemm(np: Any, some: Inputs) -> Results:
    a, b = some.floats(1531, 517), some.floats(517, 1543)
    yield "a @ b", a @ b, 64
    yield "a @ v", a @ b[:, 0], 64
    yield "integers", some.integers(99, 150, 70) @ some.integers(99, 70, 90), 0
    windows = np.lib.stride_tricks.sliding_window_view(some.floats(99, 101, 15), (3, 3), (0, 1))
    yield "a convolution", np.tensordot(windows, some.floats(15, 3, 3, 125), 3), 64


@_family
def histogram(np: Any, some: Inputs) -> Results:
    yield "bincount", np.bincount(some.integers(5000, 10**6)), 0
    yield "histogram", np.histogram(some.floats(10**6), 64, (0.5, 1.5))[0], 0


@_family
def image(np: Any, some: Inputs) -> Results:
    images = some.integers(256, 2, 257, 257, 3, dtype="uint8")
    if np is numpy:
        crops = images[1:, ::2, ::2].astype("float32")
    else:
        crops = np.image.crop_resize(images, [[0, 0, 1, 1]], [1], (129, 129))
    yield "crop_resize", crops, 0


@_family
def linalg(np: Any, some: Inputs) -> Results:
    yield "solve", np.linalg.solve(some.definite(300), some.floats(300, 7)), 200
    yield "cholesky", np.linalg.cholesky(some.definite(300)), 200
    yield "inv of a stack", np.linalg.inv(some.definite(999, 4)), 50


@_family
def ndimage(np: Any, some: Inputs) -> Results:
    filters, picture = some.scipy("ndimage"), some.floats(601, 803)
    yield "gaussian_filter", filters.gaussian_filter(picture, 2.5), 16
    yield "median_filter", filters.median_filter(picture, 5), 0
    yield "a large median_filter", filters.median_filter(picture[:60, :90], 17), 0
    if some.real == "float64":  # a device without it leaves this to SciPy
        yield "zoom", filters.zoom(picture, 1.3), 64
    yield "label", filters.label(picture > 1)[0], 0


@_family
def random(np: Any, some: Inputs) -> Results:
    yield "seeded", np.random.default_rng(1).random(_LARGE, some.real), 0
    rng = np.random.default_rng(1) if np is numpy else np.random.default_rng(1, parallel=True)
    normal = rng.standard_normal(_LARGE, some.real)
    yield "moments of normals", [round(float(x), 1) for x in (normal.mean(), normal.std())], 0


@_family
def reduction(np: Any, some: Inputs) -> Results:
    a, i = some.floats(2051, 2051), some.integers(10**6, _LARGE)
    yield "sum", a.sum(), 16
    yield "mean of columns", a.mean(0), 64
    yield "var of rows", a.var(1), 64
    yield "argmax", i.argmax(), 0
    yield "rows less their maxima", a - a.max(1, keepdims=True), 0


@_family
def scan(np: Any, some: Inputs) -> Results:
    yield "cumsum", some.integers(100, _LARGE).cumsum(), 0
    yield "running maxima of columns", np.maximum.accumulate(some.floats(999, 301)), 0


@_family
def scatter(np: Any, some: Inputs) -> Results:
    a, places = some.floats(10**5), some.integers(10**5, 10**6)
    a[places] = some.floats(10**6)
    yield "a[places] = values", a, 0
    np.add.at(a, places, some.floats(10**6))
    yield "add.at", a, 16


@_family
def signal(np: Any, some: Inputs) -> Results:
    yield "convolve", np.convolve(some.floats(10**5), some.floats(101)), 32
    sections = numpy.array([[0.1, 0.2, 0.1, 1, -0.9, 0.3]] * 3, some.real)
    yield "sosfilt", some.scipy("signal").sosfilt(sections, some.floats(7, 10**5)), 32


@_family
def sorting(np: Any, some: Inputs) -> Results:
    a = np.sort(some.floats(10**6))
    yield "sort", a, 0
    yield "argsort of rows", np.argsort(some.integers(50, 999, 301), stable=True), 0
    yield "searchsorted", np.searchsorted(a, some.floats(10**5)), 0


@_family
def sparse(np: Any, some: Inputs) -> Results:
    rows = 10**5
    pointers = numpy.cumsum([0, rows, *(row % 9 for row in range(rows - 1))], dtype="int32")
    parts = some.floats(pointers[-1]), some.integers(rows, pointers[-1]), pointers
    matrix = some.scipy("sparse").csr_array(parts, (rows, rows))
    yield "CSR by a vector", matrix @ some.floats(rows), 256
    yield "CSR by a matrix", matrix @ some.floats(rows, 5), 256


@_family
def spectral(np: Any, some: Inputs) -> Results:
    yield "eigh", np.linalg.eigh(some.definite(70))[0], 200
    yield "qr", np.linalg.qr(some.floats(531, 70))[1], 200
    yield "svdvals of a stack", np.linalg.svdvals(some.floats(999, 4, 3)), 50
