"""Linear algebra: `numpy.linalg`, and the products at NumPy's top level."""
