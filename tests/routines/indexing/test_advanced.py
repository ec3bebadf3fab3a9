import numpy
import pytest

import clarray
from tests.support import assert_same, check, check_raises, sample, to_device


def random_key(rng, shape):
    """A valid key with at least one array, whose arrays broadcast to (2, 3) or (3,)."""
    key, axis = [], 0
    while axis < len(shape):
        extent, kind = shape[axis], rng.integers(9)
        if kind < 2:
            key.append(rng.integers(-extent, extent, [(3,), (2, 1), (2, 3), ()][rng.integers(4)]))
        elif kind == 2:
            masked = shape[axis : axis + rng.integers(1, 3)]
            key.append((rng.permutation(numpy.prod(masked)) < 3).reshape(masked))
            axis += len(masked) - 1
        elif kind == 3:
            key.append(int(rng.integers(-extent, extent)))
        elif kind == 4 and not any(item is Ellipsis for item in key):
            key.append(...)
            axis += rng.integers(len(shape) - axis + 1) - 1
        elif kind == 5:
            key.append([None, True][rng.integers(2)])
            axis -= 1
        else:
            key.append(slice(rng.integers(2), None, [1, 1, 2, -1][rng.integers(4)]))
        axis += 1
    has_array = any(isinstance(item, numpy.ndarray) for item in key)
    return tuple(key) if has_array else random_key(rng, shape)


def strides_that_matter(a):
    return [stride for stride, extent in zip(a.strides, a.shape, strict=True) if extent > 1]


def test_random_keys(schedules, monkeypatch):
    monkeypatch.setattr("clarray._meta.settings.settings.tier", "generic")
    rng = numpy.random.default_rng(0)
    for turn in range(250):
        host = sample((4, 3, 5, 3), seed=turn).transpose(rng.permutation(4))
        a, key = to_device(host), random_key(rng, host.shape)
        ours = tuple(map(to_device, key)) if turn % 2 else key
        expected = host[key]
        assert_same(a[ours], expected)
        assert strides_that_matter(a[ours]) == strides_that_matter(expected), key

        shape = [extent if rng.integers(3) else 1 for extent in expected.shape]
        values = sample(shape[rng.integers(len(shape) + 1) :], seed=turn + 1)
        host[key], a[ours] = values, values
        assert_same(a, host)


@pytest.mark.parametrize(
    "key",
    [
        True,
        False,
        numpy.True_,
        (..., False),
        (True, 1, True),
        [],
        [[]],
        ([], slice(None)),
        (slice(None), []),
        ([9], []),
        (1, (0, 2)),
        range(2),
        [True, False],
        numpy.array(1),
        (numpy.array(1), 2),
        (numpy.array(1), 2, ...),
        numpy.array([1], "u1"),
        numpy.array([0], "u8"),
        numpy.zeros(0, bool),
        ([False, False], [7]),
    ],
    ids=repr,
)
def test_unusual_keys(key):
    def body(np, a):
        before = a[key]
        a[key] = 7
        return before, a

    check(body, sample((2, 3)))


def test_keys_that_hold_device_values():
    def body(np, a):
        best = a.argmax(0)
        return a[[best[0], best[1]]], a[best[0], [0, 1]], a[a.sum() > 0], a[a.sum() < 0]

    check(body, sample((2, 3)))


def test_a_result_is_a_snapshot():
    def body(np, a, i):
        picked, row = a[i], a[np.asarray(1)]
        a[1], i[0] = 0, 0
        row[0] = 5
        return picked, row, a

    check(body, sample((3, 2)), numpy.array([1, 2]))


@pytest.mark.parametrize(("count", "size"), [(129, 7), (70_001, 5), (70_001, 50_000), (300, 2**20)])
def test_the_last_value_wins(schedules, count, size):
    def body(np, i):
        x = np.zeros(size)
        x[i] = np.asarray(sample(count))
        return x

    check(body, numpy.random.default_rng(0).integers(-size, size, count))


def test_whole_rows_and_columns_with_repeats(schedules):
    def body(np, a, i, rows):
        b = a.T.copy()
        a[i] = rows
        b[:, i] = rows.T
        return a, b

    check(body, sample((100, 1100)), sample(200, "i8"), sample((200, 1100), seed=1))


def test_masks_over_many_groups(schedules):
    def body(np, a, mask):
        picked = a[mask]
        a.T[mask.T] = picked
        return picked, a, a[mask[:, 0]], a[:, mask[0]]

    check(body, sample((301, 211)), sample((301, 211), "?"))


def test_a_mask_that_is_used_again(schedules):
    def body(np, a, mask):
        a[mask] = 2 * a[mask]
        a[1:][mask[1:]] = a.copy().ravel()[::-1][: int(mask[1:].sum())]
        first = a[mask]
        mask[0, 0] = not mask[0, 0]
        second = a[mask]
        mask[5:9] = False
        a[mask] = -a[mask]
        return first, second, a, a[:150][mask[:150]], a[:150][mask[150:300]]

    check(body, sample((301, 211)), sample((301, 211), "?"))


def test_a_masks_count_follows_every_kind_of_write():
    def body(np, a, mask):
        seen = [a[mask]]
        for write in (
            lambda: mask.__ixor__(True),
            lambda: mask.view("u1").__setitem__(7, 1),
            lambda: mask.__setitem__([0, 2], False),
            lambda: np.less(a[:9], 0, out=mask[:9]),
            lambda: mask[::2].sort(),
            lambda: mask.__setitem__(mask, a[mask] > 0),
            lambda: mask.fill(True),
        ):
            write()
            seen.append(a[mask])
        return seen

    check(body, sample(301), sample(301, "?"))


