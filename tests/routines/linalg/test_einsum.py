"""`einsum` and `einsum_path`."""

import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample, to_device

CASES = {
    "ii": [(4, 4)],
    "ii->i": [(4, 4)],
    "ba": [(2, 3)],
    "aB": [(2, 3)],
    "ijk->j": [(2, 3, 4)],
    "i...i": [(3, 2, 3)],
    "i,i": [(5,), (5,)],
    "i,j": [(2,), (3,)],
    ",ij": [(), (2, 3)],
    "ij,j": [(2, 3), (3,)],
    "ij,kj->ki": [(2, 3), (4, 3)],
    "ij,ij->i": [(2, 3), (2, 1)],
    "ij,jk": [(2, 1), (3, 4)],
    "ij,jk->ik": [(2, 0), (0, 4)],
    "ijk,jil->kl": [(3, 4, 5), (4, 3, 2)],
    "bhqd, bhkd -> bhqk": [(2, 3, 4, 5), (2, 3, 6, 5)],
    "...ij,...jk": [(2, 1, 3, 4), (5, 4, 2)],
    "iij,jkl->ik": [(3, 3, 4), (4, 2, 5)],
    "ij,jk,kl->li": [(2, 3), (3, 4), (4, 5)],
    "i,ij,j": [(3,), (3, 4), (4,)],
    "ai,bi,ci->abc": [(2, 5), (3, 5), (4, 5)],
    "ea,fb,abcd,gc,hd->efgh": [(3, 3), (3, 3), (3, 3, 3, 3), (3, 3), (3, 3)],
}


def operands(text, dtype="f8"):
    return [sample(shape, dtype, seed) for seed, shape in enumerate(CASES[text])]


@pytest.mark.parametrize("text", CASES)
def test_values(text):
    check(lambda np, *x: np.einsum(text, *x), *operands(text), ulps=50)
    check(lambda np, *x: np.einsum(text, *x), *operands(text, "i8"))


@pytest.mark.parametrize("dtype", ["?", "i1", "f2", "c16"])
def test_dtypes(dtype):
    for text in ("ii", "ij,kj->ki", "i,i"):
        check(lambda np, *x, text=text: np.einsum(text, *x), *operands(text, dtype), ulps=4)


@pytest.mark.parametrize("optimize", [True, "optimal", ["einsum_path", (1, 2), (0, 1)]])
def test_paths(optimize):
    text = "ij,jk,kl->li"
    check(
        lambda np, *x: np.einsum(text, *x, optimize=optimize),
        *operands(text),
        ulps=50,
        strides="free" if optimize else "same",
    )


def test_einsum_path_reads_no_data():
    text = "ij,jk,kl->li"
    arrays = [to_device(x) for x in operands(text)]
    with clarray.profile() as counted:
        assert clarray.einsum_path(text, *arrays) == numpy.einsum_path(text, *operands(text))
    assert counted.bytes_to_host == 0


def test_sublists_and_keywords():
    def body(np, a):
        return (
            np.einsum(a, [0, 30], a, [1, 30]),
            np.einsum(a, [..., 1], [1, ...]),
            np.einsum("ij,kj", a, a, dtype="c16"),
            np.einsum("ij->i", a, dtype="i8", casting="unsafe"),
            np.einsum("ij,kj", a, a, out=np.empty((3, 3), "c16")),
            np.einsum("ij->ji", a, out=np.empty((4, 3))),
            np.einsum("ij,kj", a, a, order="F").strides,
            np.einsum("ij,kj->ki", a, a, order="C").strides,
        )

    check(body, sample((3, 4)), ulps=8)


def test_views_where_numpy_gives_views():
    def body(np, a):
        np.einsum("ii->i", a)[...] = 7
        np.einsum("ij->ji", a)[0, 1] = 8
        np.einsum("ij->i", a[:, :1])[...] = 9
        return a

    check(body, sample((3, 3)))


@pytest.mark.parametrize(
    "text",
    ["i,jk", "ij", "ij,jk", "ii,jk", "ij,kj->z", "ij,kj->ii", "i1,kj", "...j,kj->k", "i..,kj"],
)
def test_bad_subscripts(text):
    check_raises(lambda np, a: np.einsum(text, a, a), sample((3, 4)))


@pytest.mark.needs("float64")
def test_bad_keywords():
    a = sample((3, 4))
    check_raises(lambda np, a: np.einsum("ij->i", a, dtype="f4"), a)
    check_raises(lambda np, a: np.einsum("ij->i", a, out=np.empty(3, "f4")), a)
    check_raises(lambda np, a: np.einsum("ij->i", a, out=np.empty(4)), a)
