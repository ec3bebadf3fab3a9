"""Refused launches and large parameters. `tests/kernels` tries small limits on every kernel."""

import pytest

import clarray
from clarray._runtime.devices import backend_of
from clarray._runtime.limits import GroupTooLarge, replanned
from clarray.opencl import Kernel
from tests.processes import output_of, python
from tests.support import check, sample


def test_a_users_kernel_is_refused_and_lowers_no_limit():
    backend, size = backend_of(), 2 * backend_of().device._handle.max_work_group_size
    usual, values = backend.largest_group, clarray.zeros(1, "i4")
    with pytest.raises(RuntimeError, match=f"mark takes at most .* not {size}"):
        Kernel("kernel void mark(global int *x) { *x = 1; }", "mark")(size, size, values)
    assert backend.largest_group == usual and values.tolist() == [0]


def test_a_plan_that_ignores_the_limit_fails_and_does_not_loop(monkeypatch):
    backend, seen = backend_of(), []
    for name in ("group_size", "largest_group"):
        monkeypatch.setattr(backend, name, 64)

    @replanned
    def stubborn():
        seen.append(backend.group_size)
        raise GroupTooLarge(backend, "stubborn", 64, 24)

    with pytest.raises(RuntimeError, match="at most 24"):
        stubborn()
    assert seen == [64, 16]


def test_pocl_with_groups_of_eight():
    if "Portable" not in backend_of().device._handle.platform.name:
        pytest.skip("the setting is PoCL's")
    program = """if True:
        from clarray._runtime.devices import backend_of
        from tests.support import check, sample

        backend = backend_of()
        for backend.gpu_schedules in (False, True):
            check(lambda np, a: np.convolve(a, a[:5]).cumsum(), sample(1001, "i8"))
        print(backend.group_size)
    """
    assert output_of(python("-c", program, POCL_MAX_WORK_GROUP_SIZE="8")) == "8\n"


def test_the_strides_of_many_axes_travel_in_memory(tier, monkeypatch):
    backend, sizes = backend_of(), []
    launch = backend.launch

    def measured(kernel, global_size, group_size, arguments):
        values = [x for k, x in enumerate(arguments) if k not in kernel.in_memory]
        sizes.append(sum(len(x) if isinstance(x, bytes) else 8 for x in values))
        launch(kernel, global_size, group_size, arguments)

    monkeypatch.setattr(backend, "launch", measured)
    monkeypatch.setattr(backend.compiler, "_parameter_bytes", 256)
    a = sample((2,) * 13, "i2")
    check(lambda np, a, b: np.where(b.T, a, a[::-1]), a, a > 0)
    assert sizes and max(sizes) <= 256
