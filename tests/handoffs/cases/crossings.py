"""The ways in which objects cross between the user's code and a library."""

import collections
import concurrent.futures
import copy
import ctypes
import dataclasses
import functools
import inspect
import io
import pickle
import subprocess
import sys
import threading
import warnings

import numpy as np
import only_numpy
from numpy.random import RandomState, default_rng
from only_numpy import ramp


def gradient_from_a_module_without_libraries(n):
    from scipy.optimize import minimize

    apart = minimize(only_numpy.loss, np.zeros(8), jac=only_numpy.gradient, method="L-BFGS-B")
    together = minimize(only_numpy.Bowl(), np.zeros(8), jac=True, method="SLSQP")
    return apart.x.round(3).sum(), together.x.round(3).sum()


def subclass_answers_its_library(n):
    from sklearn.base import BaseEstimator, TransformerMixin, clone
    from sklearn.pipeline import make_pipeline
    from sklearn.tree import DecisionTreeRegressor

    class Shifted(TransformerMixin, BaseEstimator):
        def __init__(self, shift=None):
            self.shift = shift

        def fit(self, x, y=None):
            self.mean_ = np.mean(x, axis=0)
            return self

        def transform(self, x):
            return np.hstack([x - self.mean_, np.cos(x + self.shift)])

    model = clone(make_pipeline(Shifted(np.ones(2)), DecisionTreeRegressor(random_state=0)))
    return model.fit(ramp(n, 2), ramp(n)).score(ramp(n, 2), ramp(n)) > 0.5


def operators_in_a_module_without_libraries(n):
    import pandas as pd

    results = only_numpy.combined(pd.Series(ramp(n)), np.ones(n))
    return [(x.nunique(), x.rank().sum(), x.groupby(x).size().max(), x.dtype) for x in results]


def frame_updated_in_place(n):
    import pandas as pd

    frame = pd.DataFrame({"v": ramp(n), "w": ramp(n)})
    frame["v"] += np.ones(n)
    frame.loc[ramp(n) > 3, "w"] *= 2
    frame.iloc[np.arange(2), 0] = np.array([7.0, 8.0])
    frame -= np.ones((n, 2))
    return frame.groupby("v").w.sum().max(), frame.eval("v + w").sum()


def chained_assignment_warns(n):
    import pandas as pd

    frame = pd.DataFrame({"v": ramp(n)})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        frame["v"][ramp(n) > 3] = 0
        frame["v"] = np.ones(n)
    return [x.category.__name__ for x in caught]


def warning_points_at_our_line(n):
    from scipy import stats

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        stats.pearsonr(np.ones(n), ramp(n))
    return [(x.filename == __file__, x.lineno) for x in caught]


def sparse_operators(n):
    from scipy import sparse

    matrix, x = sparse.csr_array(ramp(n, n)), np.ones(n)
    return (matrix @ x).sum(), (x @ matrix).sum(), (matrix * x).nnz, matrix[x > 0].shape


def library_edits_our_list(n):
    from sklearn.utils import check_random_state

    rows = [np.full(n, k) for k in range(6)]
    before = list(rows)
    check_random_state(0).shuffle(rows)
    return [next(k for k, old in enumerate(before) if old is row) for row in rows]


def our_containers_end_as_they_began(n):
    import pandas as pd

    items = [np, np.sin, default_rng(0), (np.ones(n), 1), np.ones(n)]
    before = list(items)
    pd.api.types.is_list_like({"items": items})
    return [new is old for new, old in zip(items, before, strict=True)]


def library_keeps_our_list(n):
    from sklearn.model_selection import ParameterGrid

    grid = {"a": np.arange(3)}
    kept = ParameterGrid(grid)
    grid["b"] = [1, 2]
    grid["a"][0] = 9
    return len(kept), kept[0]


