import numpy
import pytest

from clarray._algorithms.ndimage import order_statistics
from tests.routines.scipy.ndimage.inputs import MODES, SHAPES, mask, strided
from tests.routines.scipy.support import agrees, is_scipys
from tests.support import sample


@pytest.fixture
def bisection(monkeypatch):
    """One kernel serves all windows, where each network is a build."""
    monkeypatch.setattr(order_statistics, "_takes_network", lambda *arguments: False)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_mode_and_rank(schedules, bisection, mode, shape):
    x, sizes = strided(shape), (4, 3, 2)[: len(shape)]
    options = {"mode": mode, "cval": 1.5, "origin": -1}
    for name in ("minimum_filter", "maximum_filter", "median_filter", "grey_closing"):
        agrees(f"ndimage.{name}", x, sizes, **options)
    agrees("ndimage.maximum_filter1d", x, 9, 0, **options)
    footprint = ~mask(sizes, 0.3)
    for name in ("minimum_filter", "grey_dilation", "grey_opening"):
        agrees(f"ndimage.{name}", x, footprint=footprint, **options)


def test_networks(schedules):
    agrees("ndimage.median_filter", strided((37, 141), "u1"), 5)
    agrees("ndimage.rank_filter", strided((9, 141), "f4"), -3, footprint=mask((3, 4), 0.6))


def test_every_network_selects():
    rng = numpy.random.default_rng(0)
    for count in (2, 3, 7, 12, 27, 49, 125):
        for rank in {0, count // 3, count // 2, count - 1}:
            values = rng.permuted(numpy.tile(numpy.arange(count), (200, 1)), axis=1).T
            network = order_statistics._selection_network(count, rank)
            for step in network.split("ORDER")[1:]:
                pair = [int(index) for index in step.strip("() ").split(",")]
                values[pair] = numpy.sort(values[pair], 0)
            assert (values[rank] == rank).all()


@pytest.mark.parametrize("dtype", ["u1", "i2", "f8"])
def test_ranks_and_the_ends_of_the_range(bisection, dtype):
    x = sample((9, 35), dtype)
    ends = (
        (-numpy.inf, numpy.inf)
        if dtype == "f8"
        else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    )
    x[:3, :9], x[-3:, -9:] = ends
    for rank in (0, 1, 4, -2, -1):
        agrees("ndimage.rank_filter", x, rank, 3, mode="constant", cval=300.5)
    for percentile in (0, 35, -20, 100):
        agrees("ndimage.percentile_filter", x, percentile, 5, axes=1)


@pytest.mark.parametrize("dtype", ["u1", "f8"])
def test_structures_with_heights(dtype):
    x, heights = sample((9, 35), dtype), sample((2, 3)) * 9
    agrees("ndimage.grey_erosion", x, structure=heights)
    agrees("ndimage.grey_dilation", x, footprint=[[1, 0, 1], [0, 1, 1]], structure=heights)


@pytest.mark.parametrize("name", ["morphological_gradient", "white_tophat", "black_tophat"])
def test_differences_of_grey_filters(name, fallback_allowed):
    x = strided((9, 35), "u1")
    agrees(f"ndimage.{name}", x, (2, 5), mode="wrap")
    agrees(f"ndimage.{name}", x, structure=[3, 0, 9], origin=1, axes=0)
    is_scipys(f"ndimage.{name}", x, 3, output="f4")


def test_values_pass_through_float64():
    agrees("ndimage.minimum_filter1d", sample(40, "i8") + 2**60, 3)
    agrees("ndimage.maximum_filter", sample((5, 9), "u1"), 3, None, "i2", "constant", 500.5)


def test_nan(schedules, bisection):
    x = sample((33, 40))
    x[0, 0] = x[7, 39] = numpy.nan
    agrees("ndimage.maximum_filter", x, footprint=[[1, 0], [1, 1]])
    for name in ("minimum_filter", "median_filter"):
        is_scipys(f"ndimage.{name}", x, 3)
        is_scipys(f"ndimage.{name}", x[8:], 3, mode="constant", cval=numpy.nan)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("minimum_filter", {}),
        ("minimum_filter", {"footprint": [[0]]}),
        ("median_filter", {"size": 3, "footprint": [[1, 1]]}),
        ("median_filter", {"size": 3, "origin": 2}),
        ("median_filter", {"size": 3, "mode": ["wrap", "wrap"]}),
        ("rank_filter", {"rank": 9, "size": 3}),
        ("percentile_filter", {"percentile": 101, "size": 3}),
        ("grey_dilation", {}),
    ],
)
def test_what_is_left_to_scipy(name, options):
    is_scipys(f"ndimage.{name}", sample((4, 5)), **options)
