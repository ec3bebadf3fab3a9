"""SciPy's submodules, names and signatures, with its heavy work on the device. It needs SciPy."""

from .._interop.scipy.namespace import install as _install

_install(__name__)
