"""`clarray.scipy` against the installed SciPy's own tests."""
