import numpy
import pytest

from tests.routines.scipy.ndimage.inputs import strided
from tests.routines.scipy.support import agrees, is_scipys
from tests.support import sample

METRICS = ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "cosine", "correlation"]


@pytest.mark.parametrize("metric", METRICS)
def test_metrics(metric):
    ulps = 8 * (metric in METRICS[-2:])
    agrees("spatial.distance.cdist", strided((13, 7)), sample((131, 7)), metric, ulps=ulps)
    agrees("spatial.distance.pdist", strided((37, 7)), metric, ulps=ulps)


def test_sizes_around_a_block(schedules):
    agrees("spatial.distance.cdist", sample((131, 2)), sample((3, 2)))
    for count in (2, 16, 129, 300):
        agrees("spatial.distance.pdist", sample((count, 3)))
        agrees("spatial.distance.cdist", sample((count - 1, 1), "f4"), sample((count, 1), "i2"))


@pytest.mark.parametrize("p", [0.5, 1, 3, numpy.inf])
def test_powers_and_weights(p):
    agrees("spatial.distance.pdist", sample((19, 4)), "Minkowski", p=p, w=[1, 0, 2.5, 3], ulps=8)


def test_close_points_far_from_the_origin():
    agrees("spatial.distance.pdist", 1e9 + sample((19, 4)))


def test_nan_and_zero_vectors():
    x = numpy.array([[numpy.nan, 1], [0, 0], [2, 3], [1, numpy.inf]])
    for metric in ("euclidean", "chebyshev", "cosine"):
        agrees("spatial.distance.pdist", x, metric)


def test_out():
    agrees("spatial.distance.cdist", sample((3, 2)), sample((5, 2)), out=numpy.zeros((3, 5)))


def test_what_is_left_to_scipy(fallback_allowed):
    x = sample((5, 3))
    is_scipys("spatial.distance.cdist", x, x.T)
    is_scipys("spatial.distance.cdist", x, x, out=numpy.zeros((5, 5), "f4"))
    for options in [{"metric": "canberra"}, {"metric": "none"}, {"p": 3}, {"w": [1, -1, 1]}]:
        is_scipys("spatial.distance.pdist", x, **options)