def containers_of_every_kind(n):
    import pandas as pd
    import torch

    pair = collections.namedtuple("Pair", "a b")(np.ones(n), np.zeros(n))
    ordered = collections.OrderedDict(a=np.ones(n), b=np.zeros(n))
    batch = torch.utils.data.default_collate([{"x": pair, "k": k} for k in range(40)])
    return batch["x"].a.shape, pd.DataFrame(ordered).shape, type(ordered["a"]) is np.ndarray


def one_array_given_twice(n):
    from sklearn.metrics.pairwise import check_pairwise_arrays

    x = ramp(n, n)
    first, second = check_pairwise_arrays(x, x)
    return first is second, first is x


def library_function_applied_by_others(n):
    import cv2
    import torch

    images = [ramp(n, n, dtype="u1")] * 2
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        blurred = list(pool.map(functools.partial(cv2.blur, ksize=(3, 3)), images))
        flipped = pool.submit(cv2.flip, images[0], 0).result()
    return [x.shape for x in map(torch.from_numpy, images)], blurred[1].sum(), flipped[0, 0]


def library_function_as_a_key_or_target(n):
    import cv2

    x, out = ramp(n, n), np.zeros((n, n))
    thread = threading.Thread(target=cv2.add, args=(x, x, out))
    thread.start()
    thread.join()
    largest = max([x, out], key=cv2.norm)
    return largest is out, functools.reduce(cv2.add, [x, out]).sum()


def torch_compiles_our_function(n):
    import traced

    return traced.run(ramp(8))


def dataset_feeds_a_loader(n):
    import torch

    class Rows(torch.utils.data.Dataset):
        rows = ramp(4, n)

        def __len__(self):
            return 4

        def __getitem__(self, k):
            return self.rows[k] * 2, np.array(k)

    return [(x.sum().item(), k.tolist()) for x, k in torch.utils.data.DataLoader(Rows(), 2)]


def library_function_in_an_attribute(n):
    import cv2

    @dataclasses.dataclass
    class Filter:
        function: object

        def __call__(self, x):
            return self.function(x, 3)

    filters = {"median": Filter(cv2.medianBlur)}
    image = ramp(n, n, dtype="u1")
    return filters["median"](image).sum(), filters["median"].function(*[image, 3]).sum()


def our_functions_as_arguments(n):
    import pandas as pd
    from scipy import ndimage

    series = pd.Series(ramp(n))
    filtered = ndimage.generic_filter(ramp(8, 8), np.max, 3)
    return series.apply(np.sqrt).sum().round(6), series.agg([np.min, np.max]).index, filtered.sum()


def our_generators_as_arguments(n):
    from scipy import sparse, stats
    from sklearn.utils import check_random_state

    rng = default_rng(1)
    draws = stats.norm.rvs(size=n, random_state=rng).sum(), rng.random()
    matrix = sparse.random(8, 8, 0.5, random_state=RandomState(0), data_rvs=rng.standard_normal)
    return draws, matrix.sum(), isinstance(check_random_state(0), np.random.RandomState)


def library_results_are_ndarrays(n):
    from scipy import ndimage

    x = ndimage.sobel(ramp(n, n))
    checks = type(x) is np.ndarray, type(x) in (list, np.ndarray), isinstance(x, np.ndarray)
    return checks, np.ndarray.sum(x), x.view(np.ndarray).shape, np.asarray(x) is x


def dispatch_on_numpys_classes(n):
    from scipy import ndimage
    from sklearn.utils import check_random_state

    name = functools.singledispatch(lambda x: "other")
    name.register(np.ndarray, lambda x: "array")
    name.register(RandomState, lambda x: "generator")
    arrays = [ramp(n), ndimage.sobel(ramp(n)), np.ma.array(ramp(n))]
    return [name(x) for x in (*arrays, RandomState(0), check_random_state(0), 1)]


