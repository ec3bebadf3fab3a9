"""Ctrl-C during a hand-off arrives as KeyboardInterrupt, once."""

import signal

import pytest

from tests.handoffs.support import DEFAULTS, uncompiled_copy
from tests.processes import clarray_run, output_of

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")

PROGRAM = """
import collections, io, random, signal, sys, time
import numpy as np, scipy.fft
x, large, numpy = np.arange(16.0), np.arange(100_000.0), sys.modules["numpy"]
unrewritten = eval("lambda: numpy.asarray(x)")
calls = [lambda: scipy.fft.fft(x), lambda: io.BytesIO().write(x), unrewritten]
calls += [lambda: io.BytesIO().write(large), lambda: scipy.fft.fft([x, x])]
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.signal(signal.SIGINT, signal.default_int_handler)
outcomes = collections.Counter()
for call in calls:
    call()
    for _ in range(100):
        try:
            signal.setitimer(signal.ITIMER_REAL, random.uniform(0.001, 0.002))
            while signal.getitimer(signal.ITIMER_REAL)[0]:
                call()
            time.sleep(0.5)
            outcomes["lost"] += 1
        except BaseException as error:
            outcomes[type(error).__name__] += 1
print(dict(outcomes), np._meta.settings.IS_COMPILED)
"""


@pytest.mark.parametrize("placement", ["auto", "device"])
@pytest.mark.parametrize("is_uncompiled", [False, True], ids=["as installed", "uncompiled"])
def test_ctrl_c_is_never_swallowed(placement, is_uncompiled, tmp_path):
    folder = uncompiled_copy(tmp_path) if is_uncompiled else tmp_path
    settings = DEFAULTS | {"CLARRAY_PLACEMENT": placement}
    counts, is_compiled = output_of(clarray_run("-c", PROGRAM, cwd=folder, **settings)).rsplit(
        " ", 1
    )
    assert counts == "{'KeyboardInterrupt': 500}"
    assert not is_uncompiled or is_compiled == "False\n"
