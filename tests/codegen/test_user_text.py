"""Nothing that a user passes as data or as a name reaches kernel source."""

import contextlib

import numpy
import pytest

import clarray as np
from clarray._codegen.templates import definitions
from clarray._runtime.devices import backend_of

WORD = "smuggled"
NUMBER = 7919  # also a size, an offset and a count


class Loud:
    """Equal to the plain value, and prints as something else."""

    def __str__(self, *specification):
        return WORD

    __repr__ = __format__ = __str__


class LoudInt(Loud, int):
    pass


class LoudFloat(Loud, float):
    pass


class LoudText(Loud, str):
    pass


def named_function(x):
    return x


named_function.__name__ = named_function.__qualname__ = WORD

CALLS = {
    "scalars": lambda x, n, text: np.where(x > n, x * LoudFloat(NUMBER + 0.5), x**n).sum(),
    "sizes": lambda x, n, text: np.arange(n, 3 * n, dtype="f4")[n:].reshape(n, 1).sum(),
    "dtype": lambda x, n, text: x.astype(numpy.dtype("f4", metadata={WORD: NUMBER})).sum(),
    "order": lambda x, n, text: x.copy(order=text("C")).sum(),
    "pad": lambda x, n, text: np.pad(x, n, text("constant"), constant_values=n),
    "take": lambda x, n, text: np.take(x, [n], mode=text("wrap")),
    "search": lambda x, n, text: np.searchsorted(x, n, side=text("right")),
    "sort": lambda x, n, text: np.sort(x, kind=text("stable")),
    "convolve": lambda x, n, text: np.convolve(x, x[:3], text("same")),
    "histogram": lambda x, n, text: np.histogram(x, n, (0, n))[0],
    "fft": lambda x, n, text: np.fft.fft(x[:8], norm=text("ortho")),
    "random": lambda x, n, text: np.random.default_rng(n, parallel=True).random(n, "f4"),
    "function": lambda x, n, text: np.piecewise(x, [x > n], [named_function, n]),
}


def test_sources_hold_no_value_size_or_name(fused):
    x = np.asarray(numpy.ones(NUMBER, "f4"))
    for call in CALLS.values():
        np.synchronize(call(x, LoudInt(NUMBER), LoudText))
        with contextlib.suppress(ValueError, TypeError, NotImplementedError):
            np.synchronize(call(x, NUMBER, lambda option: f"{option}\n#error {WORD}"))
    sources = [program.source for program in backend_of().compiler._programs.values()]
    assert len(sources) > 10
    assert [x.name for x in sources if WORD in x.text + x.name or str(NUMBER) in x.text] == []


def test_a_constant_is_spelled_by_its_value():
    assert definitions(A=LoudInt(3), B=True) == "#define A 3\n#define B 1\n"
    assert definitions(A=LoudFloat(0.5)) == "#define A 0.5\n"
    with pytest.raises(ValueError, match="invalid literal"):
        definitions(A=LoudText("left"))
