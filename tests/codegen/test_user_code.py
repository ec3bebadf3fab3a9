"""Compilers' messages about a user's source."""

import pytest

from clarray._codegen.user_code import marked, with_user_lines

PROGRAM = "// ours\n" + marked("source", "kernel void k(global int *x) {\n    *x = zed;\n}")
MESSAGE = "error: use of undeclared identifier 'zed'"
QUOTE = "\n    *x = zed;\n         ^"


@pytest.mark.parametrize(
    "log", [f"source:2:10: {MESSAGE}", f"<kernel>:4:10: {MESSAGE}{QUOTE}"], ids=["PoCL", "NVIDIA"]
)
def test_the_line_is_shown_once_with_the_users_number(log):
    assert with_user_lines(log, PROGRAM) == f"source:2:10: {MESSAGE}{QUOTE}"


def test_messages_about_our_own_lines_are_left_alone():
    assert with_user_lines("<kernel>:1:1: error", PROGRAM) == "<kernel>:1:1: error"
