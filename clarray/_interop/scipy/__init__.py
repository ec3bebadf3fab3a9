"""SciPy's functions as placed calls, for `clarray.scipy` and for a script's own calls of SciPy."""
