"""Functions of `scipy.special` on the device. The elementwise ones are ufuncs, and fuse."""

from ._array.special import SPECIAL as _SPECIAL
from ._routines.math.exponential_sums import log_softmax, logsumexp, softmax

erf = _SPECIAL["erf"]
erfc = _SPECIAL["erfc"]
erfinv = _SPECIAL["erfinv"]
gamma = _SPECIAL["gamma"]
gammaln = _SPECIAL["gammaln"]
digamma = _SPECIAL["digamma"]
expit = _SPECIAL["expit"]
logit = _SPECIAL["logit"]
ndtr = _SPECIAL["ndtr"]
log_ndtr = _SPECIAL["log_ndtr"]
ndtri = _SPECIAL["ndtri"]
xlogy = _SPECIAL["xlogy"]
entr = _SPECIAL["entr"]
i0 = _SPECIAL["i0"]
i1 = _SPECIAL["i1"]
i0e = _SPECIAL["i0e"]
i1e = _SPECIAL["i1e"]
j0 = _SPECIAL["j0"]
j1 = _SPECIAL["j1"]
y0 = _SPECIAL["y0"]
y1 = _SPECIAL["y1"]
k0 = _SPECIAL["k0"]
k1 = _SPECIAL["k1"]
erfcx = _SPECIAL["erfcx"]
beta = _SPECIAL["beta"]
betaln = _SPECIAL["betaln"]
gammainc = _SPECIAL["gammainc"]
gammaincc = _SPECIAL["gammaincc"]
betainc = _SPECIAL["betainc"]

__all__ = ["log_softmax", "logsumexp", "softmax"]
__all__ += list(_SPECIAL)
