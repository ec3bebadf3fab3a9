"""The line that a terminal shows during long builds."""

import io
import time

import pytest

import clarray
from clarray import opencl
from clarray._runtime import build_notice, jobs
from clarray._runtime.build_notice import TEXT


@pytest.fixture
def stream(monkeypatch):
    """A terminal, once the test has made it standard error: pytest would put its own back."""
    stream = io.StringIO()
    stream.isatty = lambda: True
    monkeypatch.setattr(jobs, "notice", build_notice.BuildNotice())
    return stream


def screen(text):
    cells, cursor = {}, 0
    for character in text:
        if character != "\b":
            cells[cursor] = character
        cursor += -1 if character == "\b" else 1
    return "".join(cells.values()).rstrip(), cursor


def test_a_build_shows_and_leaves_the_line_as_it_was(stream, monkeypatch):
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(build_notice, "_PATIENCE", 0)
    stream.write("step 1: ")
    opencl.Kernel("kernel void k(global int *x) { *x = 1; }", "k")(1, 1, clarray.zeros(1, "i4"))
    assert TEXT in stream.getvalue() and screen(stream.getvalue()) == ("step 1:", 8)


def test_builds_count_together_until_a_pause(stream, monkeypatch):
    monkeypatch.setattr("sys.stderr", stream)
    now = [100.0]
    monkeypatch.setattr(build_notice, "monotonic", lambda: now[0])

    def has_shown_after(pause, build):
        now[0] += pause
        with jobs.notice:
            now[0] += build
            jobs.notice.refresh()
        return TEXT in stream.getvalue()

    waits = [(0, 1.5), (5, 0.9), (0.1, 0.9), (0.1, 0.9)]
    assert [has_shown_after(*wait) for wait in waits] == [False, False, False, True]


def test_a_file_gets_nothing(stream, monkeypatch):
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(build_notice, "_PATIENCE", 0)
    stream.isatty = lambda: False
    jobs.Job(time.sleep, 0.2).wait()
    assert not stream.getvalue()
