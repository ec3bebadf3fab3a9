"""As `numpy.random`, with device arrays as results. Seeded streams are NumPy's, bit for bit."""

import typing as _typing

from ._namespace import mirror as _mirror
from ._routines.random.generators import Generator as Generator
from ._routines.random.generators import RandomState as RandomState
from ._routines.random.generators import default_rng as default_rng
from ._routines.random.generators import legacy_functions as _legacy_functions
from ._routines.random.generators import seed as seed

if _typing.TYPE_CHECKING:
    from numpy.random import MT19937 as MT19937
    from numpy.random import PCG64 as PCG64
    from numpy.random import PCG64DXSM as PCG64DXSM
    from numpy.random import SFC64 as SFC64
    from numpy.random import BitGenerator as BitGenerator
    from numpy.random import Philox as Philox
    from numpy.random import SeedSequence as SeedSequence

    (
        beta, binomial, bytes, chisquare, choice, dirichlet, exponential, f, gamma, geometric,
        get_state, gumbel, hypergeometric, laplace, logistic, lognormal, logseries, multinomial,
        multivariate_normal, negative_binomial, noncentral_chisquare, noncentral_f, normal, pareto,
        permutation, poisson, power, rand, randint, randn, random, random_integers, random_sample,
        ranf, rayleigh, sample, set_state, shuffle, standard_cauchy, standard_exponential,
        standard_gamma, standard_normal, standard_t, triangular, uniform, vonmises, wald, weibull,
        zipf,
    ) = _typing.cast(list[_typing.Any], ...)  # fmt: skip

globals().update(_legacy_functions())
_mirror(globals())
