"""Arrays handed to other libraries. Each case takes the side `n` of its arrays."""

import array
import ctypes
import hashlib
import heapq
import io
import pickle
import random
import tempfile

import numpy as np
from only_numpy import ramp


def scipy_fills_its_output(n):
    from scipy import ndimage

    mask = np.ones((n, n), bool)
    mask[2, 2] = False
    ndimage.binary_fill_holes(mask, output=mask)
    return mask.sum()


def scipy_labels_into_its_output(n):
    from scipy import ndimage

    labels = np.zeros(n * n, "i4")
    count = ndimage.label(np.arange(n * n) % 3, output=labels)
    return count, labels.max()


def scipy_filters_into_its_output(n):
    from scipy import ndimage

    out = np.zeros((n, n))
    ndimage.uniform_filter(ramp(n, n), 3, output=out)
    return out.sum()


def blas_updates_in_place(n):
    from scipy.linalg import blas

    y = np.ones(n * n)
    blas.daxpy(ramp(n * n), y, a=2.0)
    return y.sum()


def optimiser_takes_our_gradient(n):
    from scipy.optimize import minimize

    target = ramp(n) / 100
    return (
        minimize(
            lambda x: np.sum((x - target) ** 2),
            np.zeros(n),
            jac=lambda x: 2 * (x - target),
            method="L-BFGS-B",
        )
        .x.round(4)
        .sum()
    )


def krylov_solver_takes_our_operator(n):
    from scipy.sparse.linalg import LinearOperator, gmres

    diagonal = 1 + ramp(n * n) / 251
    operator = LinearOperator((n * n, n * n), matvec=lambda v: diagonal * v, dtype=float)
    return gmres(operator, np.ones(n * n), rtol=1e-10)[0].sum().round(4)


def integrator_takes_our_derivative(n):
    from scipy.integrate import solve_ivp

    rates = 1 + ramp(n) / 251
    return (
        solve_ivp(lambda t, y: -rates * y, (0, 1), np.ones(n), method="LSODA")
        .y[:, -1]
        .sum()
        .round(4)
    )


def sparse_matrix_shares_its_data(n):
    from scipy.sparse import csr_array

    data = np.ones(n * n)
    matrix = csr_array((data, np.arange(n * n), np.arange(n * n + 1)))
    data *= 3
    return matrix.sum()


def estimator_updates_weights_that_we_set(n):
    from sklearn.linear_model import SGDRegressor

    x = np.random.default_rng(0).normal(size=(50 * n, 2))
    y = x @ np.array([2.0, -3.0])
    model = SGDRegressor(random_state=0).partial_fit(x, y)
    model.coef_ = np.zeros(2)
    for _ in range(20):
        model.partial_fit(x, y)
    return model.coef_.round(1)


def estimator_normalises_in_place(n):
    from sklearn.preprocessing import normalize

    x = 1 + ramp(n, n)
    normalize(x, copy=False)
    return x.max().round(6)


def parameter_grid_of_arrays(n):
    from sklearn.model_selection import ParameterGrid

    return len(ParameterGrid({"C": np.logspace(0, 1, n), "gamma": np.linspace(0, 1, 3)}))


def series_can_be_written(n):
    import pandas as pd

    series = pd.Series(np.zeros(n * n))
    series[0] = 4
    return series.sum()


def frame_plus_array(n):
    import pandas as pd

    return (pd.DataFrame(ramp(n, n)) + np.ones((n, n))).sum().sum()


def frame_masked_by_array(n):
    import pandas as pd

    frame = pd.DataFrame(ramp(n, n))
    frame[np.eye(n, dtype=bool)] = -1
    return frame.sum().sum()


def frame_grouped_by_array(n):
    import pandas as pd

    return pd.DataFrame({"v": ramp(n * n)}).groupby(np.arange(n * n) % 3).sum().to_numpy()


def frame_with_two_index_arrays(n):
    import pandas as pd

    return pd.DataFrame({"v": ramp(n)}, index=[np.arange(n), np.arange(n) % 2]).index.nlevels


def frame_indexed_by_array(n):
    import pandas as pd

    return pd.DataFrame({"v": ramp(n)}).set_index(np.arange(n) * 2).index[-1]


