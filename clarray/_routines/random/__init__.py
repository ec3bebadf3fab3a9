"""`numpy.random`. `clarray.random` imports it on first use, as NumPy does with its own.

`generators` has the classes, and `methods` places their calls. `device_paths` leads on to
`distributions`, `derived` and `sampling`. All state is in NumPy's bit generator on the host.
"""
