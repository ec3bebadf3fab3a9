"""`a[mask]` waits for no count until something needs it."""

import pickle

import numpy
import pytest

import clarray
from clarray._engine.state import state
from clarray._engine.thresholds import thresholds
from tests.support import assert_same, check, sample

pytestmark = pytest.mark.needs("float64")


def invert_positives(np, a, b):
    a[a > 0] = 1 / a[a > 0]


def iterate(np, a, b):
    m = b > 0
    a[m] = a[m] ** 2 + b[m]


def add_in_place(np, a, b):
    m = b > 0
    a[m] += b[m]


def move_rows(np, a, b):
    m = b[:, 0] > 0
    a[m] -= np.abs(b[m]) * b[0]


def update_a_view(np, a, b):
    part, m = a[1:, ::2], b[1:, ::2] > 0
    part[m] = -part[m]


@pytest.mark.parametrize(
    "update", [invert_positives, iterate, add_in_place, move_rows, update_a_view]
)
def test_an_update_through_one_mask_is_one_kernel_without_a_wait(update, fused):
    hosts = sample((9, 7), "f8"), sample((9, 7), "f8")[::-1].copy()
    a, b = map(clarray.array, hosts)
    clarray.synchronize()
    with clarray.profile() as counters:
        update(clarray, a, b)
        clarray.synchronize(a)
    # The new values of a part are stored before the write, since they read the old ones.
    launches = 2 if update is update_a_view else 1
    assert (counters.launches, counters.bytes_to_host) == (launches, 0)
    update(numpy, *hosts)
    numpy.testing.assert_array_equal(a.to_numpy(), hosts[0])


@pytest.mark.parametrize(("is_cpu", "launches"), [(True, 0), (False, 1)])
def test_a_gpu_runs_a_middling_update_at_once(is_cpu, launches, fused, monkeypatch):
    hosts = sample(2**16, "f8"), sample(2**16, "f8", 1)
    a, b = map(clarray.array, hosts)
    clarray.synchronize()
    monkeypatch.setattr(a._storage.backend, "is_cpu", is_cpu)
    with clarray.profile() as counters:
        iterate(clarray, a, b)
        assert counters.launches == launches
    iterate(numpy, *hosts)
    assert_same(a, hosts[0])


def test_only_the_work_on_a_selection_counts_against_it():
    def body(np, z, c):
        for _ in range(6):
            inside = abs(z) < 2
            z[inside] = z[inside] ** 2 + c[inside]
        return z

    hosts = sample((9, 7), "f8"), sample((9, 7), "f8", 1)
    z, c = map(clarray.array, hosts)
    with clarray.profile() as counters:
        clarray.synchronize(body(clarray, z, c))
    assert counters.launches and not counters.bytes_to_host
    assert_same(z, body(numpy, *hosts))
    heavy = c[c > 0]
    assert heavy._storage.selection is not None
    for _ in range(thresholds.selection_weight + 1):
        heavy = heavy + 1
    assert heavy._storage.selection is None


@pytest.mark.parametrize("name", ["sum", "mean", "std", "var", "max", "min", "any", "all", "prod"])
@pytest.mark.parametrize("dtype", ["f8", "i4"])
def test_a_reduction_of_a_selection_compacts_nothing(name, dtype):
    values, groups = (numpy.arange(40) % 7 + 1).astype(dtype), numpy.arange(40) % 3
    picked = clarray.array(values)[clarray.array(groups) == 1]
    with clarray.profile() as counters:
        result = getattr(picked, name)()
    assert counters.launches and picked._storage.selection is not None
    expected = getattr(values[groups == 1], name)()
    assert result.dtype == expected.dtype and result.item() == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("name", ["sum", "mean", "std", "any", "prod"])
@pytest.mark.parametrize("row", [(3,), (2, 2)])
def test_a_reduction_down_selected_rows_compacts_nothing(name, row):
    points, labels = sample((40, *row), "f8"), numpy.arange(40) % 3
    points[0] = numpy.nan
    picked = clarray.array(points)[clarray.array(labels) == 1]
    with clarray.profile() as counters:
        result = getattr(clarray, name)(picked, axis=0)
        clarray.synchronize(result)
    assert counters.launches and picked._storage.selection is not None
    assert_same(result, getattr(points[labels == 1], name)(axis=0), ulps=16)


