"""LU and Cholesky factorizations, and triangular systems."""
