import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("indexing", ["xy", "ij"])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_meshgrid(indexing, sparse, count):
    lines = [sample(3), sample((2, 2), "i8").T, sample(10)[::-2]][:count]
    check(lambda np, *xs: np.meshgrid(*xs, indexing=indexing, sparse=sparse), *lines)


def test_meshgrid_copies_unless_told_not_to():
    def body(np, x):
        copies, views = np.meshgrid(x, x), np.meshgrid(x, x, copy=False)
        x[0] = 9
        copies[0][1, 1] = 7
        return copies, views

    check(body, sample(3))


def test_a_function_of_a_grid_is_one_kernel(fused):
    x = clarray.asarray(sample(300))
    with clarray.profile() as counters:
        across, down = clarray.meshgrid(x, x)
        clarray.synchronize(across * down + 1)
    assert counters.launches == 1


@pytest.mark.parametrize("shape", [(), (3,), (2, 0), (2, 3, 4)])
def test_indices(shape):
    check(lambda np: (np.indices(shape), np.indices(shape, float, sparse=True)))


def test_fromfunction():
    check(lambda np: np.fromfunction(lambda i, j, k: i * k + j, (3, 4), k=10))
    check(lambda np: np.fromfunction(lambda i: i // 2, (5,), dtype=int))


@pytest.mark.parametrize("options", [{}, {"endpoint": False}, {"num": 1}, {"num": 0}, {"axis": -1}])
def test_logarithmic_scales(options):
    check(lambda np: np.logspace(0, 2, **options), ulps=8)
    check(lambda np: np.logspace([0, 1], 2, base=[[2], [3]], **options), ulps=8)
    check(lambda np: np.geomspace([1, -3], [100, -7], **options), ulps=16)


def test_geomspace_has_exact_ends_and_follows_a_spiral():
    check(lambda np: np.geomspace(0.3, 20.3, 5)[::4])
    check(lambda np: np.geomspace(-1 + 0j, 1j, 5), ulps=16)
    check(lambda np: np.geomspace(numpy.float32(1), 8, 4, dtype="f4"), ulps=8)


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.meshgrid([1], indexing="yx"),
        lambda np: np.indices((-1,)),
        lambda np: np.ix_([[1]]),
        lambda np: np.geomspace([1, 0], 2),
        lambda np: np.logspace(0, 1, -1),
    ],
)
def test_errors(body):
    check_raises(body)


def test_ix_():
    check(lambda np: np.ix_([2, 0], [], np.array([True, False, True])))
