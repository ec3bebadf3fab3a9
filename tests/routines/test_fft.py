from collections import OrderedDict

import numpy
import pytest

import clarray
from clarray._algorithms.fft import tables
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from tests.abilities import has
from tests.support import assert_same, check, check_raises, sample, to_device

ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
MANY_AXES = ["fftn", "ifftn", "rfftn", "irfftn", "fft2", "ifft2", "rfft2", "irfft2"]


def input_for(name, shape, precision="f8"):
    is_real = name.startswith(("rfft", "ihfft"))
    return sample(shape, precision if is_real else numpy.result_type(precision, 1j))


def assert_accurate(name, host, **options):
    """The relative error in norm, against a transform in extended precision, is a few roundings."""
    got = getattr(clarray.fft, name)(to_device(host), **options)
    exact = getattr(numpy.fft, name)(host.astype(numpy.result_type(host, "g")), **options)
    assert got.shape == exact.shape
    assert got.dtype.kind == exact.dtype.kind and got.real.dtype == host.real.dtype
    error = numpy.linalg.norm((got.to_numpy() - exact).ravel()) / numpy.linalg.norm(exact.ravel())
    assert error < 4 * numpy.finfo(host.dtype).eps, (name, host.shape, options)


@pytest.fixture
def specialised(monkeypatch):
    monkeypatch.setattr(backend_of(), "gpu_schedules", True)
    monkeypatch.setattr(settings, "tier", "fused")


@pytest.mark.parametrize("precision", ["f4", "f8"])
@pytest.mark.parametrize("name", ONE_AXIS)
def test_every_short_length(name, precision, schedules):
    for n in range(1, 131):
        assert_accurate(name, input_for(name, (3, n), precision), n=n)


def test_short_lengths_share_one_build(monkeypatch):
    monkeypatch.setattr(backend_of().compiler, "_programs", OrderedDict())
    signals = [to_device(sample(n, "c16")) for n in range(1, 131)]
    with clarray.profile() as profile:
        for signal in signals:
            clarray.fft.fft(signal)
    assert profile.builds == 1 and not profile.bytes_to_host


@pytest.mark.parametrize("precision", ["f4", "f8"])
@pytest.mark.parametrize("n", [1024, 1025, 2**13, 30030, 3**9, 31**3, 1009, 65537, 2 * 10007])
def test_long_lengths_on_the_generic_kernel(n, precision, schedules, monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    for name in ("fft", "rfft", "irfft"):
        assert_accurate(name, input_for(name, (n, 2), precision), n=n, axis=0)


def test_three_passes(monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    assert_accurate("ifft", sample(2**20 + 2**18, "c8"))


@pytest.mark.parametrize(
    ("name", "shape", "precision", "options"),
    [
        ("fft2", (4096, 16), "f4", {}),  # two passes across lines, and a single stage
        ("fft", (3, 4096), "f4", {}),
        ("ifft", (5, 1000), "f8", {"norm": "ortho"}),  # spare work-items
        ("rfft", (2, 378, 11), "f4", {"axis": 1}),  # odd radices across lines
        ("irfft", (2, 4000), "f8", {"n": 8192}),  # padded, and transposed between passes
        ("hfft", (70, 40), "f4", {"n": 67}),  # Bluestein
    ],
)
def test_specialised_kernels(name, shape, precision, options, specialised):
    with clarray.profile() as profile:
        assert_accurate(name, input_for(name, shape, precision), **options)
    assert "fft_specialised" in str(profile) and "fft_generic" not in str(profile)


@pytest.mark.parametrize("norm", [None, "backward", "ortho", "forward"])
@pytest.mark.parametrize("name", ONE_AXIS)
def test_norms_padding_and_cutting(name, norm):
    for n in (None, 1, 4, 9, 37, 40):
        for axis in (0, 1, -1):
            assert_accurate(name, input_for(name, (5, 12, 7)), n=n, axis=axis, norm=norm)


@pytest.mark.parametrize("name", MANY_AXES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"axes": (2, 0), "norm": "ortho"},
        {"s": (4, 41), "axes": (0, 1), "norm": "forward"},
        {"s": (-1, 3), "axes": (-1, 1)},
        {"axes": (1, 1)},
        {"s": (3, 8)},
        {"s": (None, 5), "axes": (0, 2)},
        {"s": (None, 5), "axes": (1, 1)},
        {"s": (5, None), "axes": (1, 1)},
    ],
    ids=str,
)
def test_several_axes(name, options, schedules):
    check(lambda np, a: getattr(np.fft, name)(a, **options), input_for(name, (5, 6, 7)), ulps=8)


