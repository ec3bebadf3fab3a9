"""The device paths of `scipy.linalg`."""

from .decompositions import eigh, eigvalsh, lstsq, norm, pinv, qr, svd, svdvals
from .exponential import expm
from .factors import cho_factor, cho_solve, cholesky, lu_factor, lu_solve, solve_triangular
from .systems import det, inv, solve

__all__ = ["eigh", "eigvalsh", "lstsq", "norm", "pinv", "qr", "svd", "svdvals"]
__all__ += ["cho_factor", "cho_solve", "cholesky", "lu_factor", "lu_solve", "solve_triangular"]
__all__ += ["det", "expm", "inv", "solve"]
