"""Right answers on devices that allow small work-groups, little local memory and few parameters."""

import pytest

from tests.kernels.cases import CASES
from tests.kernels.oclgrind import simulate

TABLE = "tests.kernels.cases:CASES"
# Each process takes half a second to start, so it gets several families.
SHARES = [list(CASES)[k::3] for k in range(3)]


def assert_clean(report):
    assert report.launched and not report.log, report.log


@pytest.mark.parametrize("families", SHARES, ids="-".join)
def test_small_groups_and_little_local_memory(families):
    assert_clean(simulate(TABLE, *families, MAX_WGSIZE=48, LOCAL_MEM_SIZE=16 * 1024))


@pytest.mark.parametrize("families", SHARES, ids="-".join)
def test_few_parameters_and_kernels_with_their_own_limit(families):
    kibibytes = 32 if "sorting" in families else 16
    assert_clean(simulate(TABLE, *families, way="Refusing", LOCAL_MEM_SIZE=kibibytes * 1024))


def test_launches_that_the_driver_refuses():
    assert_clean(simulate(TABLE, "reduction", "scan", way="Overestimating", MAX_WGSIZE=64))
