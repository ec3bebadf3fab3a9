"""float32 division and square root on a device whose own are not correctly rounded."""

from types import SimpleNamespace

import numpy
import pyopencl
import pytest

import clarray
from clarray._codegen import adaptations, templates
from clarray._runtime.devices import backend_of
from clarray._runtime.drivers import intel
from tests.runtime.stand_ins import reopened
from tests.support import check

# Each place where the device's own result serves as an estimate, and a worse one in its stead.
ROUGHER = {
    "(float)dividend / divisor *": "(float)dividend / divisor * ROUGHLY(dividend) *",
    "sqrt(square * 0x1p25f)": "sqrt(square * 0x1p25f) * ROUGHLY(square)",
}
ROUGHLY = "#define ROUGHLY(x) (1 + ((int)((x) % 7) - 3) * FLT_EPSILON)\n"


@pytest.fixture(scope="module")
def rough_device():
    """Its estimates are up to 6 ULP off, whatever the real device does."""
    path = "adaptations/exact_division.cl"
    text = templates.read(path)
    for exact, rough in ROUGHER.items():
        assert text.count(exact) == 1
        text = text.replace(exact, rough)
    rounding = pyopencl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
    abilities = backend_of().device._handle.single_fp_config & ~rounding
    with pytest.MonkeyPatch.context() as patch:
        files = SimpleNamespace(read=lambda x: ROUGHLY + text if x == path else templates.read(x))
        patch.setattr(adaptations, "templates", files)
        patch.setattr(intel, "divides_exactly", lambda handle: False)
        yield reopened(patch, single_fp_config=abilities)


def any_floats(count, seed):
    """Every exponent and both signs, then whole numbers, whose quotients and roots can be exact."""
    rng = numpy.random.default_rng(seed)
    wild = rng.integers(0, 2**32, count, dtype="u4").view("f4")
    tiny = rng.integers(0, 2 ** rng.integers(1, 26, count)).astype("u4").view("f4")
    values = numpy.concatenate([wild, tiny, rng.integers(0, 4096, count).astype("f4")])
    rng.shuffle(values)
    return values


EDGES = numpy.array([0, 1e-45, 3e-45, 2**-126, 1, 2, 3, 2**24 - 1, 3.4028235e38, numpy.inf], "f4")
EDGES = numpy.concatenate([EDGES, -EDGES, [numpy.nan]], dtype="f4")


def test_every_bit_is_numpys(rough_device, fused):
    a = numpy.concatenate([any_floats(300_000, 1), EDGES.repeat(EDGES.size)])
    b = numpy.concatenate([any_floats(300_000, 2), numpy.tile(EDGES, EDGES.size)])

    def results(np):
        x, y = np.asarray(a), np.asarray(b)
        return [numpy.asarray(z) for z in (x / y, np.sqrt(x), np.reciprocal(y))]

    with rough_device, numpy.errstate(all="ignore"):
        got, expected = results(clarray), results(numpy)
    for ours, theirs in zip(got, expected, strict=True):
        is_number = ~numpy.isnan(theirs)
        assert numpy.isnan(ours[~is_number]).all()
        assert numpy.array_equal(ours[is_number].view("u4"), theirs[is_number].view("u4"))
    compiler = rough_device._backend.compiler
    texts = [compiler._adapted(program.source).text for program in compiler._programs.values()]
    assert len([text for text in texts if ROUGHLY in text]) == 3


def test_what_builds_on_them_is_exact_too(rough_device, tier):
    def body(np, x):
        whole = (x / x).astype("i4"), (x * 3) // x, np.sqrt(x * x), abs(x * (3 + 4j))
        return *whole, (x * 4 + 0j) / np.asarray(4 + 0j, "c8"), np.mean(x[:, None] + 0 * x[:41], 1)

    with rough_device:
        check(body, numpy.arange(1, 800, dtype="f4"))
