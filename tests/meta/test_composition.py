"""Views of views and overlap, which need no device."""

import random

import numpy

from clarray._meta.layout import layout_of
from clarray._meta.views import compose, may_overlap, overlap


def random_view(rng, array):
    steps = [1, 1, -1, 2]
    view = array[tuple(slice(rng.choice([None, 1]), None, rng.choice(steps)) for _ in array.shape)]
    if rng.random() < 0.3:
        view = array.reshape(-1)[rng.randrange(4) :: rng.choice([1, 5, 7])]
    return view.transpose(rng.sample(range(view.ndim), view.ndim))


def test_compose_selects_the_same_elements():
    rng, composed = random.Random(0), 0
    base = numpy.arange(120).reshape(4, 5, 6)
    memory = numpy.arange(1000)
    sources = [memory[:120].reshape(6, 5, 4).T, memory[:6], memory[:240:2].reshape(4, 5, 6)]
    for _ in range(300):
        view, source = random_view(rng, base), rng.choice(sources)
        result = compose(layout_of(source), layout_of(base), layout_of(view), int(view.flat[0]))
        if result is not None:
            layout, offset = result
            got = offset + numpy.tensordot(layout.strides, numpy.indices(layout.shape), 1)
            assert numpy.array_equal(got, numpy.broadcast_to(source, base.shape).flat[view])
            composed += 1
    assert composed > 200


def test_overlap_is_exact():
    rng, base = random.Random(1), numpy.arange(120).reshape(4, 5, 6)
    for _ in range(300):
        a, b = random_view(rng, base), random_view(rng, base)
        got = overlap(layout_of(a), int(a.flat[0]), layout_of(b), int(b.flat[0]), -1)
        assert got == numpy.shares_memory(a, b)


def test_the_quick_check_misses_no_overlap():
    rng, base = random.Random(2), numpy.arange(120).reshape(4, 5, 6)
    for _ in range(3000):
        a, b = (random_view(rng, base) for _ in "ab")
        a, b = (x[tuple(slice(rng.randrange(n), None) for n in x.shape)] for x in (a, b))
        if numpy.shares_memory(a, b):
            assert may_overlap(layout_of(a), int(a.flat[0]), layout_of(b), int(b.flat[0]))


def test_the_quick_check_tells_boxes_and_colours_apart():
    x = numpy.arange(96).reshape(2, 6, 8)
    pairs = [
        (x[0], x[1]),
        (x[:, :2], x[:, 2:]),
        (x[0, 1:, 3], x[0, :, 4:]),
        (x[..., ::-1][..., :3], x[..., :5]),
        (x[..., ::2], x[..., 1::2]),
    ]
    for a, b in pairs + [pair[::-1] for pair in pairs]:
        assert not may_overlap(layout_of(a), int(a.flat[0]), layout_of(b), int(b.flat[0]))
