"""Arrays around 2**31 and 2**32 elements. These tests run only with `--huge`.

No kernel takes part in a check. Results are read back in windows, which are plain copies, and
compared with formulas of the index.
"""

import math
import zlib

import numpy
import pytest

import clarray as np
from clarray import image
from clarray._array.make import allocate
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of

pytestmark = pytest.mark.huge

SHAPES = {
    "small": (259, 517),  # tells a wrong formula from a wrong index
    "below_2_30": (32767, 32765),  # the end of a GPU's 32-bit elementwise kernels
    "past_2_31": (32771, 65539),
    "below_2_32": (65535, 65535),  # the end of the 32-bit sorts
    "past_2_32": (65539, 65541),
}
# A prime, so that an index that has wrapped around finds another value.
PERIOD = 251
WINDOW = 600


@pytest.fixture(params=SHAPES)
def shape(request):
    return SHAPES[request.param]


@pytest.fixture
def n(shape):
    return math.prod(shape)


class Ramp:
    """The bytes `(phase + i) % PERIOD`, which are `x` on the device."""

    def __init__(self, n, phase):
        self.n, self.phase = n, phase
        need_room(n, 1)
        self.x = stored((np.arange(phase, phase + n) % PERIOD).astype("u1"))

    def __call__(self, i):
        return (self.phase + i) % PERIOD

    def first(self, value):
        return (value - self.phase) % PERIOD

    def counts(self):
        return (self.n - self.first(numpy.arange(PERIOD)) + PERIOD - 1) // PERIOD

    def total_before(self, i):
        def from_zero(count):
            laps, rest = divmod(count, PERIOD)
            return (laps * PERIOD * (PERIOD - 1) + rest * (rest - 1)) // 2

        return from_zero(self.phase + i) - from_zero(self.phase)


@pytest.fixture
def ramp(n, request):
    # A phase of its own keeps a test from passing on what another has left in the memory.
    made = Ramp(n, zlib.crc32(request.node.name.encode()) % PERIOD)
    yield made
    del made.x


def need_room(n, *itemsizes):
    try:
        _ = [allocate(backend_of(), numpy.dtype("u1"), (n * size,)) for size in itemsizes]
    except MemoryError as error:
        pytest.skip(str(error))


def stored(array):
    np.synchronize(array)
    return array


