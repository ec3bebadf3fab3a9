"""What `numpy.errstate` asks for. clarray shares NumPy's state, and has none of its own."""

import numpy

# NumPy keeps its state in this context variable. Reading it is 50 times quicker than geterr().
_current = numpy._core.umath._extobj_contextvar.get  # type: ignore[attr-defined]
_last_seen: tuple[object, frozenset[str]] = (None, frozenset())


def trapped_errors() -> frozenset[str]:
    """Which of "divide", "over", "under" and "invalid" must not pass in silence."""
    global _last_seen
    state, errors = _last_seen
    if state is not _current():
        modes = numpy.geterr().items()
        errors = frozenset([error for error, mode in modes if mode not in ("ignore", "warn")])
        _last_seen = _current(), errors
    return errors
