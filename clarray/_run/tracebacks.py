"""Takes the frames that `python` would not show out of tracebacks."""

from typing import Any

from .._meta.origins import CLARRAY, origin_of
from .._meta.settings import settings


def hide_our_frames(error: BaseException | None, seen: set[int] | None = None) -> None:
    """In an error and its causes. CLARRAY_DEBUG keeps them."""
    seen = set() if seen is None else seen
    if error is None or id(error) in seen or settings.debug:
        return
    seen.add(id(error))
    entries, entry = [], error.__traceback__
    while entry:
        if not _is_ours(entry.tb_frame):
            entries.append(entry)
        entry = entry.tb_next
    error.__traceback__ = None
    for entry in reversed(entries):
        entry.tb_next, error.__traceback__ = error.__traceback__, entry
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for other in (error.__cause__, error.__context__, *members):
        hide_our_frames(other, seen)


def _is_ours(frame: Any) -> bool:
    # With a frame of ours among its own, the import system no longer hides them.
    is_importing = frame.f_code.co_filename.startswith("<frozen importlib._bootstrap")
    return is_importing or origin_of(frame.f_globals) is CLARRAY


def for_threads(report: Any) -> Any:
    """A `threading.excepthook`."""

    def report_without_our_frames(failure: Any) -> None:
        kind, error, traceback, thread = failure
        hide_our_frames(error)
        report(type(failure)((kind, error, error.__traceback__ if error else traceback, thread)))

    return report_without_our_frames
