"""Fourier transforms: `transform` plans an axis, and `passes` launches it."""
