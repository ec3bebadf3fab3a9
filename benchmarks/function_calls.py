"""The statement that functions.py times for each function, and the operands it names."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy


class Case(NamedTuple):
    name: str
    statement: str  # leaves what it computed in `result`


def extents(n: int) -> dict[str, int]:
    """Lengths for a size of `n` elements. Cubic, quadratic and Python work is capped."""
    side = math.isqrt(n)
    return {
        "n": n,
        "half": n // 2,
        "quarter": n // 4,
        "side": side,
        "fourth_root": max(2, math.isqrt(side)),
        "smooth_side": side if side < 1000 else side // 100 * 100,  # FFTs are slow on large primes
        "product_side": min(side, 1500),
        "factor_side": min(side, 1000),
        "spectral_side": min(side, 600),
        "eigen_side": min(side, 300),
        "tensor_side": max(2, min(math.isqrt(side), 30)),
        "bins": min(side, 100),
        "taps": min(side, 16),
        "degree": min(n, 2000),
        "python_calls": min(n, 10**6),
    }


def operand_makers(n: int) -> dict[str, Callable[[Any], Any]]:
    """For each name, a function from a random generator to the NumPy array."""
    extent = extents(n)
    side, smooth, tensor = extent["side"], extent["smooth_side"], extent["tensor_side"]
    product, factor = extent["product_side"], extent["factor_side"]
    spectral, eigen = extent["spectral_side"], extent["eigen_side"]
    wide_rows = min(40, side)

    def fractions(*shape: int, dtype: str = "f8") -> Callable[[Any], Any]:
        return lambda rng: rng.uniform(0.05, 0.95, shape).astype(dtype, copy=False)

    def integers(low: int, high: int, *shape: int, dtype: str = "i8") -> Callable[[Any], Any]:
        return lambda rng: rng.integers(low, high, shape, dtype)

    def complexes(*shape: int) -> Callable[[Any], Any]:
        return lambda rng: rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)

    def positive_definite(rows: int, *shape: int) -> Callable[[Any], Any]:
        def make(rng: Any) -> Any:
            noise = rng.uniform(-1, 1, (rows, rows)) / (2 * rows)
            return (noise + noise.T + numpy.eye(rows)).reshape(shape or (rows, rows))

        return make

    return {
        "x": fractions(n),
        "y": fractions(n),
        "work": fractions(n),
        "x32": fractions(n, dtype="f4"),
        "y32": fractions(n, dtype="f4"),
        "left": fractions(n // 2),
        "right": fractions(n // 2),
        "signed": lambda rng: rng.uniform(-10, 10, n),
        "above_one": lambda rng: rng.uniform(1, 10, n),
        "near_one": lambda rng: 1 + rng.uniform(-1, 1, n) / n,
        "gappy": lambda rng: numpy.where(numpy.arange(n) % 10 == 3, numpy.nan, rng.random(n)),
        "gappy_near_one": lambda rng: numpy.where(
            numpy.arange(n) % 10 == 3, numpy.nan, 1 + rng.uniform(-1, 1, n) / n
        ),
        "padded": lambda rng: numpy.pad(rng.uniform(1, 2, n - n // 10 * 2), n // 10),
        "ascending": lambda rng: numpy.linspace(0, 1, n),
        "knots": lambda rng: numpy.linspace(0, 1, extent["bins"]),
        "heights": fractions(extent["bins"]),
        "kernel": fractions(extent["taps"]),
        "cubic": fractions(4),
        "coefficients": fractions(extent["degree"]),
        "divisor": lambda rng: numpy.array([1, 0.5, 0.25]),
        "few": fractions(extent["python_calls"]),
        "z": complexes(n),
        "w": complexes(n),
        "half_spectrum": complexes(n // 2 + 1),
        "z_image": complexes(smooth, smooth),
        "half_image": complexes(smooth, smooth // 2 + 1),
        "image": fractions(smooth, smooth),
        "i": integers(1, 1000, n),
        "j": integers(1, 1000, n),
        "shifts": integers(0, 8, n),
        "labels": integers(0, side, n),
        "other_labels": integers(side // 2, side + side // 2, n),
        "wanted": integers(0, side, side),
        "choices": integers(0, 2, n),
        "places": integers(0, n, n),
        "some_places": integers(0, n, max(2, n // 100)),
        "row_places": integers(0, side, side, side),
        "octets": integers(0, 256, max(1, n // 8), dtype="u1"),
        "mask": lambda rng: rng.permutation(numpy.arange(n) % 2 == 0),
        "other_mask": lambda rng: rng.random(n) < 0.5,
        "all_true": lambda rng: numpy.ones(n, bool),
        "all_false": lambda rng: numpy.zeros(n, bool),
        "same_x": fractions(n),
        "m": fractions(side, side),
        "m2": fractions(side, side),
        "v": fractions(side),
        "quadrant": fractions(max(1, side // 2), max(1, side // 2)),
        "patch": fractions(extent["fourth_root"], extent["fourth_root"]),
        "cube": fractions(max(1, side // 2), max(1, side // 2), 4),
        "points": fractions(max(4, n // 3), 3),
        "other_points": fractions(max(4, n // 3), 3),
        "series": fractions(min(side, 10), n // min(side, 10)),
        "wide": integers(0, 2, wide_rows, min(8 * n // wide_rows, 20_000)),
        "two_by_two": positive_definite(2),
        "two_by_twos": fractions(min(max(1, n // 4), 50_000), 2, 2),
        "p": fractions(product, product),
        "q": fractions(product, product),
        "system": positive_definite(factor),
        "sides": fractions(factor),
        "symmetric": positive_definite(spectral),
        "general": fractions(spectral, spectral),
        "targets": fractions(spectral),
        "unsymmetric": lambda rng: (  # near a rotation, so that it has complex eigenvalues
            rng.random((eigen, eigen)) + 3 * numpy.roll(numpy.eye(eigen), 1, 0)
        ),
        "polynomial": fractions(eigen),
        "tensor": positive_definite(tensor**2, *[tensor] * 4),
        "tensor_sides": fractions(tensor, tensor),
        "chances": lambda rng: numpy.array([0.1, 0.2, 0.3, 0.4]),
        "covariance": positive_definite(4),
    }


# Operands made from one stream are equal, so that a comparison cannot stop early.
SAME_STREAM = {"same_x": "x"}
# Operands that are not arrays: the array they come from, and the conversion.
CONVERTED: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "rows": ("m", lambda np, host: [np.array(row) for row in host]),
    "floats": ("few", lambda np, host: host.tolist()),
    "buffer": ("x", lambda np, host: host.tobytes()),
}

# Arguments, and the functions that are called with them.
TOP_LEVEL = {
    "x": """acos amax amin arccos arcsin arctan arctanh argmax argmin argsort array asanyarray
        asarray asarray_chkfinite ascontiguousarray asin atan atanh atleast_1d atleast_2d atleast_3d
        copy cumsum cumulative_sum diff ediff1d empty_like flip from_dlpack gradient log log10 log1p
        log2 max mean median min ones_like ptp reciprocal sort sqrt std sum trapezoid var
        zeros_like""",
    "signed": """abs absolute arcsinh around asinh cbrt ceil cos cosh deg2rad degrees exp exp2 expm1
        fabs fix floor frexp i0 modf negative positive rad2deg radians rint round sign signbit sin
        sinc sinh spacing square tan tanh trunc unwrap""",
    "above_one": "acosh arccosh",
    "gappy": """isfinite isinf isnan isneginf isposinf nan_to_num nanargmax nanargmin nancumsum
        nanmax nanmean nanmedian nanmin nanstd nansum nanvar""",
    "gappy_near_one": "nancumprod nanprod",
    "z": "angle conj conjugate imag iscomplex isreal real real_if_close sort_complex",
    "x, y": """add arctan2 atan2 divide divmod dot equal float_power floor_divide fmax fmin fmod
        greater greater_equal hypot inner isclose less less_equal logaddexp logaddexp2 maximum
        may_share_memory minimum mod multiply nextafter not_equal polyadd polysub pow power
        remainder shares_memory subtract true_divide vdot""",
    "x, same_x": "allclose array_equal array_equiv",
    "signed, x": "heaviside",
    "x, signed": "copysign",
    "i": "bitwise_count bitwise_invert bitwise_not invert",
    "i, j": "bitwise_and bitwise_or bitwise_xor gcd lcm",
    "i, shifts": "bitwise_left_shift bitwise_right_shift left_shift right_shift",
    "x, shifts": "ldexp",
    "labels": "bincount unique unique_all unique_counts unique_inverse unique_values",
    "labels, other_labels": "intersect1d setdiff1d setxor1d union1d",
    "labels, wanted": "isin",
    "(labels, i)": "lexsort",
    "mask": "argwhere count_nonzero flatnonzero logical_not nonzero packbits",
    "mask, other_mask": "logical_and logical_or logical_xor",
    "all_true": "all",
    "all_false": "any",
    "octets": "unpackbits",
    "m": """asfortranarray diag_indices_from diagonal fliplr flipud matrix_transpose permute_dims
        ravel rot90 trace transpose tril tril_indices_from triu triu_indices_from unstack""",
    "m, 0, 1": "moveaxis swapaxes",
    "m, 1": "expand_dims rollaxis",
    "m, -1": "reshape",
    "m[None]": "squeeze",
    "m, v": "matvec",
    "v, m": "vecmat",
    "m, m2": "vecdot",
    "p, q": "matmul",
    "p, q, 1": "tensordot",
    "'ij,ij->i', m, m2": "einsum",
    "'ij,jk,k', m, m2, v": "einsum_path",
    "v": "diag diagflat vander",
    "v, v": "meshgrid outer",
    "wanted, wanted": "ix_",
    "patch, patch": "kron",
    "v, side": "repeat tile",
    "v, (side, side)": "broadcast_to resize",
    "m, v[:, None]": "broadcast_arrays",
    "n": "arange bartlett blackman diag_indices empty hamming hanning ones zeros",
    "n, 2.5": "full kaiser",
    "x, 2.5": "full_like",
    "1, 2, n": "geomspace linspace logspace",
    "side": "eye identity tri tril_indices triu_indices",
    "(side, side)": "indices",
    "side, np.triu": "mask_indices",
    "np.add, (side, side)": "fromfunction",
    "buffer": "frombuffer",
    "[left, right]": "column_stack concat concatenate dstack hstack row_stack stack vstack",
    "left, right": "append",
    "[[quadrant, quadrant], [quadrant, quadrant]]": "block",
    "x, 2": "hsplit split",
    "x, 3": "array_split pad roll",
    "m, [1, side // 2 + 1]": "vsplit",
    "cube, 2": "dsplit",
    "x, half": "argpartition partition",
    "x, 75": "percentile",
    "x, 0.75": "quantile",
    "gappy, 75": "nanpercentile",
    "gappy, 0.75": "nanquantile",
    "x, weights=y": "average",
    "series": "corrcoef cov",
    "x, kernel": "convolve correlate polymul",
    "points, other_points": "cross",
    "x, bins": "histogram histogram_bin_edges",
    "left, right, bins": "histogram2d",
    "points, taps": "histogramdd",
    "x, knots": "digitize",
    "knots, x": "searchsorted",
    "x, knots, heights": "interp",
    "x, 0.25, 0.75": "clip",
    "x, np.float32": "astype",
    "m, requirements='F'": "require",
    "mask, x": "compress extract",
    "mask, x, y": "where",
    "[mask, other_mask], [x, y]": "select",
    "x, [mask], [np.sqrt, 1]": "piecewise",
    "choices, [x, y]": "choose",
    "x, places": "take",
    "m, row_places, 1": "take_along_axis",
    "x, some_places": "delete",
    "x, some_places, 0.5": "insert",
    "(labels, shifts), (side, 8)": "ravel_multi_index",
    "places, (half, 2)": "unravel_index",
    "padded": "trim_zeros",
    "np.sum, 1, m": "apply_along_axis",
    "np.sum, cube, [0, 2]": "apply_over_axes",
    "cubic, x": "polyval",
    "near_one": "cumprod cumulative_prod prod polyder polyint",
    "few, few[::-1], 3": "polyfit",
    "coefficients, divisor": "polydiv",
    "polynomial": "poly roots",
}
LINALG = {
    "system": "cholesky det inv qr slogdet",
    "system, sides": "solve",
    "system, 3": "matrix_power",
    "[system, system, system]": "multi_dot",
    "symmetric": "eigh eigvalsh",
    "general": "cond matrix_rank pinv svd svdvals",
    "general, targets": "lstsq",
    "unsymmetric": "eig eigvals",
    "tensor": "tensorinv",
    "tensor, tensor_sides": "tensorsolve",
    "m": "diagonal matrix_norm matrix_transpose trace",
    "x": "norm vector_norm",
    "m, m2": "vecdot",
    "p, q": "matmul",
    "p, q, axes=1": "tensordot",
    "v, v": "outer",
    "points, other_points": "cross",
}
FFT = {
    "z": "fft ifft",
    "x": "ihfft rfft",
    "half_spectrum": "hfft irfft",
    "z_image": "fft2 fftn ifft2 ifftn",
    "image": "fftshift ifftshift rfft2 rfftn",
    "half_image": "irfft2 irfftn",
    "n": "fftfreq rfftfreq",
}
RANDOM = {
    "n": """bytes permutation rand randn random random_sample ranf sample standard_cauchy
        standard_exponential standard_normal""",
    "3.0, n": """chisquare exponential pareto poisson power rayleigh standard_gamma standard_t
        weibull zipf""",
    "0.3, n": "geometric logseries",
    "2.0, 3.0, n": """beta f gamma gumbel laplace logistic lognormal noncentral_chisquare normal
        uniform vonmises wald""",
    "10, 0.3, n": "binomial negative_binomial",
    "0, 1000, n": "randint random_integers",
    "3.0, 5.0, 2.0, n": "noncentral_f",
    "0.0, 1.0, 3.0, n": "triangular",
    "20, 30, 5, n": "hypergeometric",
    "x, n": "choice",
    "chances, quarter": "dirichlet",
    "20, chances, quarter": "multinomial",
    "chances, covariance, quarter": "multivariate_normal",
}
EMATH = {
    "signed": "arccos arcsin arctanh log log10 log2 sqrt",
    "3, signed": "logn",
    "signed, 0.5": "power",
}
STRIDE_TRICKS = {"x, (half, 2), (16, 8)": "as_strided", "x, 3": "sliding_window_view"}
# The array and the arguments, and the methods that are called so.
METHODS = {
    ("x", ""): "argmax argmin argsort byteswap copy cumsum max mean min std sum var",
    ("near_one", ""): "cumprod prod",
    ("all_true", ""): "all",
    ("all_false", ""): "any",
    ("mask", ""): "nonzero",
    ("z", ""): "conj conjugate",
    ("m", ""): "diagonal flatten ravel trace transpose",
    ("m[None]", ""): "squeeze",
    ("m", "0, 1"): "swapaxes",
    ("m", "-1"): "reshape",
    ("p", "q"): "dot",
    ("v", "side"): "repeat",
    ("x", "half"): "argpartition item",
    ("x", "np.float32"): "astype getfield",
    ("x", "np.int64"): "view",
    ("x", "0.25, 0.75"): "clip",
    ("x", "2"): "round",
    ("x", "mask"): "compress",
    ("x", "places"): "take",
    ("x", "x.device"): "to_device",
    ("choices", "[x, y]"): "choose",
    ("knots", "x"): "searchsorted",
}
# A statement, and the array it writes. Those whose time depends on the contents restore them first.
IN_PLACE = {
    "copyto": ("np.copyto(work, x)", "work"),
    "fill_diagonal": ("np.fill_diagonal(m, 1.0)", "m"),
    "place": ("np.place(work, mask, left)", "work"),
    "put": ("np.put(work, places, x)", "work"),
    "put_along_axis": ("np.put_along_axis(m, row_places, m2, 1)", "m"),
    "putmask": ("np.putmask(work, mask, x)", "work"),
    "random.shuffle": ("np.random.shuffle(work)", "work"),
    "ndarray.fill": ("work.fill(0.5)", "work"),
    "ndarray.partition": ("work[...] = x; work.partition(half)", "work"),
    "ndarray.put": ("work.put(places, x)", "work"),
    "ndarray.resize": ("grown = left.copy(); grown.resize(n, refcheck=False)", "grown"),
    "ndarray.setfield": ("work.setfield(0, np.float32)", "work"),
    "ndarray.setflags": ("work.setflags(write=True)", "work"),
    "ndarray.sort": ("work[...] = x; work.sort()", "work"),
    "a+=b": ("x += y", "x"),
}
EXPRESSIONS = {
    "frompyfunc": "np.frompyfunc(abs, 1, 1)(few)",
    "vectorize": "np.vectorize(abs)(few)",
    "array:floats": "np.array(floats)",
    "array:rows": "np.array(rows)",
    "stack:rows": "np.stack(rows)",
    "unique:wide_rows": "np.unique(wide, axis=0)",
    "argpartition:rows": "np.argpartition(m, 2, axis=1)",
    "argpartition:smallest": "np.argpartition(x, 5)[:5]",
    "linalg.pinv:2x2": "np.linalg.pinv(two_by_two)",
    "linalg.pinv:2x2_stack": "np.linalg.pinv(two_by_twos)",
    "interp:scalar": "np.interp(0.3, ascending, x)",
    "multiply:complex": "np.multiply(z, w)",
    "divide:complex": "np.divide(z, w)",
    "abs:complex": "np.abs(z)",
    "exp:complex": "np.exp(z)",
    "add:float32": "np.add(x32, y32)",
    "add:integer": "np.add(i, j)",
    "a+b": "x + y",
    "a*2": "x * 2",
    "a<b": "x < y",
    "a@b": "p @ q",
}


def all_cases() -> list[Case]:
    expressions = dict(EXPRESSIONS)
    modules = {
        "": TOP_LEVEL,
        "linalg.": LINALG,
        "fft.": FFT,
        "random.": RANDOM,
        "emath.": EMATH,
        "lib.stride_tricks.": STRIDE_TRICKS,
    }
    for module, table in modules.items():
        for arguments, names in table.items():
            for name in names.split():
                expressions[module + name] = f"np.{module}{name}({arguments})"
    for (array, arguments), names in METHODS.items():
        for name in names.split():
            expressions[f"ndarray.{name}"] = f"{array}.{name}({arguments})"
    cases = [Case(name, f"result = {expression}") for name, expression in expressions.items()]
    cases += [Case(name, f"{write}; result = {array}") for name, (write, array) in IN_PLACE.items()]
    return sorted(cases)
