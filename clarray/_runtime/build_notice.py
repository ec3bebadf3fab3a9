"""The line that tells a terminal or a notebook why it is waiting, and goes away again."""

import contextlib
import sys
from time import monotonic
from typing import Any

TEXT = "clarray is building kernels, which it keeps for later runs..."
_PATIENCE = 2.0
# Builds that follow each other within this time feel like one wait.
_PAUSE = 1.0


class BuildNotice:
    """Its block is one wait. Call `refresh` now and then inside it."""

    def __init__(self) -> None:
        self._waited = self._start = self._end = 0.0
        self._is_shown = False
        self._output: Any = None  # the notebook's, which the builds of one wait share

    def __enter__(self) -> None:
        self._start = monotonic()
        if self._start - self._end > _PAUSE:
            self._waited, self._output = 0, None
        self.refresh()

    def refresh(self) -> None:
        if not self._is_shown and self._waited + monotonic() - self._start > _PATIENCE:
            self._is_shown = True
            self._show(TEXT)

    def __exit__(self, *exception: object) -> None:
        self._end = monotonic()
        self._waited += self._end - self._start
        if self._is_shown:
            self._is_shown = False
            self._show("")

    def _show(self, text: str) -> None:
        ipython: Any = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            content = {"text/plain": text} if text else {}
            if self._output is None:
                self._output = ipython.display.display(content, raw=True, display_id=True)
            else:
                self._output.update(content, raw=True)
            return
        with contextlib.suppress(AttributeError, OSError, ValueError):  # no stream, or a closed one
            if sys.stderr.isatty():
                # Back to where the cursor was, so that a line that the program has begun survives.
                sys.stderr.write(text.ljust(len(TEXT)) + "\b" * len(TEXT))
                sys.stderr.flush()


notice = BuildNotice()