def result_that_the_library_keeps(n):
    from sklearn.utils import Bunch

    kept = Bunch(x=np.zeros(n * n).tolist())
    kept.x = np.asarray(kept.x)
    x = kept.get("x")
    for _ in range(30):
        x += np.cos(x) * 0 + 1
    return kept.x[-1], kept.get("x") is kept.get("x")


def foreign_function_takes_a_pointer(n):
    x = np.ones(n * n, "u1")
    fill = ctypes.CFUNCTYPE(None, np.ctypeslib.ndpointer("u1"), ctypes.c_int, ctypes.c_size_t)
    fill(ctypes.cast(ctypes.memset, ctypes.c_void_p).value)(x, 7, 5)
    return int(x.sum())


def numba_compiles_what_its_module_imports(n):
    import jitted

    return jitted.halved_samples(n)


def skimage_builds_a_tree(n):
    from skimage.morphology import max_tree

    return [part.sum() for part in max_tree(np.arange(16, dtype="u1").reshape(4, 4))]


def labelled_arrays(n):
    import xarray

    data = xarray.DataArray(ramp(n, 2), {"t": np.arange(n), "k": np.arange(2.0)}, ("t", "k"))
    picked = data.sel(t=np.array([1, 3])).sum().item(), data.isel(t=np.arange(2)).shape
    means = data.groupby(data.t % 2).mean().values.sum().round(6)
    return picked, means, data.to_dataframe("v").v.nunique(), data.interp(k=0.5).sum().item()


def chunked_arrays(n):
    import dask.array

    chunked = dask.array.from_array(ramp(n, n), chunks=n // 2)
    return (chunked @ chunked.T + np.ones(n)).mean().compute(scheduler="sync").round(3)


def contours_and_streams(n):
    from matplotlib.figure import Figure

    figure = Figure()
    axes, (y, x) = figure.subplots(), np.mgrid[:8, :8] / 8
    levels = axes.contourf(x, y, np.sin(x * y)).levels
    axes.streamplot(x, y, y, -x, density=0.2)
    axes.quiver(x, y, y, -x)
    figure.savefig(io.BytesIO(), format="raw", dpi=20)
    return levels


def pickles_open_anywhere(n):
    import cloudpickle
    import joblib
    from scipy import ndimage

    class Holder:
        x = ramp(n)

        def total(self):
            rng = default_rng(1)
            return ndimage.sum(np.linalg.norm(self.x) * self.x[1:]) + rng.random()

    things = [np.sum, np.sin, np.linalg.norm, np.ndarray, np.load, np.random.rand, default_rng]
    things += [RandomState, RandomState(1), np.random.Generator, ramp(n)[::2], ramp(n).sum()]
    things += [np.add.reduce, np.vectorize(abs), np.testing.assert_allclose, np.iinfo("u1")]
    dumped, saved = io.BytesIO(), io.BytesIO()
    joblib.dump(collections.deque([*things, ramp(n)]), dumped)
    np.save(saved, {"x": ramp(n)})
    by_value = cloudpickle.dumps(Holder())
    files = [pickle.dumps(things), dumped.getvalue(), saved.getvalue(), by_value]
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).total().round(3))"
    opened = subprocess.run([sys.executable, "-c", code], input=by_value, capture_output=True)
    return [b"clarray" in file for file in files], opened.stdout, opened.stderr


def copies_of_functions_are_themselves(n):
    return [copy.deepcopy(x) is x for x in (np.sum, np.sin, np.ndarray, default_rng)]


def modules_list_their_functions(n):
    listed = [name for name, x in vars(np.linalg).items() if callable(x) and name[0] != "_"]
    return sorted(listed), "fft2" in vars(np.fft), np.linalg.eig(np.eye(2))[0].dtype


def source_and_variables_are_untouched(n):
    import pandas as pd

    def framed(x):
        frame = pd.DataFrame({"v": x})
        return frame.query("v > @x.mean()").shape, sorted(locals())

    return framed(ramp(n)), inspect.getsource(framed), [x for x in globals() if x[0] in "_@."]
