"""Logic functions that are not ufuncs."""