def frame_without_rows(n):
    import pandas as pd

    return pd.DataFrame(np.zeros((0, n))).shape


def frame_column_assigned(n):
    import pandas as pd

    frame = pd.DataFrame({"v": ramp(n * n)})
    frame["w"] = np.sqrt(ramp(n * n))
    frame.loc[0, "w"] = 5.0
    return frame["w"].sum().round(4), str(frame["w"].dtype)


def series_applies_our_function(n):
    import pandas as pd

    return str(pd.Series([1.0, 2.0]).apply(lambda v: np.where(v > 1, 1, 0)).dtype)


def pandas_unique(n):
    import pandas as pd

    return len(pd.unique(ramp(n * n)))


def opencv_reads(n):
    import cv2

    return int(cv2.blur(ramp(n, n, dtype="u1"), (3, 3)).sum())


def opencv_draws(n):
    import cv2

    canvas = np.zeros((n, n), "u1")
    cv2.rectangle(canvas, (1, 1), (4, 4), 9, -1)
    return int(canvas.sum())


def opencv_takes_a_list_of_arrays(n):
    import cv2

    return cv2.merge([ramp(n, n, dtype="u1")] * 3).shape


def torch_shares_memory(n):
    import torch

    x = np.zeros(n * n)
    torch.from_numpy(x).add_(2)
    return x.sum()


def torch_copies(n):
    import torch

    return torch.tensor(ramp(n, n)).sum().item()


def hdf5_reads_into(n):
    import h5py

    with h5py.File(io.BytesIO(), "w") as file:
        file["x"] = ramp(n, n)
        out = np.empty((n, n))
        file["x"].read_direct(out)
    return out.sum()


def numba_writes_its_argument(n):
    import jitted

    x = ramp(n * n)
    jitted.double(x)
    return x.sum()


def numba_calls_numpy(n):
    import jitted

    return round(jitted.roots(ramp(n * n)).sum(), 4)


def ctypes_writes_through_a_pointer(n):
    x = np.ones(n * n, "u1")
    ctypes.memset(x.ctypes.data, 7, 5)
    return int(x.sum())


def file_reads_into(n):
    x = np.zeros(n * n, "u1")
    io.BytesIO(b"\x03" * 5).readinto(x)
    return int(x.sum())


def bytes_are_hashed(n):
    return hashlib.sha1(ramp(n, n)).hexdigest()


def memoryview_follows_writes(n):
    x = np.zeros(n * n)
    view = memoryview(x)
    x += 1
    return view[3]


def buffer_stays_shared(n):
    raw = array.array("d", bytes(8 * n * n))
    np.asarray(raw)[3] = 5
    return raw[3]


def masked_array_follows_its_data(n):
    x = np.zeros(n * n)
    masked = np.ma.array(x)
    x += 1
    masked[0] = 5
    return masked.sum(), x[0]


def record_view_is_a_view(n):
    x = np.zeros((n * n, 2))
    records = x.view([("a", "f8"), ("b", "f8")])
    records["a"] = 2
    x += 1
    return x.sum(), records["b"].sum()


def subclass_view_is_a_view(n):
    class Tagged(np.ndarray):
        pass

    x = np.zeros(n * n)
    x.view(Tagged)[0] = 3
    return x.sum()


def object_array_holds_the_arrays(n):
    a = np.zeros(n * n)
    np.array([a, np.zeros(2)], dtype=object)[0][0] = 4
    return a.sum()


def parts_of_a_library_result_are_views(n):
    import scipy.fft

    z = scipy.fft.fft([1.0] * n)
    np.imag(z)[:] = 2
    return z.imag.sum()


def enumeration_sees_writes(n):
    x = np.ones(n)
    for (i,), value in np.ndenumerate(x[:-1]):
        x[i + 1] = value + 1
    return x[-1]


def image_library_draws(n):
    from skimage import draw, morphology

    image = np.zeros((n, n), bool)
    image[draw.disk((3, 3), 2)] = True
    return int(morphology.flood_fill(image.astype("u1"), (0, 0), 2).sum())


