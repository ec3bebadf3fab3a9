"""What `help` shows: the installed NumPy's own text, and our differences after it.

`docs/differences.md` has the reasons, and what holds for all functions.
"""

import contextlib
import inspect
import re
from typing import Any

_REORDERED = "elements are combined in another order, so the last bits may differ"
_VECTORS = "the signs of vectors, and the basis of a repeated value, may differ"
# What differs on the device. A method shares the line of its function.
_ON_DEVICE = {
    """sum nansum prod nanprod mean nanmean var nanvar std nanstd cumsum cumulative_sum dot vdot
    inner matmul tensordot reduce accumulate reduceat at bincount""": _REORDERED,
    "cumprod cumulative_prod": f"{_REORDERED}. On a GPU, a partial product can overflow",
    "sort argsort": "every kind of sort is stable",
    "partition argpartition": "the result is fully sorted, which is a valid partition",
    "unique": "the result is sorted even with sorted=False",
    """median nanmedian quantile nanquantile percentile
    nanpercentile""": "overwrite_input=True leaves the input alone, and a zero may lose its sign",
    "einsum": "the order of three or more operands is always planned, and strides may differ",
    "histogram digitize": "NaN among the edges may give other bins",
    "maximum minimum": "the sign of the result for 0.0 and -0.0 may differ",
    "log1p expm1": "complex results are more accurate near 0",
    "sinc": "the result is exactly 0 at whole numbers other than 0",
    "astype": "a float outside an integer dtype's range casts as on x86",
    "broadcast_arrays": "the views are read-only",
    "as_strided": "a view that leaves its buffer is refused",
    "svd eigh": _VECTORS,
    "solve inv": "a matrix that is singular only to rounding may raise where NumPy does not",
    """fft ifft rfft irfft fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn hfft
    ihfft""": "single precision is computed in single precision",
}
DIFFERENCES = {
    **{name: f"On the device, {x}." for names, x in _ON_DEVICE.items() for name in names.split()},
    "asarray": "NumPy's own array is copied, except under `clarray run`.",
    "eig": "NumPy computes it, on the host. Results are complex, except under `clarray run`.",
    "seterr": "Kernels give no floating-point warnings. With 'raise', each operation waits.",
}
DIFFERENCES["eigvals"] = DIFFERENCES["eig"]
_REFERENCE = re.compile(r"^As `numpy[\w.]*`\.\s*")


def text_for(name: str, original: Any, own: str | None = None) -> str | None:
    """`own` is the docstring of our code."""
    ours = DIFFERENCES.get(name) or _REFERENCE.sub("", inspect.cleandoc(own or ""))
    if not ours:
        return original.__doc__
    return f"{inspect.cleandoc(original.__doc__ or '')}\n\nIn clarray\n----------\n{ours}"


def document(namespace: dict[str, Any], original: Any) -> None:
    """For the functions and classes that a module or a class defines in the place of NumPy's."""
    for name, ours in namespace.items():
        theirs = vars(original).get(name)
        if name[0] == "_" or not (callable(ours) and callable(theirs)):
            continue
        if inspect.isclass(ours):
            for owner in ours.__mro__:
                if owner.__module__.startswith("clarray"):
                    document(dict(vars(owner)), theirs)
        # A bound method shows its function's text, and a compiled class takes no other.
        if not inspect.ismethod(ours) and ours.__doc__ != theirs.__doc__:
            with contextlib.suppress(TypeError):
                ours.__doc__ = text_for(name, theirs, ours.__doc__)
