"""The device paths of SciPy's functions, in modules that have the names of SciPy's.

A function has SciPy's name and signature, and is found once it has a cost in
`_interop/scipy/costs/`. It need not word SciPy's errors: if it raises ValueError, TypeError or
LookupError before it has changed anything, SciPy gets the call, as it does for `NeedsNumPy`.
"""
