"""QR, eigh and the SVD, judged as LAPACK judges them: by residuals in units of order * eps."""

import numpy
import pytest
from numpy.linalg import LinAlgError

import clarray
from clarray._algorithms.spectral import reflections, strips, support
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from clarray._runtime.limits import forget_plans
from tests.support import assert_same, check, check_raises, sample, to_device

# LAPACK's own tests allow 30 to 50.
THRESHOLD = 10
KINDS = ["f8", "c16"]
# PoCL is slow to build the GPU schedules, and only those of QR have code for complex numbers alone.
kinds_and_schedules = pytest.mark.parametrize(
    ("dtype", "schedules"), [("f8", "cpu"), ("c16", "cpu"), ("f8", "gpu")], indirect=["schedules"]
)


@pytest.fixture(autouse=True)
def few_builds(monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")


@pytest.fixture(params=["cpu", "gpu"])
def schedules(request, monkeypatch):
    """Switches the factorizations' own kernels only. The GEMM and reductions have their tests."""
    create = support.spectral_kernels

    def with_schedule(*args, **kwargs):
        with monkeypatch.context() as patch:
            patch.setattr(backend_of(), "gpu_schedules", request.param == "gpu")
            return create(*args, **kwargs)

    for module in (support, reflections, strips):
        monkeypatch.setattr(module, "spectral_kernels", with_schedule)
    forget_plans()
    yield
    forget_plans()


def adjoint(a):
    return a.conj().mT


def in_double(*arrays):
    hosts = map(numpy.asarray, arrays)
    return [host.astype(numpy.promote_types(host.dtype, "f8")) for host in hosts]


def assert_small(difference, a):
    """For each matrix, in comparison with the 1-norm of `a`."""
    unit = numpy.abs(a).max(axis=(-2, -1), keepdims=True).clip(min=numpy.finfo(a.dtype).tiny)
    error, norm = (numpy.abs(x / unit).sum(-2).max(-1) for x in (difference, a))
    assert (error <= THRESHOLD * max(a.shape[-2:]) * numpy.finfo(a.dtype).eps * norm).all()


def assert_orthonormal(q):
    (wide,) = in_double(q)
    error = numpy.abs(adjoint(wide) @ wide - numpy.eye(q.shape[-1])).sum(-2)
    assert (error <= THRESHOLD * q.shape[-2] * numpy.finfo(q.dtype).eps).all()


def assert_like(got, expected):
    assert type(got) is type(expected)
    for ours, theirs in zip(got, expected, strict=True):
        assert (type(ours), ours.shape, ours.dtype) == (clarray.ndarray, theirs.shape, theirs.dtype)


def hard_matrices(m, n, dtype):
    """A stack of the kinds that break factorisations; they stay hard when made Hermitian."""
    k, info = min(m, n), numpy.finfo(dtype)
    plain = sample((m, n), dtype)
    u, v = (numpy.linalg.qr(sample((size, k), dtype, 1))[0] for size in (m, n))
    spectra = [
        numpy.logspace(0, -20, k),
        numpy.arange(k) < (k + 1) // 2,
        1 + numpy.arange(k) * 3 * info.eps,
        numpy.resize([1, -1, 1e-9], k),
    ]
    wilkinson = numpy.eye(m, n) * abs(numpy.arange(n) % 21 - 10) + numpy.eye(m, n, 1)
    return numpy.array(
        [
            plain,
            *((u * spectrum) @ adjoint(v) for spectrum in spectra),
            wilkinson + numpy.eye(m, n, -1),
            numpy.zeros((m, n)),
            numpy.ones((m, n)),
            numpy.eye(m, n),
            numpy.eye(m, n, -1),
            plain * (numpy.arange(m) % 3 == 1)[:, None],
            plain * numpy.logspace(0, numpy.log10(info.tiny), n),
            plain * (info.max / (16 * max(m, n))),
            plain * (info.tiny / info.eps),
        ],
        dtype,
    )


def hermitian(a):
    return a / 2 + adjoint(a) / 2


def verify_qr(a, mode="reduced"):
    result = clarray.linalg.qr(to_device(a), mode)
    assert_like(result, numpy.linalg.qr(a, mode))
    q, r = in_double(*result)
    assert not numpy.tril(r, -1).any()
    assert_small(q @ r - a, a)
    assert_orthonormal(result.Q)


def verify_eigh(a):
    result, expected = clarray.linalg.eigh(to_device(a)), numpy.linalg.eigh(a)
    assert_like(result, expected)
    w, v, alone = in_double(*result, clarray.linalg.eigvalsh(to_device(a)))
    assert_small(a @ v - v * w[..., None, :], a)
    assert_orthonormal(result.eigenvectors)
    for values in (w, alone):
        assert (numpy.diff(values) >= 0).all()
        assert_small((values - expected.eigenvalues)[..., None, :], a)


def verify_svd(a, **options):
    result, expected = clarray.linalg.svd(to_device(a), **options), numpy.linalg.svd(a, **options)
    assert_like(result, expected)
    u, s, vh = in_double(*result)
    k = s.shape[-1]
    assert_small((u[..., :k] * s[..., None, :]) @ vh[..., :k, :] - a, a)
    assert_orthonormal(result.U)
    assert_orthonormal(result.Vh.mT)
    for values in (s, *in_double(clarray.linalg.svd(to_device(a), compute_uv=False, **options))):
        assert (numpy.diff(values) <= 0).all() and (values >= 0).all()
        assert_small((values - expected.S)[..., None, :], a)


@pytest.mark.parametrize("dtype", KINDS)
def test_qr_of_hard_matrices(schedules, dtype):
    for shape in [(1, 1), (7, 3), (3, 7), (9, 9), (3, 90), (70, 67), (66, 71), (900, 5)]:
        verify_qr(hard_matrices(*shape, dtype))
    for shape in [(7, 3), (80, 3), (3, 7)]:
        verify_qr(hard_matrices(*shape, dtype), "complete")


@kinds_and_schedules
def test_eigh_of_hard_matrices(schedules, dtype):
    for n in [1, 2, 3, 10, 32, 33, 70]:
        verify_eigh(hermitian(hard_matrices(n, n, dtype)))


@kinds_and_schedules
def test_svd_of_hard_matrices(schedules, dtype):
    for shape in [(1, 1), (1, 4), (7, 3), (3, 7), (32, 31), (50, 4), (33, 33), (35, 41)]:
        verify_svd(hard_matrices(*shape, dtype))
    for shape in [(7, 3), (3, 7), (4, 50), (41, 35)]:
        verify_svd(hard_matrices(*shape, dtype), full_matrices=False)


@pytest.mark.parametrize("dtype", KINDS)
def test_long_columns_in_parts(schedules, monkeypatch, dtype):
    monkeypatch.setattr(reflections, "_PART_ROWS", 100)
    a = hard_matrices(523, 19, dtype)
    # Only the parts' own scales keep the squares of these rows in range.
    a[0, 257:] *= numpy.finfo(dtype).max ** 0.7
    verify_qr(a)
    monkeypatch.setattr(strips, "_OWN_ROWS", ())
    check(lambda np, a: np.linalg.qr(a), sample((331, 67), dtype), ulps=2000)


@pytest.mark.parametrize("dtype", KINDS)
@pytest.mark.parametrize("schedules", ["gpu"], indirect=True)
def test_several_steps_of_a_lone_qr_share_a_launch(schedules, dtype):
    for shape in [(70, 67), (66, 71), (900, 11)]:
        for a in hard_matrices(*shape, dtype):
            verify_qr(a)
    verify_qr(sample((2100, 13), dtype))
    a = sample((300, 61), dtype)
    a[5, 20] = numpy.nan
    with clarray.profile() as counted:
        check(lambda np, a: np.linalg.qr(a, "raw"), a, ulps=2000)
    assert "reflect_strip" in str(counted) and counted.launches < 61


def test_several_panels_and_levels(schedules):
    a = sample((150, 141))
    verify_qr(a)
    verify_eigh(hermitian(a[:141]))
    verify_svd(a)


def test_a_stack_over_many_groups(schedules):
    a = hermitian(sample((301, 1, 5, 5)))
    verify_qr(a), verify_eigh(a), verify_svd(a)


@pytest.mark.parametrize("name", ["eigh", "svd"])
def test_a_stack_takes_one_launch_and_a_check_for_nan(fused, name):
    a = clarray.asarray(sample((301, 5, 5)))
    with clarray.profile() as p:
        clarray.synchronize(*getattr(clarray.linalg, name)(a))
    assert p.launches == 2


def test_a_device_without_float64_computes_in_single_precision(monkeypatch):
    monkeypatch.setattr(backend_of(), "has_float64", False)
    for n in (6, 66):
        a = hard_matrices(n, n, "f4")
        verify_qr(a), verify_eigh(hermitian(a)), verify_svd(a)


@pytest.mark.parametrize("dtype", ["f4", "c8", "i4", "?"])
def test_other_dtypes_are_computed_in_double_precision(dtype):
    # Only a matrix of full rank has one QR, and random truths are often singular.
    a = numpy.tri(5, dtype=dtype) if dtype == "?" else sample((5, 5), dtype)
    check(lambda np, a: [np.linalg.svdvals(a), np.linalg.eigvalsh(a), *np.linalg.qr(a)], a, ulps=8)


@pytest.mark.parametrize("dtype", KINDS)
@pytest.mark.parametrize("mode", ["reduced", "complete", "r", "raw"])
def test_qr_has_numpys_signs(dtype, mode):
    for shape in [(2, 5, 3), (3, 5), (70, 66), (66, 70)]:
        check(lambda np, a: np.linalg.qr(a, mode), sample(shape, dtype), ulps=2000)
    check(lambda np, a: np.linalg.qr(a, mode), numpy.triu(sample((4, 4), dtype)), ulps=8)


@pytest.mark.parametrize("mode", ["full", "economic"])
def test_deprecated_qr_modes(mode):
    check(lambda np, a: np.linalg.qr(a, mode), sample((4, 3)), ulps=20)
    with pytest.warns(DeprecationWarning):
        clarray.linalg.qr(clarray.eye(2), mode)


@pytest.mark.parametrize("triangle", ["L", "U", "u"])
def test_eigh_reads_one_triangle_and_the_real_diagonal(triangle):
    a = sample((4, 4), "c16")
    a[(0, 3) if triangle == "L" else (3, 0)] = numpy.nan
    check(lambda np, a: np.linalg.eigvalsh(a, triangle), a, ulps=20)
    check(lambda np, a: abs(np.linalg.eigh(a, UPLO=triangle).eigenvectors), a, ulps=50)


@pytest.mark.parametrize("dtype", KINDS)
def test_hermitian_svd(dtype):
    verify_svd(hermitian(hard_matrices(5, 5, dtype)), hermitian=True)


@pytest.mark.parametrize("n", [5, 40])
@pytest.mark.needs("float64")
def test_diagonal_matrices_have_exact_values(n):
    a = numpy.diag(numpy.resize([3.0, 0.0, -1.5, 2.0**-100], n))
    check(lambda np, a: [np.linalg.eigvalsh(a), np.linalg.svdvals(a)], a)


def test_views_are_read_and_left_unchanged():
    a = hermitian(sample((2, 3, 8, 8)))
    for view in (a[:, ::-1, ::2, ::2], a.transpose(1, 0, 3, 2), numpy.asfortranarray(a[0, 0])):
        verify_qr(view), verify_eigh(view), verify_svd(view)
    for host in (a[0, 0].copy(), numpy.asfortranarray(sample((66, 66)))):
        x = to_device(host)
        results = [*clarray.linalg.qr(x), *clarray.linalg.eigh(x), *clarray.linalg.svd(x)]
        assert all(result.flags.c_contiguous for result in results)
        assert_same(x, host)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (0, 3, 3), (2, 0, 0), (0, 2, 3)])