def test_a_mask_is_counted_once():
    a, mask = to_device(sample((301, 211))), to_device(sample((301, 211), "?"))
    picked = a[mask][:]
    with clarray.profile() as counters:
        a[mask] = a[mask][:]
    assert (counters.launches, counters.bytes_to_host) == (2, 0)
    with pytest.raises(ValueError, match="shape mismatch"):
        a[mask] = picked[1:]
    assert_same(a, sample((301, 211)))


@pytest.mark.parametrize("dtype", ["?", "f2", "c16"])
def test_values_are_cast(schedules, dtype):
    def body(np, a):
        a[[3, 0]] = np.asarray([2.5, 0])
        a[[1]] = 3
        return a

    check(body, sample(5, dtype))


def test_source_index_and_target_may_overlap(schedules):
    def body(np, p):
        q, r, mask = p.copy(), p.copy(), p % 2 == 0
        q[p] = q
        r[r.copy()] = r[::-1]
        mask[mask] = False
        s, most = p.copy(), p > 9
        # NumPy alone would read what it has just written.
        s[most] = (s if np is clarray else s.copy())[::-1][10:]
        expected = p.copy()
        expected[p.copy()] = np.arange(1009)
        p[p if np is clarray else p.copy()] = np.arange(1009)  # and so would NumPy 2.2
        return q, r, s, mask, (p == expected).all()

    check(body, (numpy.arange(1009) * 5 + 2) % 1009)


def test_a_write_through_overlapping_windows_is_not_lost():
    def body(np, a):
        windows = np.lib.stride_tricks.sliding_window_view(a, 3, writeable=True)
        windows[np.eye(3, dtype=bool)] = 0
        return a

    check(body, sample(5))


def test_writes_that_need_no_wait():
    a = clarray.asarray(sample((5, 4)))
    with clarray.profile() as p:
        a[a > 0] = 0
        a[a[:, 0] < -1] = a[0]
        a[:, a[0] < 0] = a.sum()
        a[[0, 1], [2, -1]] = [1, 2]
        clarray.synchronize(a)
    assert p.bytes_to_host == 0


def test_a_masked_write_changes_only_that_scalar():
    a = clarray.asarray([1.0, 2.0])
    s, t = a[0], a[1]
    s[s > 0] = 5
    t[t < 0] = 5
    assert (float(s), float(t), a.tolist()) == (5, 2, [1, 2])


@pytest.mark.parametrize("make", [list, clarray.asarray])
def test_a_bad_index_is_named_and_nothing_is_written(make):
    a = clarray.zeros((2, 3))
    with pytest.raises(IndexError, match="index -4 is out of bounds for axis 1 with size 3"):
        a[make([0, 1]), make([0, -4])] = 1
    assert not a.any()


@pytest.mark.parametrize(
    "key",
    [
        [2],
        [0.5],
        ["a"],
        "a",
        1.0,
        2**70,
        [2**70],
        [0, slice(None)],
        [[0], [0, 1]],
        numpy.zeros(0),
        [True],
        numpy.ones((2, 3, 1), bool),
        ([0], [0], [0]),
        ([0, 1], [0, 1, 2]),
        (..., [0], ...),
        ([], 3),
        ([], numpy.array(3)),
        (slice(0), [3]),
    ],
    ids=repr,
)
def test_bad_keys(key):
    check_raises(lambda np, a: a[key], sample((2, 3)))
    check_raises(lambda np, a: a.__setitem__(key, 0), sample((2, 3)))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ([0], [1, 2]),
        ([0], 300),
        ([True, False], [1, 2]),
        ([True, False], [[1, 2, 3]] * 2),
        (numpy.ones((2, 3), bool), [1, 2]),
        (numpy.ones((2, 3), bool), [[1]]),
    ],
)
def test_bad_values(key, value):
    check_raises(lambda np, a: a.__setitem__(key, value), sample((2, 3), "i1"))


@pytest.mark.parametrize("key", [numpy.s_[1.0:], 1.0, numpy.s_[1, :2.0]])
def test_a_float_is_no_index_where_an_equal_integer_has_been_one(key):
    check(lambda np, a: (a[1:], a[1], a[1, :2], a[True], a[1, None, 2]), sample((3, 4)))
    check_raises(lambda np, a: a[key], sample((3, 4)))


def test_indices_are_checked_with_at_most_one_wait_until_they_change():
    a, made_on_device = clarray.arange(50), clarray.arange(5)[::-1] * 3 - 2
    made_on_host = clarray.arange(5)
    numpy.asarray(made_on_host)[0] = -1
    assert a[made_on_device].tolist() == [10, 7, 4, 1, 48]
    with clarray.profile() as counters:
        first, second = a[made_on_device], a[made_on_host]
        clarray.synchronize()
    assert counters.launches and not counters.bytes_to_host
    assert (first.tolist(), second.tolist()) == ([10, 7, 4, 1, 48], [49, 1, 2, 3, 4])
    with pytest.raises(IndexError):
        a[:5][made_on_device]
    for indices in (made_on_device, made_on_host):
        indices[1] = 50
        with pytest.raises(IndexError):
            a[indices]
