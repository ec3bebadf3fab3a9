"""`numpy.random`. `clarray.random` imports it on first use, as NumPy does with its own.

`generators` has the classes, `distributions` and `sampling` their device paths, and `kernels` the
launches. All state is in NumPy's bit generator on the host.
"""
