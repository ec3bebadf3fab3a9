#!/usr/bin/env python3
"""Time scikit-learn fits on NumPy, CuPy (if it is installed) and clarray arrays, in one run."""

import argparse
import importlib
import importlib.util
import os
import time

os.environ["SCIPY_ARRAY_API"] = "1"

import numpy
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge

import clarray

FITS = {
    "Ridge": lambda x, y, labels: Ridge(solver="svd").fit(x, y).coef_,
    "PCA": lambda x, y, labels: PCA(10, svd_solver="covariance_eigh").fit(x).explained_variance_,
    "LogisticRegression": lambda x, y, labels: LogisticRegression().fit(x, labels).coef_,
}


def timed(fit, module, arrays):
    """The result on the host, and the seconds that it took to get it."""
    with sklearn.config_context(array_api_dispatch=module is not numpy):
        start = time.perf_counter()
        result = getattr(module, "asnumpy", numpy.asarray)(fit(*arrays))
        return result, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rng = numpy.random.default_rng(0)
    x = rng.standard_normal((parser.parse_args().rows, 100))
    y = x @ rng.standard_normal(100) + 8 * rng.standard_normal(len(x))
    hosts = x, y, (y > 0).astype(int)
    peers = [importlib.import_module("cupy")] if importlib.util.find_spec("cupy") else []
    inputs = {module: [module.asarray(host) for host in hosts] for module in (*peers, clarray)}
    for name, fit in FITS.items():
        expected, base = timed(fit, numpy, hosts)
        row = f"{name:20} numpy {base:7.3f} s"
        for module, arrays in inputs.items():
            with clarray.profile() as counters:
                timed(fit, module, arrays)
            result, seconds = min(
                (timed(fit, module, arrays) for _ in range(2)), key=lambda r: r[1]
            )
            numpy.testing.assert_allclose(result, expected, rtol=1e-3, atol=1e-4)
            row += f"  {module.__name__} {seconds:7.3f} s"
        print(f"{row}  {counters.bytes_to_host:,} bytes down, {counters.bytes_to_device:,} up")


if __name__ == "__main__":
    main()
