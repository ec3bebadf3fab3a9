import numpy
import pytest

from tests.support import check, check_raises, sample


@pytest.mark.parametrize("size", [0, 1, 15, 17, 4096, 4097, 32_769, 200_003])
def test_awkward_sizes_and_densities(schedules, size):
    a = sample(size)
    for bound in (-5, 0, 3.99, 5):
        check(lambda np, a, m: (np.flatnonzero(m), np.extract(m, a)), a, a > bound)


@pytest.mark.parametrize("dtype", ["?", "f2", "f4", "c16"])
def test_every_element_size(schedules, dtype):
    check(lambda np, a, m: np.compress(m, a), sample(5000, dtype), sample(5000, "?", 1))


def test_views(schedules):
    a, mask = sample((70, 90)), sample((70, 90), "?")
    check(lambda np, a, m: np.extract(m.T, a.T), a, mask)
    check(lambda np, a, m: a[3, ::-2].compress(m[1, 3:48]), a, mask)
    check(lambda np, m: m.ravel()[5:].nonzero(), mask)


def test_any_nonzero_byte_is_true(schedules):
    check(lambda np, a: np.flatnonzero(a.view(bool)), sample(100, "u1") & 6)


@pytest.mark.parametrize("shape", [(7,), (5, 6), (3, 1, 4, 2), (0, 3), (3, 0)])
def test_coordinates(shape):
    a = sample(shape, "i8") % 2
    check(lambda np, a: (np.nonzero(a), np.where(a)), a, strides="in order")
    check(lambda np, a: (np.argwhere(a), np.argwhere(a.T)), a)


def test_what_counts_as_nonzero():
    check(lambda np, a: np.flatnonzero(a), numpy.array([0, -0.0, numpy.nan, 1j, 1e-300]))
    check(lambda np: (np.argwhere(3), np.argwhere(0), np.flatnonzero(2)))


def test_compress_along_an_axis():
    def body(np, a):
        out = np.zeros((3, 1), a.dtype)
        assert np.compress([0, 2], a, -1, out) is out
        return out, a.compress([True, False, True, False], 0), np.compress([], a, 1)

    check(body, sample((3, 4)))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.nonzero(a[0, 0]),
        lambda np, a: np.compress(a > 0, a),
        lambda np, a: np.compress([0, 0, 1], a, 0),
        lambda np, a: np.compress([1], a, 2),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
