"""With default settings, the host is chosen on purpose: counted, and never warned about."""

import pytest

import clarray
from clarray._meta.settings import settings
from clarray._routines.linalg.placement import host_is_faster
from clarray._runtime.devices import backend_of
from tests.support import check, check_raises, sample

pytestmark = pytest.mark.filterwarnings("error", "ignore:.* has no float64")


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    monkeypatch.setattr(settings, "fallback", "warn")


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.linalg.qr(a, "raw"),
        lambda np, a: np.linalg.qr(a[:, :2], "complete"),
        lambda np, a: np.linalg.eigh(a, "U"),
        lambda np, a: np.linalg.eigvalsh(a, "U"),
        lambda np, a: np.linalg.svd(a[:2], full_matrices=False),
        lambda np, a: np.linalg.svd(a, hermitian=True),
        lambda np, a: np.linalg.svdvals(a),
        lambda np, a: np.linalg.lstsq(a[:, :2], a[0], 0.1),
        lambda np, a: np.linalg.cond(a),
    ],
)
def test_a_small_problem_goes_to_lapack(body):
    a = sample((4, 4))
    check(body, a)
    with clarray.profile() as p:
        body(clarray, clarray.asarray(a))
    assert len(p.fallbacks) == 1


def test_lapacks_errors_and_infinities_come_through():
    check_raises(lambda np, a: np.linalg.svd(a * np.nan), sample((4, 4)))
    check(lambda np, a: np.linalg.cond(a * 0, 1), sample((4, 4)))


@pytest.mark.parametrize("name", ["qr", "eigh", "eigvalsh", "svd", "svdvals"])
@pytest.mark.parametrize("is_cpu", [False, True])
def test_what_stays_on_the_device(monkeypatch, name, is_cpu):
    def stays(*shape):
        return not host_is_faster(clarray.broadcast_to(zero, shape), name)

    zero = clarray.zeros(())
    monkeypatch.setattr(backend_of(), "is_cpu", is_cpu)
    assert stays(100_000, 3, 3)
    assert stays(2048, 2048) == stays(1000, 100, 100) == (not is_cpu)
    assert not any([stays(3, 3), stays(200, 200)])
    monkeypatch.setattr(settings, "fallback", "error")
    assert stays(3, 3)
