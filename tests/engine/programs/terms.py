"""An expression's text and type, and the guards that keep its value the same on both libraries.

Programs are compared bit for bit, so an operation that may round in its own way (a float sum, a
complex product) is given small whole numbers, on which it is exact. A float is brought into range
before it becomes an integer, since NumPy leaves the rest undefined.
"""

import functools
import warnings
from typing import NamedTuple

import numpy

# No part of a small value is larger than this.
SMALL_LIMIT = 7


class Term(NamedTuple):
    text: str
    shape: tuple
    dtype: numpy.dtype
    is_small: bool = False  # holds only whole numbers up to SMALL_LIMIT
    writeable: bool = True

    def __str__(self):
        return self.text

    @property
    def kind(self):
        return self.dtype.kind

    def viewed(self, form, shape):
        """The same elements in another arrangement."""
        return self._replace(text=form.format(self), shape=tuple(shape))

    def copied(self, form="{}.copy('K')", shape=None):
        """Some of the same values in new memory."""
        return Term(form.format(self), self.shape if shape is None else tuple(shape), self.dtype)


class Weak(NamedTuple):
    """A Python number, which takes its dtype from the other operand."""

    text: str
    dtype: type
    shape: tuple = ()

    def __str__(self):
        return self.text


class Unsuitable(Exception):
    """The operands that were drawn do not suit the operation that was drawn."""


def require(condition):
    if not condition:
        raise Unsuitable


@functools.cache
def _result_dtype(form, dtypes):
    operands = [x(1) if isinstance(x, type) else numpy.ones(1, x) for x in dtypes]
    names = {f"a{k}": operand for k, operand in enumerate(operands)}
    with warnings.catch_warnings(action="ignore"):
        try:
            return eval(form.format(*names), {"np": numpy, "numpy": numpy}, names).dtype
        except TypeError:
            return None


def applied(form, shape, *operands):
    """The term for a form such as `({} + {})`. NumPy tells its dtype, or refuses the operands."""
    # A dtype equals the Python type that it stands for, so only names keep them apart in a key.
    dtypes = tuple([x.dtype if isinstance(x, Weak) else x.dtype.name for x in operands])
    dtype = _result_dtype(form, dtypes)
    require(dtype is not None)
    return Term(form.format(*operands), tuple(shape), dtype)


def clamped(term, low, high):
    """A real float term between the bounds, with no NaN."""
    return term.copied(f"np.fmin(np.fmax({{}}, {low}), {high})")


def real_part(term):
    return applied("{}.real", term.shape, term) if term.kind == "c" else term


def small(term):
    """A term of the same dtype that holds small whole numbers."""
    if term.is_small or term.kind == "b":
        return term
    if term.kind == "c":
        parts = (small(applied(form, term.shape, term)) for form in ("{}.real", "{}.imag"))
        text = "({} + {} * 1j)".format(*parts)
    elif term.kind == "f":
        text = f"np.rint({clamped(term, -SMALL_LIMIT, SMALL_LIMIT)})"
    else:
        text = f"({term} & {SMALL_LIMIT})"
    return Term(text, term.shape, term.dtype, is_small=True)


def summable(term, count):
    """A term of which any `count` elements have the same sum in every order."""
    if term.kind not in "fc":
        return term
    if term.dtype == "f2" and max(count) * SMALL_LIMIT > 2048:
        term = cast(term, numpy.dtype("f4"))
    return small(term)


def castable(term, dtype):
    """A term whose cast to `dtype` is defined."""
    if term.kind not in "fc" or dtype.kind not in "iu":
        return term
    term = real_part(term)
    return clamped(term, *_range_for(term.dtype, dtype))


@functools.cache
def _range_for(source, target):
    """The least and the greatest float of `source` whose whole part `target` holds."""
    limits, largest = numpy.iinfo(target), float(numpy.finfo(source).max)
    end = source.type(min(limits.max + 1, largest))
    high = float(numpy.nextafter(end, source.type(0)))
    return max(float(limits.min), -largest) or -0.5, high


def cast(term, dtype):
    if term.dtype == dtype:
        return term
    return Term(f"{castable(term, dtype)}.astype('{dtype}')", term.shape, dtype)


def without_signed_zero(term):
    """Which of 0.0 and -0.0 is the larger depends on the processor, in NumPy too."""
    return term.copied("({} + 0)") if term.kind in "fc" else term