def pillow_takes_an_image(n):
    from PIL import Image

    return Image.fromarray(ramp(n, n, 3, dtype="u1")).getpixel((1, 1))


def plot_takes_arrays(n):
    from matplotlib.figure import Figure

    axes = Figure().subplots()
    axes.hist([ramp(n), ramp(2 * n)], bins=np.linspace(0, 250, 6))
    axes.errorbar(ramp(n), ramp(n), yerr=np.ones(n))
    axes.scatter(ramp(n), ramp(n), c=np.ones((n, 3)) / 2)
    return len(axes.patches), axes.imshow(ramp(n, n)).get_array().sum()


def pickle_names_only_numpy(n):
    return b"clarray" in pickle.dumps({"x": ramp(n, n), "rng": np.random.default_rng(1)})


def torch_asarray_reads_the_dtype(n):
    import torch

    tensor = torch.asarray(np.ones((n, n)))
    return tuple(tensor.shape), tensor.dtype


def tensor_stays_shared(n):
    import torch

    tensor = torch.zeros(n * n)
    np.asarray(tensor)[0] = 4
    return tensor.sum().item()


def library_shuffles_our_rows(n):
    from sklearn.utils import check_random_state

    rows = np.arange(2 * n).reshape(n, 2)
    check_random_state(1).shuffle(rows)
    return len(set(rows[:, 0].tolist()))


def least_squares_takes_our_jacobian(n):
    from scipy.optimize import least_squares

    return (
        least_squares(lambda x: x - np.arange(3.0), np.ones(3), jac=lambda x: np.eye(3))
        .x.round(4)
        .sum()
    )


def rotation_only_reads(n):
    from scipy.spatial.transform import Rotation

    return Rotation.from_rotvec(np.array([0, 0, 1.0])).apply(ramp(n * n, 3)).sum().round(2)


def host_image_survives_a_numpy_call(n):
    import cv2

    image = cv2.resize(cv2.UMat(ramp(2, 2, dtype="u1")), (n, n)).get()
    return int(cv2.medianBlur(np.clip(image, 1, 5), 3).sum())


def joblib_maps_what_it_saved(n):
    import joblib

    with tempfile.TemporaryDirectory() as folder:
        joblib.dump(np.zeros(n * n), f"{folder}/x")
        joblib.load(f"{folder}/x", mmap_mode="r+")[0] = 7
        return joblib.load(f"{folder}/x").sum()


def frame_takes_arrays_as_labels(n):
    import pandas as pd

    frame = pd.DataFrame(ramp(n, n))
    frame.index = np.arange(n) * 2
    frame.columns = np.arange(n) + 0.5
    return frame.index[-1], frame.columns[-1]


def frame_query_finds_our_variable(n):
    import pandas as pd

    wanted = np.arange(3.0)
    return len(pd.DataFrame({"v": ramp(n)}).query("v in @wanted")), len(wanted)


def duration_times_array(n):
    import pandas as pd

    return (pd.Timedelta("1s") * np.arange(n)).dtype


def hdf5_indexed_by_array(n):
    import h5py

    with h5py.File(io.BytesIO(), "w") as file:
        file["x"] = ramp(n, n)
        return file["x"][np.arange(0, n, 2)].sum()


def standard_library_edits_our_lists(n):
    rows, heap = [np.full(n, k) for k in range(6)], []
    random.Random(0).shuffle(rows)
    heapq.heappush(heap, (1, rows[0]))
    return [int(row[0]) for row in rows], heap[0][1] is rows[0]


def library_result_stays_shared_with_its_tensor(n):
    import torch

    tensor = torch.zeros(n * n)
    x = tensor.numpy()
    for _ in range(300):
        x += np.cos(x) * 0 + 1
    return tensor[-1].item()


def address_outlives_later_work(n):
    x = np.zeros(n * n)
    address = x.ctypes.data
    for _ in range(300):
        x += np.cos(x) * 0 + 1
    return ctypes.c_double.from_address(address).value


def slice_of_a_loan_outlives_it(n):
    import pandas as pd

    x = np.zeros(n * n)
    tail = pd.Series(x, copy=False).to_numpy()[1:]
    for _ in range(300):
        x += np.cos(x) * 0 + 1
    return tail[-1]
