"""llvmpipe's limit on loops gives no wrong number. `tests/test_rusticl.py` runs these there."""

import pytest

import clarray
from clarray._runtime.devices import backend_of
from clarray.opencl import Kernel
from tests.abilities import has
from tests.support import check, sample

COUNTING = """
kernel void count(global int *x, const int turns) {
    for (int k = 0; k < turns; k++) x[0] += x[1];
    if (turns % 2) return;
    x[2] = 1;
}"""


@pytest.fixture(autouse=True)
def on_llvmpipe():
    if has("long loops"):
        pytest.skip("only llvmpipe cuts loops short")


@pytest.mark.parametrize("turns", [70_000, 70_001], ids=["to the end", "by a return"])
def test_a_launch_that_was_cut_short_is_undone(turns):
    count, x = Kernel(COUNTING, "count"), clarray.array([5, 1, 0], "i4")
    with pytest.raises(RuntimeError, match=r"count was undone.*65,535 turns"):
        count(1, None, x, turns)
    assert x.tolist() == [5, 1, 0]
    count(1, None, x, 60_000)
    assert x.tolist() == [60_005, 1, 1]


@pytest.mark.parametrize("is_in_one_launch", [True, False])
@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.subtract.accumulate(a),
        lambda np, a: np.subtract.reduce(a),
    ],
    ids=["accumulate", "reduce"],
)
def test_long_work_is_right(body, is_in_one_launch, monkeypatch):
    if is_in_one_launch:
        monkeypatch.setattr(backend_of(), "longest_walk", 2**40)
    with clarray.profile() as counted:
        check(body, sample(600_000, "i4"))
    assert counted.launches and bool(counted.fallbacks) == is_in_one_launch
