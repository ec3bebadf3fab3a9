"""`numpy.fft`: `functions` checks arguments, `transform` plans an axis, `passes` launches it."""

from . import functions  # noqa: F401  (registers the routines)
