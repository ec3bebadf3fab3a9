import numpy
import pytest
from numpy import s_

from tests.support import check, check_raises, sample


@pytest.mark.parametrize(
    "key",
    [
        s_[:4],
        s_[-1:1:5j],
        s_[0:1:0.3],
        s_[:2, 1:7:2],
        s_[0:1:3j, :2, 3:4:1j],
        s_[numpy.float32(0) : 1 : 0.25,],
    ],
)
def test_grids(key):
    check(lambda np: (np.mgrid[key], np.ogrid[key]))


def test_an_axis_that_runs_the_wrong_way():
    check(lambda np: (np.ogrid[3:0, :2], np.ogrid[3:0], np.mgrid[3:0]))
    check_raises(lambda np: np.mgrid[3:0, :2])


def test_joining():
    def body(np, a):
        return (
            np.r_[a[0], 0, 2.5],
            np.r_[1:4, 0:1:3j, [7], a.max()],
            np.r_[a, a],
            np.r_["-1", a, a],
            np.r_["0,2", a[0], 1:4],
            np.r_["1,3,0", a[0], a[1]],
            np.c_[a[0], a.T, 1:4],
            np.c_[1, 2],
        )

    check(body, sample((2, 3), "f4"))


def test_what_is_not_numeric_is_left_to_numpy():
    check(lambda np: type(np.r_["r", np.arange(2), 5]))
    check(lambda np: np.r_[np.array(["a"]), ["bc"]].tolist())


def test_errors():
    check_raises(lambda np: np.r_[1, "0"])
    check_raises(lambda np: np.r_["x", 1])
    check_raises(lambda np: np.c_[1:3, 1:4])
