"""xarray, pandas and matplotlib."""

import numpy
import pandas
import pytest
import xarray
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import clarray
from tests.support import assert_same, sample

HOST = sample((6, 4))
HOST[1, 2] = numpy.nan


def labelled(data):
    coordinates = {"t": numpy.arange(6), "kind": ("t", list("abaabb"))}
    return xarray.DataArray(data, coordinates, ("t", "x"))


@pytest.mark.parametrize(
    "body",
    [
        lambda a: numpy.sin(a) * a.isel(t=0) - a.T,
        lambda a: a.data * a + a * a.data,
        lambda a: a - a.mean("t") / a.std("t") + a.sum("x") * a.max(),
        lambda a: a.where(a > 0, 0).cumsum("t") + a.fillna(1).median("x"),
        lambda a: a.groupby("kind").mean(),
        lambda a: a.groupby("kind") - a.groupby("kind").sum(),
        lambda a: a.rolling(t=3).mean(),
        lambda a: a.rolling(t=2, center=True, min_periods=1).max(),
        lambda a: xarray.concat([a.sel(t=[4, 1]), a.shift(t=1), a.diff("t")], "t"),
        lambda a: xarray.dot(a.fillna(0), a.fillna(1), dim="x"),
    ],
)
def test_xarray_keeps_device_arrays(body):
    assert_same(body(labelled(clarray.asarray(HOST))).data, body(labelled(HOST)).data, ulps=8)


def test_pandas_builds_frames():
    array = clarray.asarray(HOST)
    for build in (pandas.DataFrame, lambda a: pandas.DataFrame({"p": a[:, 0], "q": a[:, 1] > 0})):
        pandas.testing.assert_frame_equal(build(array), build(HOST))
    pandas.testing.assert_series_equal(pandas.Series(array[0]), pandas.Series(HOST[0]))


def test_matplotlib_draws_the_same_picture():
    def draw(a):
        figure = Figure((2, 2), dpi=40)
        axes = figure.subplots(2, 2).flat
        axes[0].plot(a[:, 0], a[:, 1:])
        axes[1].imshow(a)
        axes[2].scatter(a[:, 0], a[:, 1], c=a[:, 3])
        axes[3].hist(a[:, 0])
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return bytes(canvas.buffer_rgba())

    assert draw(clarray.asarray(HOST)) == draw(HOST)
