"""Launchers of `kernels/ndimage/`. They take arrays with at least one axis and one element."""
