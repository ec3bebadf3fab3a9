"""The `clarray` command, and what makes a process's arrays pass for NumPy's.

`command` leads to `info` and `program`. `swap` turns `clarray run` and `%load_ext` on and off.
As a module of the user's is loaded (`loading`, `ipython`, `pytest_hook`), `dependencies` says
whether it may meet a library, and `rewriting` then puts calls of `hand_offs` into it. Those ask
`callees` who is called, and have `arguments` and `results` convert what crosses over. `dispatch`
serves a library that has got our array all the same.
"""
