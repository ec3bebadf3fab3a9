"""Source generation, which needs no device."""

import re

from clarray._codegen.library import link
from clarray._codegen.pocl_header import with_own_header


def test_functions_are_linked_once_after_their_callees():
    text = link("void f() { lcm_int(1, 2); gcd_int(1, 2); lcm_uchar(1, 2); }")
    assert text.count("int gcd_int(") == 1 and "power_" not in text
    assert text.index("int gcd_int(") < text.index("int lcm_int(") < text.index("void f()")
    assert "uchar gcd_uchar(" in text


def test_the_own_header_has_what_is_called_and_gives_way_to_the_standard_one():
    header = with_own_header("kernel void k(global float8 *x) { *x = exp(*x); }")
    assert "float8 exp(float8);" in header and "log" not in header
    assert with_own_header("kernel void k(global float4 *x) { *x = normalize(*x); }") is None


def test_no_wide_vector_reaches_pocls_own_functions_in_halves():
    calls = "vstore_half16(pow(*x, *x), any(as_long16(*x)), y); vload_half16(0, y);"
    kernel = f"kernel void k(global double16 *x, global half *y) {{ {calls} }}"
    header = with_own_header(kernel, in_halves=True)
    declared = " ".join(line for line in header.splitlines() if line.endswith(");"))
    assert "pow(double4, double4)" in declared and "vload_half8(" in declared
    assert not re.search(r"(double|long)(8|16)|(float|int)16", declared)


def test_division_and_roots_keep_the_own_header():
    kernel = "kernel void k(global float8 *x) { *x = divide_float8(sqrt_float8(*x), *x); }"
    assert with_own_header(link(kernel))
