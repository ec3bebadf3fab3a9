"""What code that was written for CuPy uses."""

import numpy
import pytest

import clarray as cp
from tests.processes import clarray_run, output_of, python


def test_get_gives_a_copy_of_numpys_in_the_order_asked():
    x = cp.arange(6, dtype="f4").reshape(2, 3).T
    host = x.get()
    assert type(host) is numpy.ndarray and host.flags.c_contiguous
    assert host.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert x.get(order="F").flags.f_contiguous and x.get(order="A").flags.f_contiguous
    host[:] = -1
    assert x.get(out=host) is host and host[2, 1] == 5
    assert x.sum().get().shape == () and x.sum().get() == 15


@pytest.mark.parametrize(
    "options", [{"stream": 1}, {"out": numpy.zeros((2, 2), "f4")}, {"out": numpy.zeros(2, "i4")}]
)
def test_get_refuses_what_it_cannot_honour(options):
    with pytest.raises(ValueError, match=r"stream|out must"):
        cp.ones(2, "f4").get(**options)


def test_under_clarray_run_only_a_program_that_imports_clarray_sees_get():
    program = """if True:
        import numpy as np
        print(hasattr(np.ones(1), "get"))
        import clarray
        print(clarray.ones(1).get())
    """
    assert output_of(clarray_run("-c", program, CLARRAY_PLACEMENT="auto")) == "False\n[1.]\n"


def test_get_array_module():
    assert cp.get_array_module(numpy.ones(1), cp.ones(1)) is cp
    assert cp.get_array_module(numpy.ones(1), [1]) is cp.get_array_module() is numpy


def test_is_available():
    assert cp.is_available() is True
    program = "import clarray; print(clarray.is_available())"
    assert output_of(python("-c", program, CLARRAY_DEVICE="no such device")) == "False\n"


def test_memory_can_be_seen_and_released():
    size = 2**22
    cp.synchronize()
    cp.release_memory()
    before = cp.memory_info()
    x = cp.ones(size, "u1")
    cp.synchronize(x)
    assert cp.memory_info(x.device).in_use == before.in_use + size < before.capacity
    part = x[:4] + x[:4]  # pending, so it holds all of `x`
    del x
    cp.release_memory()
    after = cp.memory_info()
    assert after.in_use < before.in_use + 4096 and not after.cached
    assert part.tolist() == [2] * 4

    cp.synchronize(cp.ones(size, "u1"))
    assert cp.memory_info().cached >= size
    cp.release_memory(part.device)
    assert not cp.memory_info().cached


@pytest.mark.parametrize(
    "statement",
    ["cp.cuda", "cp.RawKernel", "import clarray.cuda", "from clarray import cuda"],
)
def test_a_name_of_cupys_points_to_its_page(statement):
    with pytest.raises((AttributeError, ImportError), match=r"CuPy's.*docs/cupy\.md"):
        exec(statement)
    assert not hasattr(cp, "cuda")