def windows(n):
    """Runs of indices at both ends, across each power of two and at places between."""
    middles = [*range(0, n, n // 23 + 1), *(2**k for k in range(28, n.bit_length())), n]
    return [numpy.arange(max(0, i - WINDOW), min(n, i + WINDOW)) for i in middles]


def assert_holds(array, size, formula):
    assert array.flags.c_contiguous and array.size == size
    flat = stored(array).reshape(-1)
    for i in windows(size):
        expected = numpy.broadcast_to(formula(i), i.shape).astype(array.dtype)
        got = np.asnumpy(flat[i[0] : i[-1] + 1])
        numpy.testing.assert_array_equal(got, expected, f"from element {i[0]}")


def test_arange_and_fill(n, ramp):
    assert_holds(ramp.x, n, ramp)
    del ramp.x
    ramp.x = np.full(n, 252, "u1")
    assert_holds(ramp.x, n, lambda i: 252)


def test_wide_elements(n):
    need_room(n, 8)
    x = np.arange(5, 5 + n)
    assert_holds(x, n, lambda i: i + 5)
    assert int(x.argmax()) == n - 1
    assert int(x.view("u8").sum()) == (n * (n + 9) // 2) % 2**64


def test_contiguous_elementwise(n, ramp):
    need_room(n, 1)
    assert_holds(ramp.x * 3 + 1, n, lambda i: ramp(i) * 3 + 1)
    assert_holds(ramp.x.copy(), n, ramp)
    assert_holds(ramp.x[1:] ^ ramp.x[:-1], n - 1, lambda i: ramp(i + 1) ^ ramp(i))


def test_a_work_item_for_each_element(n, ramp):
    need_room(n, 1)
    assert_holds(abs(ramp.x * numpy.complex64(1j)) > 99.5, n, lambda i: ramp(i) > 99)


def test_strides_and_broadcasts(shape, n, ramp):
    need_room(n, 1)
    m, columns = ramp.x.reshape(shape), shape[1]
    assert_holds(ramp.x[::-1] + 2, n, lambda i: ramp(n - 1 - i) + 2)
    last_row, last_column = m[-1], m[:, -1:]
    assert_holds(
        m + last_row - last_column,
        n,
        lambda i: ramp(i) + ramp(n - columns + i % columns) - ramp(i - i % columns + columns - 1),
    )


def test_writes_to_a_part(shape, n, ramp):
    need_room(n, 1)
    rows, columns = shape
    m = ramp.x.reshape(shape)
    m[1:-1, 1:-1] = m[2:, 1:-1]

    def expected(i):
        row, column = divmod(i, columns)
        inside = (row > 0) & (row < rows - 1) & (column > 0) & (column < columns - 1)
        return ramp(i + columns * inside)

    assert_holds(m, n, expected)
    ramp.x[1::2] = 255
    assert_holds(m, n, lambda i: numpy.where(i % 2, 255, expected(i)))


@pytest.mark.parametrize("which", ["generic", "fused"])
def test_small_views_far_into_the_memory(n, ramp, which, monkeypatch):
    monkeypatch.setattr(settings, "tier", which)
    for key in [slice(-99, None), slice(None, None, n // 9), slice(None, None, -(n // 9))]:
        view, expected = ramp.x[key], ramp(numpy.array(range(n)[key]))
        assert (view + 1).tolist() == (expected + 1).tolist()
        assert int(view.sum()) == expected.sum()
    assert ramp.x[n - 2].item() == ramp(n - 2)
    ramp.x[n - 2] = 254
    assert ramp.x[-3:].tolist() == [ramp(n - 3), 254, ramp(n - 1)]


def test_transpose(shape, n, ramp):
    need_room(n, 1)
    rows, columns = shape
    turned = ramp.x.reshape(shape).T.copy()
    assert_holds(turned, n, lambda i: ramp(i % rows * columns + i // rows))


def test_permutation_of_three_axes(n, ramp):
    need_room(n, 1)
    size = n - n % 105
    turned = ramp.x[:size].reshape(-1, 35, 3).transpose(0, 2, 1).copy()
    assert_holds(turned, size, lambda i: ramp(i - i % 105 + i % 35 * 3 + i % 105 // 35))


def test_reductions_of_everything(n, ramp):
    x = ramp.x
    assert int(x.sum()) == ramp.total_before(n)
    assert int(np.count_nonzero(x)) == n - ramp.counts()[0]
    assert float(x.mean()) == ramp.total_before(n) / n
    deviations = numpy.arange(PERIOD) - ramp.total_before(n) / n
    assert float(x.var()) == pytest.approx(ramp.counts() @ deviations**2 / n, rel=1e-10)
    assert int(x.argmax()) == ramp.first(PERIOD - 1)
    x[-7] = x[-3] = 255
    assert (int(x.max()), int(x.argmax()), int(x[::-1].argmax())) == (255, n - 7, 2)


def test_reductions_along_axes(shape, n, ramp):
    rows, columns = shape
    m, starts = ramp.x.reshape(shape), numpy.arange(rows + 1) * columns
    assert m.sum(1).tolist() == numpy.diff(ramp.total_before(starts)).tolist()
    down = ramp(starts[:-1] + numpy.arange(PERIOD)[:, None]).sum(1)
    assert m.sum(0).tolist() == numpy.resize(down, columns).tolist()
    m[-2] = 255
    assert m.argmax(0).tolist() == [rows - 2] * columns


def test_reductions_with_many_results(n, ramp):
    need_room(n, 1)
    pairs = np.lib.stride_tricks.sliding_window_view(ramp.x, 2)
    assert_holds(pairs.max(1), n - 1, lambda i: numpy.maximum(ramp(i), ramp(i + 1)))


def test_reduction_of_a_broadcast(n):
    row = np.asarray(numpy.arange(3, dtype="u1"))
    assert np.broadcast_to(row, (n, 3)).sum(0).tolist() == [0, n, 2 * n]


def test_few_indices(n, ramp):
    places = numpy.unique(numpy.concatenate(windows(n)))
    assert ramp.x[places].tolist() == ramp(places).tolist()
    assert ramp.x[np.asarray(places - n)].tolist() == ramp(places).tolist()
    ramp.x[places] = (places % 7).astype("u1")
    np.add.at(ramp.x, numpy.tile(places, 2), numpy.uint8(3))
    assert_holds(ramp.x, n, lambda i: i % 7 + 6)


def test_rows_by_index(shape, n, ramp):
    need_room(n, 1)
    rows, columns = shape
    order = numpy.arange(rows)[::-1].copy()
    flipped = ramp.x.reshape(shape)[order]
    assert_holds(flipped, n, lambda i: ramp(order[i // columns] * columns + i % columns))
    flipped[order] = ramp.x.reshape(shape)[::-1]
    assert_holds(flipped, n, ramp)


def test_gather_with_an_index_for_each_element(n, ramp):
    need_room(n, 8, 1)
    assert_holds(ramp.x[np.arange(n - 1, -1, -1)], n, lambda i: ramp(n - 1 - i))


def test_scatter_with_an_index_for_each_element(n, ramp):
    need_room(n, 8, 1, 1)
    target = np.zeros((n + 2) // 3, "u1")
    target[np.arange(n) // 3] = ramp.x
    assert_holds(target, (n + 2) // 3, lambda i: ramp(numpy.minimum(3 * i + 2, n - 1)))


def test_sparse_masks(n, ramp):
    need_room(n, 1, 1)
    count, first = int(ramp.counts()[9]), ramp.first(9)
    assert_holds(np.flatnonzero(ramp.x == 9), count, lambda i: first + i * PERIOD)
    ramp.x[ramp.x == 9] = 255
    assert_holds(ramp.x, n, lambda i: numpy.where(ramp(i) == 9, 255, ramp(i)))


def test_a_mask_that_keeps_nearly_all(n, ramp):
    need_room(n, 1, 1)
    ramp.x[100] = 255
    assert_holds(ramp.x[ramp.x != 255], n - 1, lambda i: ramp(i + (i >= 100)))


def test_scan_of_everything(n, ramp):
    need_room(n, 1)
    assert_holds(ramp.x.cumsum(dtype="u1"), n, lambda i: ramp.total_before(i + 1))


def test_scan_into_wide_totals(n, ramp):
    need_room(n, 8)
    assert_holds(ramp.x.cumsum(), n, lambda i: ramp.total_before(i + 1))


def test_scans_along_axes(shape, n, ramp):
    need_room(n, 1)
    rows, columns = shape
    m, before = ramp.x.reshape(shape), ramp.total_before
    assert_holds(m.cumsum(1, "u1"), n, lambda i: before(i + 1) - before(i - i % columns))
    down = ramp(numpy.arange(rows) * columns + numpy.arange(PERIOD)[:, None]).cumsum(1)
    assert_holds(m.cumsum(0, "u1"), n, lambda i: down[i % columns % PERIOD, i // columns])


def sorted_values(ramp):
    return lambda i: numpy.searchsorted(ramp.counts().cumsum(), i, "right")


def sorted_positions(ramp):
    def positions(i):
        values, counts = sorted_values(ramp)(i), ramp.counts()
        return ramp.first(values) + (i - (counts.cumsum() - counts)[values]) * PERIOD

    return positions


def test_sort_and_search(n, ramp):
    need_room(n, 1)
    ordered = np.sort(ramp.x)
    assert_holds(ordered, n, sorted_values(ramp))
    ends = np.searchsorted(ordered, numpy.arange(PERIOD, dtype="u1"), "right")
    assert ends.tolist() == ramp.counts().cumsum().tolist()


def test_sort_in_several_passes(n, ramp):
    need_room(n, 2, 2, 2)
    # The digits disagree about the order, so the second pass has to move every element.
    ordered = np.sort(ramp.x.astype("u2") * 255 + 255)
    assert_holds(ordered, n, lambda i: sorted_values(ramp)(i) * 255 + 255)


def test_argsort(n, ramp):
    need_room(n, 8, 1, 4 * (n < 2**32))
    assert_holds(np.argsort(ramp.x), n, sorted_positions(ramp))


@pytest.mark.parametrize("length", [PERIOD, 20 * PERIOD])
def test_sort_of_many_rows(n, ramp, length):
    need_room(n, 1, 1)
    size = n - n % length
    ordered = np.sort(ramp.x[:size].reshape(-1, length))
    assert_holds(ordered, size, lambda i: i % length // (length // PERIOD))


def test_median(n, ramp):
    need_room(n, 1, 1)
    assert n % 2 and float(np.median(ramp.x)) == sorted_values(ramp)(n // 2)


def test_concatenate(n, ramp):
    need_room(n, 1)
    joined = np.concatenate([ramp.x[7:], ramp.x[:99]])
    assert_holds(joined, n + 92, lambda i: ramp((i + 7) % n))


def test_roll(shape, n, ramp):
    need_room(n, 1)
    assert_holds(np.roll(ramp.x, -77), n, lambda i: ramp((i + 77) % n))
    rolled = np.roll(ramp.x.reshape(shape), 3, 0)
    assert_holds(rolled, n, lambda i: ramp((i - 3 * shape[1]) % n))


def test_counts_of_values(n, ramp):
    assert np.bincount(ramp.x).tolist() == ramp.counts().tolist()
    first = ramp.counts()[0]
    assert np.histogram(ramp.x, [0, 1, 256])[0].tolist() == [first, n - first]
    assert np.histogram(ramp.x, [0, 256])[0].tolist() == [n]


def test_numpys_own_random_stream(n):
    need_room(n, 4)
    ours, theirs = np.random.default_rng(5), numpy.random.default_rng(5)
    drawn = ours.random(n, "f4")

    def expected(i):
        bits = numpy.random.PCG64(5).advance(int(i[0]) // 2)
        return numpy.random.Generator(bits).random(i.size + i[0] % 2, "f4")[-i.size :]

    assert_holds(drawn, n, expected)
    theirs.bit_generator.advance((n + 1) // 2)
    assert ours.bit_generator.random_raw() == theirs.bit_generator.random_raw()


def test_random_integers_do_not_repeat(n):
    need_room(n, 1)
    drawn = stored(np.random.default_rng().integers(0, 256, n, "u1"))
    start = np.asnumpy(drawn[:WINDOW])
    for i in windows(n)[1:]:
        window = np.asnumpy(drawn[i[0] : i[-1] + 1])
        assert abs(window.mean() - 127.5) < 25 and numpy.unique(window).size > 200
        assert (window[-WINDOW:] == start).mean() < 0.1


def test_upload_and_download(n):
    need_room(n, 1)
    host = numpy.tile(numpy.arange(PERIOD, dtype="u1"), n // PERIOD + 1)[:n]
    x = np.asarray(host)
    del host
    assert_holds(x, n, lambda i: i % PERIOD)
    back = np.asnumpy(x)
    for i in windows(n):
        numpy.testing.assert_array_equal(back[i], i % PERIOD)


def test_products(shape, n, ramp):
    need_room(n, 4, 4)  # bytes are multiplied as words
    rows, columns = shape
    m, starts = ramp.x.reshape(shape), numpy.arange(rows + 1) * columns
    assert_holds(
        m @ np.ones(columns, "u1"), rows, lambda i: numpy.diff(ramp.total_before(starts))[i]
    )
    assert int(ramp.x @ np.ones(n, "u1")) == ramp.total_before(n) % 256


def test_matrix_product_with_a_huge_result(shape, n):
    need_room(n, 4)
    a, b = (numpy.random.default_rng(k).integers(-9, 9, (k, 8)).astype("f4") for k in shape)
    product = np.asarray(a) @ np.asarray(b).T
    assert_holds(product, n, lambda i: (a[i // shape[1]] * b[i % shape[1]]).sum(1))


def test_correlate(n, ramp):
    need_room(n, 1)
    sums = np.correlate(ramp.x, numpy.array([1, 2], "u1"))
    assert_holds(sums, n - 1, lambda i: ramp(i) + 2 * ramp(i + 1))


def test_fourier_transforms_of_many_rows(n, ramp):
    need_room(n, 4, 5)
    rows = ramp.x[: n - n % 64].reshape(-1, 64).astype("f4")
    if rows.size >= 2**32:
        with pytest.raises(NotImplementedError, match=r"fft\.rfft"):
            np.fft.rfft(rows)
        return
    spectra = np.fft.rfft(rows)
    for i in windows(len(rows)):
        expected = numpy.fft.rfft(ramp(64 * i[:, None] + numpy.arange(64)))
        numpy.testing.assert_allclose(np.asnumpy(spectra[i[0] : i[-1] + 1]), expected, atol=0.01)


def test_image_pyramid(shape, n, ramp):
    need_room(n, 1)
    (rows, columns), weights = shape, [1, 4, 6, 4, 1]
    half = image.gaussian_pyramid(ramp.x.reshape(shape), 1)[1]

    def blurred(i):
        row, column = divmod(i, half.shape[1])
        total = 128
        for down, across in numpy.ndindex(5, 5):
            y, x = (
                (2 * row + down - 2).clip(0, rows - 1),
                (2 * column + across - 2).clip(0, columns - 1),
            )
            total += weights[down] * weights[across] * ramp(y * columns + x)
        return total // 256

    assert_holds(half, (rows + 1) // 2 * ((columns + 1) // 2), blurred)


def test_a_stack_of_small_matrices(n, ramp):
    need_room(n, 4, 4)
    count = n // 4
    found = np.linalg.det(ramp.x[: 4 * count].reshape(count, 2, 2).astype("f4"))
    for i in windows(count):
        expected = ramp(4 * i) * ramp(4 * i + 3) - ramp(4 * i + 1) * ramp(4 * i + 2)
        numpy.testing.assert_allclose(np.asnumpy(found[i[0] : i[-1] + 1]), expected, atol=0.1)


@pytest.mark.parametrize("shape", [(300, 300), (46400, 46400)], ids=["small", "past_2_31"])
def test_factors_of_one_matrix(shape, n):
    need_room(n, 4, 4, 4)
    order = shape[0]
    steps = np.arange(1, order + 1, dtype="f4")
    # Both of its triangular factors are all ones, so nothing is rounded.
    a = stored(np.minimum(steps, steps[:, None]))
    assert_holds(np.linalg.solve(a, steps), order, lambda i: i == order - 1)
    factor = np.ascontiguousarray(np.linalg.cholesky(a))
    assert_holds(factor, n, lambda i: i % order <= i // order)
