"""Right answers on devices that allow small work-groups, little local memory and few parameters."""

import pytest

from tests.kernels.cases import CASES, case, definite
from tests.kernels.oclgrind import simulate

TABLE = "tests.kernels.cases:CASES"
# Each process takes a second to start, so it gets several families.
SHARES = [list(CASES)[k::2] for k in range(2)]
HUNGRY = {
    "all": [
        case(lambda np, a: np.linalg.solve(a, a[0]), definite(33, dtype="c16"), ulps=999),
        case(lambda np, a: np.linalg.det(a), definite(33), ulps=999),
        case(lambda np, a: np.linalg.cholesky(a), definite(32, dtype="c16"), ulps=99),
        case(lambda np, a: np.sort(a), definite(5)),
    ]
}


def assert_clean(report):
    assert report.launched and not report.log, report.log


@pytest.mark.parametrize("families", SHARES, ids="-".join)
def test_small_groups_and_little_local_memory(families):
    assert_clean(simulate(TABLE, *families, MAX_WGSIZE=48, LOCAL_MEM_SIZE=16 * 1024))


@pytest.mark.parametrize(
    ("families", "kibibytes"),
    # The sorts for a GPU need 32 KiB.
    [*[([x for x in share if x != "sorting"], 16) for share in SHARES], (["sorting"], 32)],
)
def test_few_parameters_and_kernels_with_their_own_limit(families, kibibytes):
    assert_clean(simulate(TABLE, *families, way="Refusing", LOCAL_MEM_SIZE=kibibytes * 1024))


def test_the_largest_users_of_local_memory():
    table = "tests.kernels.test_small_limits:HUNGRY"
    assert_clean(simulate(table, "all", way="Unscaled", LOCAL_MEM_SIZE=16 * 1024))


def test_launches_that_the_driver_refuses():
    assert_clean(simulate(TABLE, "reduction", way="Overestimating", MAX_WGSIZE=64))
