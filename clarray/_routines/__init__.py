"""NumPy's functions on the device, one module for each topic."""