@pytest.mark.parametrize("axis", [0, 1, -1, None])
@pytest.mark.parametrize("name", ["sum", "max"])
def test_other_reductions_of_selected_rows(name, axis):
    check(lambda np, a: getattr(a[a[:, 0] > 0], name)(axis), sample((40, 3), "i4"))


def test_a_loop_that_reduces_each_selection_twice_soon_compacts_at_once(monkeypatch):
    monkeypatch.setattr(state, "hasty_selections", 0)
    monkeypatch.setattr(thresholds, "hasty_selections", 2)
    values, waited = clarray.arange(40_000), []
    for group in range(5):
        members = values[values % 5 == group]
        assert members.sum() == sum(range(group, 40_000, 5))
        waited.append(members._storage.selection is not None)
        assert members.max() == 39_995 + group
    assert waited == [True, False, False, True, False]


def test_an_empty_selection_has_no_maximum():
    a = clarray.arange(5.0)
    with pytest.raises(ValueError, match="zero-size array"):
        a[a > 9].max()


def test_the_mean_of_an_empty_selection_warns(host_scalars):
    a = clarray.arange(5.0)
    with pytest.warns(RuntimeWarning, match="Mean of empty slice"):
        assert numpy.isnan(a[a > 9].mean())
    with pytest.warns(RuntimeWarning, match="Mean of empty slice"):
        assert numpy.isnan(clarray.ones((5, 2))[a > 9].mean(axis=0).tolist()).all()


def test_what_is_not_selected_raises_nothing():
    a = clarray.array([-1, 2, 0, 3])
    assert (2 ** a[a > 0]).tolist() == [4, 8]
    with numpy.errstate(all="raise"):
        assert (6 / a[a > 0]).tolist() == [3, 2]


@pytest.mark.parametrize(
    "ask",
    [
        len,
        lambda x: (x.size, x.nbytes),
        lambda x: x.shape,
        lambda x: x.ndim,
        lambda x: x.strides,
        lambda x: x.flags.c_contiguous,
        lambda x: x[1:].tolist(),
        lambda x: repr(x),
        lambda x: numpy.asarray(x).tolist(),
        lambda x: pickle.loads(pickle.dumps(x)).tolist(),
        lambda x: [float(item) for item in x],
        lambda x: (x + numpy.arange(3)).tolist(),
        lambda x: (x.fill(2), x.tolist()),
        lambda x: numpy.concatenate([x, x]).tolist(),
    ],
)
def test_any_other_use_sees_the_compacted_array(ask):
    host = numpy.array([[1.0, -2, 3], [-4, 5, -6]])
    a = clarray.array(host)
    assert ask(a[a > 0] * 2) == ask(host[host > 0] * 2)


def test_later_writes_do_not_reach_a_selection():
    def body(np, a):
        m = a > 0
        first, second = a[m], a[m] + 1
        a[2:] = 7
        m[::2] = False
        third = a[m]
        first += 1
        a[m] = -a[m]
        return first, second, third, a

    check(body, sample(11, "f8"))


def test_different_masks_are_not_mixed_up():
    def body(np, a, b):
        b[b < 2] = a[a > 3]
        return b, a[a > 3] - a[a < 2]

    check(body, numpy.arange(6.0), numpy.arange(6.0))


def test_only_a_few_selections_wait():
    a = clarray.arange(20.0)
    groups = [a[a > k] for k in range(12)]
    assert sum(x._storage.selection is not None for x in groups) == thresholds.selections
    assert [len(x) for x in groups] == list(range(19, 7, -1))


@pytest.mark.parametrize("name", ["sum", "mean", "std", "max", "min"])
def test_a_nan_that_is_left_out_spoils_no_reduction(name):
    def body(np, a):
        return getattr(a[np.isfinite(a)], name)()

    check(body, numpy.array([1, numpy.nan, 2, numpy.inf, 6], "f4"), ulps=4)
