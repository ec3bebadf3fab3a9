"""Users' own kernels."""

import pickle

import numpy
import pytest

import clarray
from clarray.opencl import Kernel
from tests.support import assert_same, sample, to_device

axpy = Kernel(
    """kernel void axpy(global float *y, global const float *x, float a, unsigned int n) {
        const size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i];
    }""",
    "axpy",
)
mirror = Kernel(
    """typedef struct { int first, second; } pair;
    kernel void mirror(global float2 *z, global uchar *seen, local float2 *group, float2 shift,
                       int3 steps, pair more) {
        const size_t i = get_global_id(0), own = get_local_id(0);
        group[own] = z[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        z[i] = group[get_local_size(0) - 1 - own] + shift * (float)(steps.z + more.second);
        seen[i] = 1;
    }""",
    "mirror",
)
PAIR = numpy.array((0, 2), "i4, i4")[()]


def test_pending_values_keep_their_place_around_a_launch():
    a = sample(1000, "f4")
    y = to_device(a) * 2
    before = y + 1
    assert y[3] == a[3] * 2
    axpy(1024, 64, y, to_device(a) - 1, 4, y.size)
    assert_same((before, y, y[3]), (a * 2 + 1, a * 2 + 4 * (a - 1), a[3] * 2 + 4 * (a[3] - 1)))


def test_views_are_seen_in_c_order():
    a = sample((6, 5), "f4")
    y = to_device(a)
    pickle.loads(pickle.dumps(axpy))(15, None, y[1::2], a[:3], clarray.ones(2).sum(), 15)
    axpy(30, None, y.T, y[::-1], 1, 30)
    axpy(0, None, y[:0], y[:0], 1, 0)
    a[1::2] += 2 * a[:3]
    a += a[::-1].reshape(5, 6).T
    assert_same(y, a)


def test_local_memory_vectors_and_structs():
    a = sample(64, "c8")
    z, seen = to_device(a), clarray.zeros(64, bool)
    mirror(64, 16, z, seen, 16 * 8, 1j, (0, 0, 2), PAIR)
    assert_same(z, a.reshape(4, 16)[:, ::-1].ravel() + 4j)
    assert seen.all()


def test_bad_calls_change_nothing():
    y = clarray.ones(8, "f4")
    for error, args in [
        (TypeError, (8, None, y, y, 1)),
        (TypeError, (8, None, y, y.astype("f8"), 1, 8)),
        (TypeError, (8, None, y.to_numpy(), y, 1, 8)),
        (TypeError, (8, None, y, ["a"], 1, 8)),
        (TypeError, (8, None, y, y, y, 8)),
        (TypeError, (8, None, y, y, 1, 8.5)),
        (OverflowError, (8, None, y, y, 1, -8)),
        (ValueError, (8, None, clarray.broadcast_to(y, 8), y, 1, 8)),
        (ValueError, (8, 3, y, y, 1, 8)),
        (ValueError, (-8, None, y, y, 1, 8)),
    ]:
        with pytest.raises(error):
            axpy(*args)
    with pytest.raises(ValueError, match="overlap"):
        mirror(2, 2, y[2:], y.view("u1"), 16, 1j, (0, 0, 0), PAIR)
    with pytest.raises(ValueError, match="bytes"):
        mirror(2, 2, y, clarray.zeros(2, bool), 2**40, 1j, (0, 0, 0), PAIR)
    assert y.tolist() == [1] * 8


def test_an_error_shows_the_line():
    with pytest.raises(RuntimeError, match=r"source:2:10:.*'zed'.*\n    \*x = zed;\n {9}\^"):
        Kernel("kernel void k(global int *x) {\n    *x = zed;\n}", "k")(1, None, clarray.zeros(1))
    with pytest.raises(ValueError, match=r"it has \['k'\]"):
        Kernel("kernel void k(global int *x) { *x = 0; }", "other")(1, None)
