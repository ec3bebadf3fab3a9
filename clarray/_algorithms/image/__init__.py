"""The operators of `clarray.image`."""
