"""Run scikit-learn's Array API check on each estimator that passes it on array-api-strict."""

import os
import sys
import warnings
from collections.abc import Iterator

os.environ["SCIPY_ARRAY_API"] = "1"
os.environ["CLARRAY_FALLBACK"] = "error"  # or NumPy could pass a check in our place
os.environ["CLARRAY_PLACEMENT"] = "device"

import sklearn
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.utils import all_estimators
from sklearn.utils._test_common.instance_generator import (
    _construct_instances,
    _yield_instances_for_check,
)
from sklearn.utils._testing import SkipTest
from sklearn.utils.estimator_checks import check_array_api_input, check_array_api_input_and_values

# The Array API is for some solvers only, and these are not the defaults.
EXTRA = {
    PCA: [PCA(2, svd_solver=solver) for solver in ("full", "covariance_eigh")],
    Ridge: [Ridge(solver="svd")],
    RidgeClassifier: [RidgeClassifier(solver="svd")],
}


def estimators() -> Iterator[BaseEstimator]:
    """scikit-learn's own instances, with the parameters that it checks the Array API with."""
    for _, kind in all_estimators():
        try:
            instances = list(_construct_instances(kind))
        except SkipTest:
            continue
        for instance in instances:
            yield from _yield_instances_for_check(check_array_api_input, instance)
        yield from EXTRA.get(kind, ())


def failure(estimator: BaseEstimator, namespace: str) -> str | None:
    try:
        check_array_api_input_and_values(type(estimator).__name__, estimator, namespace)
    except Exception as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    return None


def main() -> int:
    warnings.simplefilter("ignore")
    passed = failed = 0
    for estimator in estimators():
        if failure(estimator, "array_api_strict"):
            continue
        if message := failure(estimator, "clarray"):
            failed += 1
            print(f"{estimator}: {message}", flush=True)
        else:
            passed += 1
    print(f"scikit-learn {sklearn.__version__}: {passed} passed, {failed} failed")
    return int(failed > 0 or not passed)


if __name__ == "__main__":
    sys.exit(main())
