"""The device paths of `scipy.sparse.linalg`. They stop by SciPy's rules, and give its codes."""

from .minimal_residual import gmres
from .short_recurrences import bicgstab, cg

__all__ = ["bicgstab", "cg", "gmres"]
