"""The device paths follow NumPy 2.4 and later. Where an older one answers otherwise, it decides."""

import numpy

IS_OLD_NUMPY = numpy.__version__.startswith(("2.2.", "2.3."))
