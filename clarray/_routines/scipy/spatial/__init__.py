"""The device paths of `scipy.spatial`."""
