"""Memory shared with pyopencl: each side must see the other's writes, in order."""

import contextlib

import numpy
import pyopencl
import pyopencl.array
import pyopencl.tools
import pytest

import clarray
from clarray._runtime.devices import backend_of
from clarray.opencl import from_pyopencl, queue, to_pyopencl
from tests.support import assert_same, sample, to_device


@pytest.fixture(autouse=True)
def queue_is_given_back(monkeypatch):
    monkeypatch.setattr(backend_of(), "_queue_is_lent", False)


@pytest.fixture(params=["exported", "imported", "pooled"])
def share(request):
    """Gives our array and pyopencl's on one copy of a host array."""

    def pair(host):
        if request.param == "exported":
            ours = to_device(host).copy()  # still pending
            return ours, to_pyopencl(ours)
        pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue()))
        theirs = pyopencl.array.to_device(
            queue(), host, pool if request.param == "pooled" else None
        )
        return from_pyopencl(theirs), theirs

    return pair


def test_values_are_taken_before_their_writes(share):
    a = sample(50)
    ours, theirs = share(a)
    target = clarray.zeros(50)
    target += ours
    values = [ours * 2 + 1, ours[::-1].copy(), ours[[3, 1]], clarray.roll(ours, 1), ours[7], target]
    assert ours.item(4) == a[4]
    theirs.set(-a)
    assert_same(values, [a * 2 + 1, a[::-1], a[[3, 1]], numpy.roll(a, 1), a[7], a])
    assert ours.item(4) == -a[4]


def test_values_from_before_the_export_are_kept():
    a = sample(50)
    ours = to_device(a)
    doubled = ours * 2
    assert ours.item(0) == a[0]
    to_pyopencl(ours).set(-a)
    assert_same(doubled, a * 2)
    assert ours.item(0) == -a[0]


def test_our_writes_reach_them(share):
    def write(x):
        x += 1
        x[...] = x[::-1]
        x[1:-1] = x[2:] + x[:-2]  # large enough to move to a new buffer otherwise
        x[5] = 7

    a = sample(2**18 + 9)
    ours, theirs = share(a)
    write(ours)
    write(a)
    assert (theirs.get() == a).all()
    with pytest.raises(ValueError, match="resize"):
        ours.resize(3, refcheck=False)


def test_either_side_may_go_first(share):
    a = sample(777)
    theirs, ours = share(a)[1], share(a)[0]
    others = [clarray.asarray(-a) for _ in range(20)]  # these would reuse a pooled buffer
    assert (theirs.get() == a).all() and (others[0] == -ours).all()
    count = len(backend_of().pool.shared)
    del ours
    assert len(backend_of().pool.shared) == count - 1


def test_views_and_round_trips():
    a = sample((6, 8), "c8")
    ours = to_device(a)
    theirs = to_pyopencl(ours[1:, ::-2].T)
    assert (theirs.shape, theirs.strides, theirs.offset) == ((4, 5), (-16, 64), 120)
    with clarray.profile() as counts:
        back = from_pyopencl(theirs)
    assert counts.launches == counts.bytes_to_host == 0 and clarray.shares_memory(back, ours)
    assert_same(back, a[1:, ::-2].T)
    assert from_pyopencl(to_pyopencl(ours[:0])).shape == (0, 8)
    assert from_pyopencl(pyopencl.array.empty(queue(), (0, 2), "f4")).shape == (0, 2)


def test_two_imports_of_one_buffer_overlap():
    a = sample(5000)
    theirs = pyopencl.array.to_device(queue(), a)
    from_pyopencl(theirs[1:])[...] = from_pyopencl(theirs[:-1])
    assert (theirs.get()[1:] == a[:-1]).all()


@pytest.mark.parametrize("profiled", [False, True])
def test_commands_keep_their_order(profiled):
    size = 2**20
    with clarray.profile() if profiled else contextlib.nullcontext() as counts:
        ours = clarray.zeros(size)
        theirs = to_pyopencl(ours)
        other = pyopencl.Buffer(theirs.context, pyopencl.mem_flags.READ_WRITE, ours.nbytes)
        for _ in range(10):
            ours += 1
            pyopencl.enqueue_copy(queue(), other, theirs.data, byte_count=ours.nbytes)
            ours += 100
            pyopencl.enqueue_copy(queue(), theirs.data, other, byte_count=ours.nbytes)
        assert (ours.to_numpy() == 10).all()
    assert not profiled or "fused_add" in str(counts)


def test_what_cannot_be_shared():
    context, flags = queue().context, pyopencl.mem_flags
    whole = pyopencl.Buffer(context, flags.READ_WRITE, 64)
    on_host = pyopencl.Buffer(context, flags.USE_HOST_PTR, hostbuf=numpy.zeros(8))
    other_context = pyopencl.Context(context.devices)
    for array in [
        pyopencl.array.empty(pyopencl.CommandQueue(other_context), 2, "f4"),
        pyopencl.array.empty(pyopencl.CommandQueue(context), 2, "f4"),
        pyopencl.array.Array(queue(), 2, "f4", data=whole.get_sub_region(0, 32)),
        pyopencl.array.Array(queue(), 2, "f4", data=on_host),
        pyopencl.array.Array(queue(), 2, "f4", data=whole, offset=2),
        pyopencl.array.Array(queue(), 17, "f4", data=whole),
    ]:
        with pytest.raises(ValueError):
            from_pyopencl(array)
    for array in (numpy.zeros(2), pyopencl.array.empty(queue(), 2, "i4, i4")):
        with pytest.raises(TypeError):
            from_pyopencl(array)
    with pytest.raises(TypeError):
        to_pyopencl(numpy.zeros(2))
    with pytest.raises(ValueError, match="read-only"):
        to_pyopencl(clarray.broadcast_to(clarray.ones(2), (2, 2)))
