"""When LAPACK on the host, copies included, is faster than these algorithms."""

import math

from ...._array.classes import Array
from ...._array.host_choice import host_is_allowed


def host_is_faster(a: Array, name: str) -> bool:
    if not host_is_allowed():
        return False
    m, n = a.shape[-2:]
    return a._storage.backend.is_cpu or (
        math.prod(a.shape[:-2]) < 16 and a.size * min(m, n) < 400**3
    )
