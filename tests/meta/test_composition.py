"""Views of views and overlap, which need no device."""

import random

import numpy

from clarray._meta.layout import layout_of
from clarray._meta.views import compose, overlap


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
