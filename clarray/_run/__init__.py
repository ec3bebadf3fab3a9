"""What `clarray run` and `%load_ext` do to a process, so that its arrays pass for NumPy's.

`swap` turns it all on and off. As a module of the user's is loaded (`loading`, `ipython`,
`pytest_hook`), `dependencies` says whether it may meet a library, and `rewriting` then puts calls
of `hand_offs` into it. Those ask `callees` who is called, and have `arguments` and `results`
convert what crosses over. `dispatch` serves a library that has got our array all the same.
"""
