import pytest

import clarray
from tests.support import check, check_raises, sample, to_device

MODES = [
    *[(mode, {}) for mode in ("constant", "edge", "wrap", "reflect", "symmetric", "linear_ramp")],
    ("constant", {"constant_values": ((1, 2.5), (3, 4))}),
    ("linear_ramp", {"end_values": (5, -3)}),
    ("reflect", {"reflect_type": "odd"}),
    ("symmetric", {"reflect_type": "odd"}),
    ("maximum", {}),
    ("minimum", {"stat_length": 2}),
    ("mean", {"stat_length": ((1, 2), (9, 3))}),
]


@pytest.mark.parametrize(("mode", "options"), MODES)
@pytest.mark.parametrize("width", [0, 1, (2, 3), ((11, 0), (4, 17)), {-1: (1, 2)}])
def test_modes(mode, options, width):
    for a in (sample((3, 4), "i8"), sample((4, 2))[::-1], sample((1, 3))):
        check(lambda np, a: np.pad(a, width, mode, **options), a, ulps=64)


def test_median():
    check(lambda np, a: np.pad(a, (1, 2), "median", stat_length=4), sample((5, 6), "i8"))


@pytest.mark.parametrize("mode", ["constant", "reflect"])
def test_large(mode, schedules):
    check(lambda np, a: np.pad(a, (3, 5), mode), sample((201, 307), "f4"))


@pytest.mark.parametrize("mode", ["constant", "wrap", "empty"])
def test_fortran_order_is_kept(mode):
    host = sample((3, 4)).T
    padded = clarray.pad(to_device(host), 1, mode)
    assert padded.flags.fnc and padded[1:-1, 1:-1].tolist() == host.tolist()


def test_the_result_does_not_follow_later_writes():
    def body(np, a):
        padded = np.pad(a, 1, "edge")
        a[0] = 9
        return padded

    check(body, sample(3))


def test_a_function_as_the_mode():
    def frame(line, widths, axis, options):
        line[: widths[0]] = options["value"] + axis

    check(lambda np, a: np.pad(a, 2, frame, value=7), sample((2, 3)))


def test_empty_and_0d_arrays():
    check(lambda np: (np.pad(np.ones((0, 2)), ((0, 0), (1, 1)), "edge"), np.pad(np.ones(0), 2)))
    check(lambda np: np.pad(np.ones(()), 1, "wrap"))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.pad(a, -1),
        lambda np, a: np.pad(a, 1.5),
        lambda np, a: np.pad(a, [1, 2, 3]),
        lambda np, a: np.pad(a, 1, "mirror"),
        lambda np, a: np.pad(a, 1, "edge", constant_values=1),
        lambda np, a: np.pad(a, 1, "maximum", stat_length=0),
        lambda np, a: np.pad(a[:0], 1, "wrap"),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
