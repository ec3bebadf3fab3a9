import numpy
import pytest

from tests.support import check, check_raises, sample

MASK = numpy.array([True, False, False, True, False])


@pytest.mark.parametrize("obj", [0, -1, slice(1, 3), slice(3, 0, -1), slice(9, None)])
@pytest.mark.parametrize("axis", [None, 1])
def test_delete_a_run(obj, axis):
    check(lambda np, a: np.delete(a, obj, axis), sample((5, 3)).T)


@pytest.mark.parametrize("obj", [slice(None, None, -2), [], [3, -1, 3], [[0], [1]], MASK])
def test_delete_scattered_places(obj):
    check(lambda np, a: np.delete(a, obj, 1), sample((3, 5)))


@pytest.mark.parametrize("obj", [0, -2, 5, [1], numpy.array(2), slice(1, 2)])
@pytest.mark.parametrize("values", [9.5, [[1], [2], [3]]])
def test_insert_at_one_place(obj, values):
    check(lambda np, a: (np.insert(a, obj, values, 1), np.insert(a, obj, 7)), sample((3, 5), "i8"))


@pytest.mark.parametrize("obj", [[5, 0], [1, 1], [-1, 2], slice(3, 0, -2), MASK])
def test_insert_at_several_places(obj):
    check(lambda np, a: (np.insert(a, obj, [8, 9], 1), np.insert(a[0], [], [])), sample((3, 5)))


@pytest.mark.parametrize("shape", [0, 4, (), (5, 5), (2, 0)])
def test_resize(shape):
    check(
        lambda np, a: (np.resize(a, shape), np.resize(a[:0], shape), np.resize(3, shape)),
        sample((2, 3)).T,
    )


@pytest.mark.parametrize("trim", ["fb", "f", "B"])
@pytest.mark.parametrize("axis", [None, 0, ()])
def test_trim_zeros(trim, axis):
    a = numpy.pad([[1.0, 0, 2], [0, 0, 0], [0, 3, 0]], (1, 2))
    check(lambda np, a: [np.trim_zeros(x, trim, axis) for x in (a, a[1], a[0], a[:0])], a)


def test_trim_zeros_of_a_list_is_a_list():
    check(lambda np: repr(np.trim_zeros([0, 1, 0, 2, 0])))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.delete(a, 3),
        lambda np, a: np.delete(a, [True]),
        lambda np, a: np.delete(a, 0, 1),
        lambda np, a: np.insert(a, 4, 0),
        lambda np, a: np.insert(a, [0, 4], 0),
        lambda np, a: np.insert(a, [[0]], 0),
        lambda np, a: np.insert(a, [0.5, 1], 0),
        lambda np, a: np.resize(a, -1),
        lambda np, a: np.trim_zeros(a, "x"),
    ],
)
def test_errors(body):
    check_raises(body, sample(3))


def test_roll_truncates_a_shift_that_is_no_integer():
    check(lambda np, a: (np.roll(a, 2.5), np.roll(a, np.array([1.5, 1]))), sample(5))