@pytest.mark.parametrize("axis", range(4))
def test_views_and_memory_order(axis, schedules):
    base = sample((4, 6, 5, 8), "c16")
    views = [base.T, base[::-1, 1:, ::2, ::-3], base.transpose(2, 0, 3, 1), base[:1].T]
    for host in [*views, numpy.broadcast_to(base[0, :, :1], base.shape)]:
        got, expected = clarray.fft.fft(to_device(host), 6, axis), numpy.fft.fft(host, 6, axis)
        assert_same(got, expected, ulps=8)
        assert got.strides == expected.strides


@pytest.mark.parametrize("dtype", ["?", "i1", "u8", "f2", "f4"])
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "irfft2"])
def test_result_dtypes(name, dtype):
    check(lambda np, a: getattr(np.fft, name)(a), sample((4, 9), dtype), ulps=8)


def test_empty_input():
    check(lambda np, a: np.fft.fft(a), sample((0, 4)))
    check(lambda np, a: np.fft.rfft(a, 5), sample((3, 0)))


@pytest.mark.parametrize("n", [30, 74])
def test_parts_that_symmetry_makes_zero(n):
    spectrum = clarray.fft.rfft(to_device(sample(n))).to_numpy()
    assert spectrum[0].imag == spectrum[-1].imag == 0
    spectrum.imag[[0, -1]] = numpy.nan, 1e30
    assert_same(clarray.fft.irfft(spectrum), sample(n), ulps=8)


@pytest.mark.skipif(numpy.finfo("g").nmant <= 52, reason="needs extended precision")
def test_roots_are_rounded_once():
    assert clarray.fft.fft([1, 1, 1]).tolist() == [3, 0, 0]


@pytest.mark.needs("float64")
def test_out():
    def body(np, a, single):
        assert np.fft.fft(a, out=single) is single
        assert np.fft.fftn(a, out=a) is a
        return a.astype("c8"), single

    check(body, sample((6, 10), "c16"), sample((10, 6), "c8").T, ulps=8)
    signal, host = sample((4, 6)), numpy.empty((4, 6))
    assert clarray.fft.irfft2(clarray.fft.rfft2(signal), out=host) is host
    numpy.testing.assert_allclose(host, signal, atol=1e-14)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.fft.fft(a, 0),
        lambda np, a: np.fft.fft(a, 2.5),
        lambda np, a: np.fft.fft(a, axis=2),
        lambda np, a: np.fft.fft(a, 3, axis=2),
        lambda np, a: np.fft.fft(a[0, 0]),
        lambda np, a: np.fft.fft(a[:, :0]),
        lambda np, a: np.fft.fft(a, norm="unit"),
        lambda np, a: np.fft.fft(a, out=np.empty((3, 5), complex)),
        lambda np, a: np.fft.fft(a, out=np.empty((3, 4))),
        lambda np, a: np.fft.rfft(a),
        lambda np, a: np.fft.irfft(a[:, :1]),
        lambda np, a: np.fft.fftn(a, (2, 3), (0,)),
        lambda np, a: np.fft.fft2(a[0]),
        lambda np, a: np.fft.rfftn(a.real, axes=()),
        lambda np, a: np.fft.irfftn(a, axes=()),
        lambda np, a: np.fft.fftshift(a, 2),
        lambda np, a: np.fft.fftfreq(4.0),
        lambda np, a: np.fft.fftfreq(0),
        lambda np, a: np.fft.fftfreq(-2),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4), "c16"))


def test_deprecated_arguments_warn():
    with pytest.warns(DeprecationWarning, match="axes"):
        clarray.fft.fftn(sample((3, 4)), (2, 2))


@pytest.mark.parametrize("axes", [None, 0, (1,), (-1, 0), ()])
def test_shifts(axes):
    check(lambda np, a: (np.fft.fftshift(a, axes), np.fft.ifftshift(a, axes)), sample((5, 4)))


@pytest.mark.parametrize("n", [1, 2, 7, 10])
def test_frequencies(n):
    check(lambda np: (np.fft.fftfreq(n, 0.3), np.fft.rfftfreq(n, d=0.3), np.fft.fftfreq(n)))
    device = clarray.zeros(1).device
    single = clarray.fft.fftfreq(n, d=0.3, dtype=clarray.float32, device=device)
    assert_same(single, numpy.fft.fftfreq(n, 0.3).astype("f4"), ulps=0 if has("float64") else 1)


def test_real_numpy_dispatches():
    host = sample(12)
    assert_same(numpy.fft.rfft(to_device(host)), numpy.fft.rfft(host), ulps=8)


def test_tables_are_bounded(monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 4096)
    monkeypatch.setattr(tables, "_tables", OrderedDict())
    for n in (*range(20, 60), 1000):
        assert_accurate("fft", sample(n, "c16"))
        assert sum(table.nbytes for table in tables._tables.values()) <= 4096
