"""`ndarray.resize`, which gives an array other memory in place."""

import sys
from typing import Any

from .._meta.layout import as_shape
from .functions import routine


def resize_in_place(a: Any, new_shape: tuple[Any, ...], refcheck: bool) -> None:
    if not new_shape or new_shape[0] is None:
        return
    shape = as_shape(new_shape[0] if len(new_shape) == 1 else new_shape)
    if not a.flags.forc:
        raise ValueError("resize only works on single-segment arrays")
    order = "F" if a.flags.fnc else "C"
    resized = routine("zeros")(shape, a.dtype, order, device=a.device)
    if resized.size == a.size:
        a._become(a.ravel(order).reshape(shape, order=order))
        return
    if a._base is not None or a._storage.is_shared or not a.flags.owndata:
        raise ValueError("cannot resize this array: it does not own its data")
    # Every view and loan refers to the Storage, or to the array, beside this call.
    if refcheck and (sys.getrefcount(a._storage) > 2 or a._storage.is_lent()):
        raise ValueError(
            "cannot resize an array that references or is referenced by another array in "
            "this way. Use the np.resize function or refcheck=False"
        )
    kept = min(a.size, resized.size)
    resized.ravel("K")[:kept] = a.ravel("K")[:kept]
    a._become(resized)
