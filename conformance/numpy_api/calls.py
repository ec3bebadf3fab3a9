"""What the coverage report calls each function with, and which ones belong on the host."""

from typing import Any


def operands(np: Any) -> dict[str, Any]:
    """The names that the calls below can use."""
    return {
        "np": np,
        "x": np.array([0.25, 0.5, 0.75]),
        "m": np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]]),
        "i": np.array([2, 0, 1]),
        "b": np.array([True, False, True]),
        "days": np.array(["2020-01-01"], "M8[D]"),
    }


# A function gets the first of these that NumPy accepts, unless `ARGUMENTS` names it.
USUAL = [
    "m",
    "x",
    "i",
    "m, m",
    "x, x",
    "i, i",
    "3",
    "m, i",
    "m, 1",
    "m, 0, 1",
    "x, x, x",
    "m, i, 1",
    "",
]
# Methods are called on `m`, but for these, which are called on `i`.
NEED_INDICES = {"ndarray.choose", "ndarray.searchsorted"}
USUAL_FOR_METHODS = ["", "1", "0, 1", "b", "m"]
USUAL_FOR_RANDOM = [f"{given}size=3" for given in ("", "2, ", "0.5, ", "2, 0.5, ", "2, 2, 2, ")]
USUAL_FOR_RANDOM += ["3", "x"]

ARGUMENTS = {
    "apply_along_axis": "np.sum, 0, m",
    "apply_over_axes": "np.sum, m, 0",
    "array_split": "m, 2",
    "astype": "x, int",
    "block": "[[m, m]]",
    "broadcast_to": "x, (2, 3)",
    "choose": "i, m",
    "clip": "m, 1, 2",
    "compress": "b, x",
    "dsplit": "m[None], 3",
    "einsum": "'ij,jk', m, m",
    "einsum_path": "'ij,jk', m, m",
    "frombuffer": "bytes(8)",
    "fromfunction": "np.add, (2, 2)",
    "full": "3, 1.0",
    "indices": "(2, 3)",
    "kaiser": "3, 2.0",
    "ldexp": "x, i",
    "polyfit": "x, x, 1",
    "ndarray.searchsorted": "i",
    "linalg.multi_dot": "[m, m, m]",
    "linalg.tensorinv": "m, 1",
    "mask_indices": "3, np.triu",
    "ndarray.astype": "int",
    "ndarray.choose": "m",
    "ndarray.getfield": "'f4'",
    "ndarray.item": "0",
    "ndarray.reshape": "-1",
    "ndarray.setfield": "0, 'f4'",
    "ndarray.to_device": "m.device",
    "piecewise": "x, [b], [np.sqrt, 1]",
    "put_along_axis": "x, i, 0, 0",
    "random.dirichlet": "x, 3",
    "random.multinomial": "5, x / 2, 3",
    "random.multivariate_normal": "x, m, 3",
    "random.triangular": "0, 1, 2, 3",
    "ravel_multi_index": "(i, i), (3, 3)",
    "reshape": "m, -1",
    "select": "[b], [x]",
    "unpackbits": "i.astype('u1')",
    "unravel_index": "i, (2, 2)",
    "where": "b, x, 0",
}

# NumPy's own work by nature, with the arguments to call it with. Files are written before they
# are read.
ON_HOST = {
    "Files and iterators": {
        "save": "'a.npy', m",
        "savez": "'a.npz', m",
        "savez_compressed": "'a.npz', m",
        "savetxt": "'a.txt', m",
        "ndarray.tofile": "'a.bin'",
        "ndarray.dump": "'a.pickle'",
        "ndarray.dumps": "",
        "ndarray.tobytes": "",
        "ndarray.tolist": "",
        "load": "'a.npy'",
        "loadtxt": "'a.txt'",
        "genfromtxt": "'a.txt'",
        "fromfile": "'a.bin'",
        "fromregex": "'a.txt', '(4)', [('n', int)]",
        "fromstring": "'1 2', sep=' '",
        "fromiter": "range(3), float",
        "nested_iters": "m, [[0], [1]]",
    },
    "Text": {
        **dict.fromkeys(["array2string", "array_repr", "array_str"], "m"),
        **dict.fromkeys(["format_float_positional", "format_float_scientific"], "x[0]"),
        **dict.fromkeys(["binary_repr", "base_repr"], "i[0]"),
    },
    "Dates": {
        **dict.fromkeys(["is_busday", "datetime_as_string", "isnat"], "days"),
        "busday_count": "days, days",
        "busday_offset": "days, i",
        "datetime_data": "days.dtype",
    },
    "`numpy.matrix`, a host subclass": {"asmatrix": "m", "bmat": "[[m, m]]"},
}

# These see no array data, so there is nothing to count.
WITHOUT_DATA = {
    "Dtypes and shapes": (
        "broadcast_shapes can_cast common_type iscomplexobj isdtype isfortran isrealobj isscalar "
        "issubdtype iterable min_scalar_type mintypecode ndim promote_types result_type shape size "
        "typename"
    ),
    "Settings and information": (
        "get_include get_printoptions getbufsize geterr geterrcall info printoptions "
        "set_printoptions setbufsize seterr seterrcall show_config show_runtime test"
    ),
    "Random state": "random.default_rng random.get_state random.seed random.set_state",
}

# Why each function that computes on numeric arrays with NumPy does so.
REASONS = {
    "frompyfunc": "calls a Python function for each element",
    "vectorize": "calls a Python function for each element",
    **dict.fromkeys(["linalg.eig", "linalg.eigvals"], "no kernel for non-symmetric eigenproblems"),
    "roots": "calls `linalg.eigvals`",
    "poly": "calls `linalg.eigvals` for a matrix; from a list of roots it runs on the device",
    **dict.fromkeys(
        ["random.hypergeometric", "random.vonmises", "random.zipf"],
        "sampled by rejection, with no kernel of its own",
    ),
    "random.random_integers": "deprecated; `random.randint` runs on the device",
}
# These two make the function that computes, which is called with `x`.
ARGUMENTS |= {"frompyfunc": "abs, 1, 1)(x", "vectorize": "abs)(x"}
