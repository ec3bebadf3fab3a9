import pytest

from tests.support import check, check_raises, sample


@pytest.mark.parametrize("axis", [None, 0, -1])
@pytest.mark.parametrize("bitorder", ["big", "little"])
def test_packing(axis, bitorder):
    for a in (sample((8, 11), "?"), sample((3, 2), "i8") * 256, sample((0, 3), "u1")):
        check(lambda np, a: np.packbits(a, axis, bitorder), a)
    for count in (None, 5, -3, 130):
        check(
            lambda np, a, n=count: np.unpackbits(a * 3, axis, n, bitorder), sample((2, 3), "u1").T
        )


@pytest.mark.parametrize("dtype", ["u1", "i2", "f8", "c8"])
def test_byteswap(dtype):
    def body(np, a):
        swapped = a.T.byteswap()
        view = a[:, ::2]
        assert view.byteswap(inplace=True) is view
        return swapped.tobytes(), swapped.flags.fnc, a.tobytes(), a[1, 1].byteswap().tobytes()

    check(body, sample((2, 3), dtype))


def test_fields():
    def body(np, a):
        aligned, shifted = a.getfield("i4", 4), a.T.getfield("i2", 1).copy()
        a.setfield([1, 2, 3], "i2", 5)
        return a, aligned, shifted

    check(body, sample((2, 3), "i8") * 12345678901)


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.packbits(np.ones(2)),
        lambda np: np.packbits([1], bitorder="middle"),
        lambda np: np.unpackbits(np.ones(2, int)),
        lambda np: np.unpackbits(np.ones(2, "u1"), count=-17),
        lambda np: np.ones(2).getfield("c16"),
        lambda np: np.ones(2).getfield("f4", 5),
        lambda np: np.broadcast_to(np.ones(2), 2).byteswap(True),
    ],
)
def test_errors(body):
    check_raises(body)
