"""Products and reductions of sliding windows, which must not store the windows."""

import numpy
import pytest

import clarray
from clarray._engine.thresholds import thresholds
from clarray._runtime.devices import backend_of
from tests.support import assert_same, check, sample, to_device

IMAGES, FILTERS = (3, 23, 21, 6), (3, 4, 6, 7)


@pytest.fixture(autouse=True)
def small_thresholds(monkeypatch):
    monkeypatch.setattr(thresholds, "uncopied_size", 2**12)
    monkeypatch.setattr(backend_of(), "compute_units", 1000)  # so that all take the same tiles


def windows(np, x, shape=(3, 4), axes=(1, 2)):
    return np.lib.stride_tricks.sliding_window_view(x, shape, axes)


def rows(np, x):
    return windows(np, x).transpose(0, 1, 2, 4, 5, 3).reshape(-1, 72)


def largest_allocation(monkeypatch, body, *hosts):
    """In elements, while the result is computed. That is compared with NumPy's."""
    backend, arrays, sizes = backend_of(), [to_device(x) for x in hosts], []
    allocate = backend.pool.allocate
    with monkeypatch.context() as patch:
        patch.setattr(backend.pool, "allocate", lambda n: sizes.append(n) or allocate(n))
        result = body(clarray, *arrays)
        clarray.synchronize(result)
    assert_same(result, body(numpy, *hosts), ulps=50)
    return max(sizes) // result.itemsize


PRODUCTS = {
    "einsum": lambda np, x, w: np.einsum("nhwcij,ijco->nhwo", windows(np, x), w),
    "tensordot": lambda np, x, w: np.tensordot(windows(np, x), w, ((4, 5, 3), (0, 1, 2))),
    "windows last": lambda np, x, w: np.tensordot(w, windows(np, x), ((0, 1, 2), (4, 5, 3))),
    "backwards, with gaps": lambda np, x, w: np.einsum(
        "nhwcij,ijco->nohw", windows(np, x)[::-1, 1:, ::-2, :, ::-1], w
    ),
    "by groups": lambda np, x, w: np.einsum(
        "nhwcij,nijco->nhwo", windows(np, x), np.stack([w] * 3)
    ),
    "long sums, both windows": lambda np, x, w: np.einsum(
        "nhwcij,nhwdkl->cijdkl", windows(np, x), windows(np, x)[:, :, :, :2]
    )[0],
    "pending images": lambda np, x, w: np.einsum("nhwcij,ijco->nhwo", windows(np, x * x), w),
    "narrower images": lambda np, x, w: np.einsum("nhwcij,ijco->nhwo", windows(np, x > 0), w),
    "rows": lambda np, x, w: rows(np, x) @ w.reshape(72, 7),
    "rows of pending images": lambda np, x, w: rows(np, (x * x)[1:]).dot(w.reshape(72, 7)),
    "columns": lambda np, x, w: w.reshape(72, 7).T @ rows(np, x).T,
    "rows by a vector": lambda np, x, w: rows(np, x) @ w.ravel()[:72],
    "one filter": lambda np, x, w: np.einsum("nhwcij,ij->nhwc", windows(np, x), w[:, :, 0, 0]),
    "two filters": lambda np, x, w: np.tensordot(
        windows(np, x), w[..., :2], ((4, 5, 3), (0, 1, 2))
    ),
}
REDUCTIONS = {
    "depthwise": lambda np, x, w: (windows(np, x) * w[..., 0].transpose(2, 0, 1)).sum((-2, -1)),
    "one plane": lambda np, x, w: (windows(np, x.reshape(69, -1), axes=(0, 1)) * w[:, :, 0, 0]).sum(
        (2, 3)
    ),
    "max": lambda np, x, w: windows(np, x)[:, ::2, ::2].max((-2, -1)),
    "flat windows": lambda np, x, w: windows(np, x).reshape(3, 21, 18, 6, 12).max(-1),
    "positions in rows": lambda np, x, w: windows(np, x).reshape(-1, 12).argmax(1),
}


@pytest.mark.parametrize("name", [*PRODUCTS, *REDUCTIONS])
def test_windows_are_not_stored(monkeypatch, schedules, name):
    x, w = sample(IMAGES), sample(FILTERS, seed=1)
    assert largest_allocation(monkeypatch, {**PRODUCTS, **REDUCTIONS}[name], x, w) < 2 * x.size


@pytest.mark.parametrize("dtype", ["i1", "c8"])
def test_other_dtypes(dtype):
    check(PRODUCTS["tensordot"], sample(IMAGES, dtype), sample(FILTERS, dtype, 1), ulps=50)


def test_more_axes_than_a_kernel_counts_along():
    def body(np, x, w):
        return np.tensordot(windows(np, x, (2, 2), (0, 1)), w, 2)

    check(body, sample((5, 5, 8, 8, 8, 8))[:, :, ::2, ::2, ::2, ::2], sample((2, 2, 5)), ulps=50)


def test_rows_keep_the_values_that_they_were_made_of():
    def body(np, x, w):
        before = rows(np, x)
        x += 1
        first = before @ w
        x[0] = 0
        return first, before @ w, before

    check(body, sample(IMAGES), sample((72, 7)), ulps=50)
