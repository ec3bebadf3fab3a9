"""Numbers that differ between the sizes at which one program text runs.

A text holds such a number as `$5|8|13$`, until `at_size` picks one.
"""

import math
import re

SIZES = 3
_CHOICE = re.compile(r"\$([-\d|]+)\$")


class Extent(tuple):
    """An integer for each size."""

    def __repr__(self):
        return str(self[0]) if len(set(self)) == 1 else f"${'|'.join(map(str, self))}$"

    def __add__(self, other):
        return each(int.__add__, self, other)

    def __sub__(self, other):
        return each(int.__sub__, self, other)

    def __mul__(self, other):
        return each(int.__mul__, self, other)

    def fits_in(self, other):
        return all(map(int.__le__, self, other))


def fixed(number):
    return Extent([number] * SIZES)


ONE = fixed(1)


def each(function, *numbers):
    return Extent(map(function, *[x if isinstance(x, Extent) else fixed(x) for x in numbers]))


def size_of(shape):
    return math.prod(shape, start=ONE)


def at_size(text, size):
    return _CHOICE.sub(lambda match: match[1].split("|")[size], text)


def index_in(random, extent):
    """A position on an axis that is never empty, counted from either end."""
    position = each(random.randrange, extent)
    return position - extent if random.random() < 0.3 else position


def slice_in(random, extent, length):
    """The text of a slice that takes `length` of `extent` elements."""
    if length == extent:
        return "::-1" if random.random() < 0.15 else ":"
    if not min(length):
        return "1:1"
    steps = [k for k in (1, 1, 1, 1, -1, 2, -2, 3) if ((length - 1) * abs(k) + 1).fits_in(extent)]
    step = random.choice(steps)
    span = (length - 1) * abs(step) + 1
    room = extent - span
    low = random.choice([fixed(0), room, each(random.randint, 0, room)])
    if step < 0:
        return f"{low + span - 1}:{low - extent - 1}:{step}"
    return f"{low}:{low + span}" + (f":{step}" if step > 1 else "")


def part_of(random, extent):
    """The length of a slice: mostly all of the axis or nearly so, as in a stencil."""
    if min(extent) < 3:
        return extent
    half = each(int.__floordiv__, extent, 2)
    return random.choice([extent, extent, extent, extent - 1, extent - 1, extent - 2, half, ONE])