def test_empty(shape):
    a = numpy.zeros(shape, "f4")
    for mode in ("reduced", "complete", "r", "raw"):
        check(lambda np, a, mode=mode: np.linalg.qr(a, mode), a)
    check(lambda np, a: [np.linalg.svd(a), np.linalg.svd(a, False), np.linalg.svdvals(a)], a)
    if shape[-1] == shape[-2]:
        check(lambda np, a: [np.linalg.eigh(a), np.linalg.eigvalsh(a)], a)
        check(lambda np, a: np.linalg.svd(a, hermitian=True), a)


@pytest.mark.parametrize("n", [3, 66])
def test_nan_and_infinity(n):
    a = sample((2, n, n))
    a[1, 2, 0] = numpy.nan
    for name in ("eigh", "eigvalsh", "svd", "svdvals"):
        with pytest.raises(LinAlgError, match="did not converge"):
            getattr(clarray.linalg, name)(a)
    check(lambda np, a: np.linalg.qr(a), a, ulps=2000)
    a[1, 2, 0] = numpy.inf
    for part in clarray.linalg.svd(a):
        assert clarray.isfinite(part[0]).all() and clarray.isnan(part[1]).all()


def test_orders_one_and_two_give_nan_without_an_error():
    check(lambda np, a: np.linalg.eigh(a), numpy.array([[[numpy.nan]], [[-numpy.inf]]]))
    check(lambda np, a: np.linalg.eigh(a), numpy.array([[1, 0], [numpy.nan, 1]]))


@pytest.mark.parametrize("name", ["qr", "eigh", "eigvalsh", "svd", "svdvals"])
def test_bad_matrices(name):
    for a in (sample(3), sample((2, 2), "f2"), *[sample((2, 3))] * name.startswith("eig")):
        check_raises(lambda np, a: getattr(np.linalg, name)(a), a)


def test_bad_options():
    check_raises(lambda np, a: np.linalg.qr(a, "thin"), sample((2, 2)))
    check_raises(lambda np, a: np.linalg.eigh(a, "X"), sample((2, 2)))
    check_raises(lambda np, a: np.linalg.svd(a, hermitian=True), sample((2, 3)))
