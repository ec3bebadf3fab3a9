"""NumPy's functions on the device, by the chapters of NumPy's reference."""
