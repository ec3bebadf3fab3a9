"""`solve`, `inv`, the determinants and the tensor forms."""

import numpy
import pytest

import clarray
from clarray._algorithms.factor.triangular import solve_triangular_into
from clarray._runtime.devices import backend_of
from tests.support import check, check_raises, sample, to_device

ORDERS = [1, 2, 7, 32, 33, 101]


def ill_conditioned(order, dtype, condition=1e13):
    u, v = (numpy.linalg.qr(sample((order, order), dtype, seed)).Q for seed in (1, 2))
    return u * numpy.geomspace(1, 1 / condition, order) @ v


def assert_solves(a, x, b):
    """LAPACK's test: the residual is a few roundings of |a| |x|, however bad the condition."""
    x = numpy.asarray(x)
    residual, a_size, x_size = (numpy.linalg.matrix_norm(m, ord=1) for m in (a @ x - b, a, x))
    assert (residual < 4 * a.shape[-1] ** 0.5 * numpy.finfo(x.dtype).eps * a_size * x_size).all()


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("order", ORDERS)
def test_scaled_residuals(schedules, order, dtype):
    b = sample((order, 3), dtype, seed=3)
    for a in sample((order, order), dtype), ill_conditioned(order, dtype).T:
        assert_solves(a, clarray.linalg.solve(to_device(a), to_device(b)), b)
    assert_solves(a, clarray.linalg.inv(to_device(a)), numpy.eye(order))


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_a_panel_taller_than_its_work_group(schedules, dtype):
    a, b = sample((531, 531), dtype), sample((531, 1), dtype, seed=3)
    assert_solves(a, clarray.linalg.solve(to_device(a), to_device(b)), b)


def test_rows_that_move_again_and_again(schedules):
    """Each matrix takes its pivots in another order, within panels and across them."""
    rng = numpy.random.default_rng(0)
    orders = [numpy.roll(range(163), shift) for shift in (1, -1, 33)] + [rng.permutation(163)]
    a = (sample((163, 163)) + 99 * numpy.eye(163))[orders]
    check(lambda np, a: (np.linalg.solve(a, a[0, :, :37]), np.linalg.slogdet(a)), a, ulps=200)


@pytest.mark.needs("float64")
@pytest.mark.parametrize("scale", [2.0**-1030, 2.0**1023])
def test_pivots_whose_reciprocals_are_out_of_range(schedules, scale):
    a = numpy.eye(40)
    a[:2, :2] = [[scale, 1], [scale / 2, 1]]
    sign, logarithm = clarray.linalg.slogdet(to_device(a))
    assert sign == 1 and float(logarithm) == pytest.approx(numpy.log(scale / 2), rel=1e-14)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((1003, 8, 8), (1003, 8, 1)),
        ((77, 3, 3), (3,)),
        ((5, 1, 20, 20), (3, 20, 200)),
        ((3, 70, 70), (3, 70, 2)),
        ((40, 40), (2, 3, 40, 5)),
        ((0, 3, 3), (3,)),
        ((0, 0), (0, 2)),
        ((3, 3), (3, 0)),
    ],
)
def test_stacks(schedules, first, second):
    a = sample(first) + 3 * first[-1] * numpy.eye(first[-1])[::-1]
    check(lambda np, a, b: np.linalg.solve(a, b), a, sample(second, seed=1), ulps=50)


def test_a_stack_of_small_systems_is_one_launch(schedules):
    a, b = to_device(sample((500, 8, 8))), to_device(sample((500, 8, 2), seed=1))
    with clarray.profile() as counted:
        clarray.synchronize(clarray.linalg.solve(a, b))
    assert counted.launches == 1


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (2, 2), (50, 5, 5), (2, 45, 45), (0, 3, 3)])
@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_determinants(schedules, shape, dtype):
    check(lambda np, a: (np.linalg.det(a), np.linalg.slogdet(a)), sample(shape, dtype), ulps=2000)


def test_determinant_survives_pivots_whose_product_overflows():
    check(lambda np, a: np.linalg.det(a), numpy.diag([1e200, 1e200, 1e-200, -1e-200]), ulps=2000)


@pytest.mark.parametrize("dtype", ["?", "i2", "f4", "c8"])
def test_other_dtypes(dtype):
    def body(np, a):
        return np.linalg.inv(a), np.linalg.solve(a, a[0]), np.linalg.det(a), np.linalg.slogdet(a)

    check(body, numpy.array([[1, 2, 0], [0, 3, 1], [5, 0, 1]], dtype), ulps=8)


@pytest.mark.needs("float64")
def test_single_precision_is_factored_in_double_as_in_numpy():
    check(lambda np, a: np.linalg.inv(a), ill_conditioned(9, "f8", 1e6).astype("f4"), ulps=2)


def test_a_device_without_double_precision_factors_in_single(monkeypatch):
    a, b = sample((70, 70), "f4"), sample((70, 2), "f4", seed=3)
    arrays = to_device(a), to_device(b)
    monkeypatch.setattr(backend_of(), "has_float64", False)
    assert_solves(a, clarray.linalg.solve(*arrays), b)
    definite = a @ a.T + 70 * numpy.eye(70, dtype="f4")
    check(lambda np, a: np.linalg.cholesky(a), definite, ulps=50)


@pytest.mark.parametrize("order", [3, 50])
def test_singular(schedules, order):
    a = sample((4, order, order))
    a[2, :, 1] = 0
    check_raises(lambda np, a: np.linalg.inv(a), a)
    check_raises(lambda np, a: np.linalg.solve(a, a), a)
    check(lambda np, a: (np.linalg.det(a[2]), np.linalg.slogdet(a[2])), a)


@pytest.mark.parametrize("rows", [[[1, 2], [2, 4]], [[1, 2], [3, 6]], [[49, 7], [49, 7]]])
def test_proportional_rows_are_singular(rows):
    with pytest.raises(clarray.linalg.LinAlgError):
        clarray.linalg.inv(rows)


@pytest.mark.parametrize("order", [3, 50])
def test_nan_reaches_only_its_own_result(schedules, order):
    a = sample((2, order, order))
    a[0] = numpy.nan
    check(lambda np, a: (np.linalg.inv(a), np.linalg.det(a)), a, ulps=2000)


def test_tensor_forms():
    def body(np, a):
        la = np.linalg
        moved = la.tensorsolve(np.moveaxis(a, 2, 0), a[..., 0], axes=[0])
        return la.tensorinv(a), la.tensorinv(a.T, 1), la.tensorsolve(a, a[..., 1]), moved

    check(body, sample((2, 3, 6)), ulps=100)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.linalg.inv(a[0]),
        lambda np, a: np.linalg.det(a[1:]),
        lambda np, a: np.linalg.inv(a.astype("f2")),
        lambda np, a: np.linalg.solve(a, a[1:]),
        lambda np, a: np.linalg.solve(a, 1.0),
        lambda np, a: np.linalg.solve(np.stack([a, a]), np.ones((3, 3, 1))),
        lambda np, a: np.linalg.tensorinv(a, 0),
        lambda np, a: np.linalg.tensorsolve(a[1:], a[0]),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 3)))


@pytest.mark.parametrize("lower", [True, False])
def test_triangular_solve_reads_one_triangle(lower):
    a, b = sample((2, 301, 301)) + 300 * numpy.eye(301), sample((2, 301, 11), seed=1)
    kept = numpy.tri(301, dtype=bool) if lower else numpy.tri(301, dtype=bool).T
    x = to_device(b)
    solve_triangular_into(to_device(numpy.where(kept, a, numpy.nan)), x, lower=lower)
    assert_solves(a * kept, x, b)
