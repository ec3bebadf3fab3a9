import pickle

import numpy
import pytest

import clarray
from tests.routines.scipy.support import agrees, is_scipys, on_device
from tests.support import assert_same, held, sample, to_device

sparse = pytest.importorskip("scipy.sparse")


def uneven(rows, columns, dtype="f8"):
    """Runs of empty rows, many short ones, and some that span several tiles."""
    rng = numpy.random.default_rng(0)
    lengths = numpy.minimum(rng.zipf(1.7, rows) - 1, columns)
    lengths[[0, -1]], lengths[rows // 3 : rows // 2], lengths[rows // 4] = 0, 0, 3 * columns
    pointers = numpy.append(0, lengths.cumsum()).astype("i4")
    indices = rng.integers(columns, size=pointers[-1], dtype="i4")
    return sparse.csr_array((sample(pointers[-1], dtype), indices, pointers), (rows, columns))


def poisson(side, drift=0):
    line = sparse.diags_array([-1.0 - drift, 2.5, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sparse.kronsum(line, line).astype(held("c16" if type(drift) is complex else "f8"))


@pytest.mark.parametrize("columns", [(), (1,), (3,), (11,)], ids=str)
def test_products(columns, schedules):
    matrix, x = uneven(7001, 6003), sample((12006, *columns))[::-2]
    ours = clarray.scipy.sparse.csr_array(matrix)
    assert_same(on_device(lambda: ours @ to_device(x)), matrix @ x, ulps=64)


@pytest.mark.parametrize("dtypes", [("i4", "i4"), ("?", "?"), ("f4", "c8")], ids=str)
def test_dtypes_of_products(dtypes, schedules):
    matrix, x = uneven(301, 500, dtypes[0]), sample(500, dtypes[1])
    ours = clarray.scipy.sparse.csr_array(matrix)
    assert_same(on_device(lambda: ours.dot(to_device(x))), matrix @ x, ulps=64)


@pytest.mark.parametrize("form", ["coo", "csc", "dia", "lil"])
def test_it_is_made_from_any_matrix_and_uploaded_once(form):
    matrix, x = poisson(20).asformat(form), clarray.asarray(sample(400))
    ours = clarray.scipy.sparse.csr_array(matrix)
    ours @ x
    with clarray.profile() as counted:
        assert (ours.nnz, ours.dtype, ours.shape) == (1920, matrix.dtype, (400, 400))
        result = on_device(lambda: ours @ x)
    assert counted.bytes_to_device == 0
    assert_same(result, matrix @ sample(400), ulps=8)


def test_no_change_to_the_matrix_is_lost():
    theirs, x = poisson(9).tocsr(), sample(81)
    ours, held_data = clarray.scipy.sparse.csr_array(theirs), []
    for change in [
        lambda m: m.data.__imul__(2),
        lambda m: m.setdiag(0),
        lambda m: m.eliminate_zeros(),
        lambda m: m.__setitem__((0, 1), 7),
        lambda m: setattr(m, "data", m.data + 1),
        lambda m: held_data.append(m.data),
        lambda m: held_data.pop(0).fill(3),
    ]:
        change(theirs), change(ours)
        assert_same(on_device(lambda: ours @ to_device(x)), theirs @ x, ulps=8)


def test_the_rest_of_the_matrix_is_scipys():
    theirs, x = poisson(5, 0.5).tocsr(), sample(25)
    ours = pickle.loads(pickle.dumps(clarray.scipy.sparse.csr_array(theirs)))
    assert sparse.issparse(ours)
    assert ((ours @ ours.T + ours * 2) != (theirs @ theirs.T + theirs * 2)).nnz == 0
    assert type(ours @ x) is numpy.ndarray
    assert_same(clarray.asarray(sparse.linalg.spsolve(ours, x)), sparse.linalg.spsolve(theirs, x))
    assert_same(clarray.scipy.sparse.csr_array((3, 25)) @ to_device(x), numpy.zeros(3))
    with pytest.raises(ValueError, match="dimension mismatch"):
        ours @ to_device(x[1:])


SOLVERS = {"cg": 0, "bicgstab": 0.5, "gmres": 0.5}


@pytest.mark.parametrize("name", SOLVERS)
def test_solvers(name):
    matrix, b, name = poisson(13, SOLVERS[name]), sample(169), f"sparse.linalg.{name}"
    jacobi = sparse.diags_array(numpy.linspace(0.1, 0.3, 169, dtype=b.dtype))
    agrees(name, matrix, b, rtol=1e-4, ulps=4096)
    agrees(name, matrix, b[:, None], b[::-1], M=jacobi, maxiter=3, ulps=4096)
    agrees(name, matrix.toarray(), b, "Mb", M=jacobi, atol=0.1, ulps=4096)
    agrees(name, poisson(13, 0j), b + 1j * b[::-1], rtol=1e-3, ulps=4096)


@pytest.mark.needs("float64")
def test_a_long_cycle_of_gmres_keeps_its_basis_orthogonal():
    matrix, b = sparse.diags_array(numpy.geomspace(1, 1e6, 60)), sample(60)
    agrees("sparse.linalg.gmres", matrix, b, rtol=1e-9, restart=60, maxiter=1, ulps=2**22)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cg", {}),
        ("bicgstab", {}),
        ("gmres", {"callback_type": "x", "restart": 4}),
        ("gmres", {"callback_type": "pr_norm", "restart": 4}),
        ("gmres", {"callback_type": "legacy", "restart": 4, "maxiter": 6}),
    ],
)
def test_callbacks_see_what_they_see_in_scipy(name, options):
    matrix, b = poisson(7, SOLVERS[name]), sample(49)

    def seen_in(module):
        seen = []
        solver = getattr(module.linalg, name)
        _, code = solver(
            matrix, b, rtol=1e-3, callback=lambda x: seen.append(numpy.array(x)), **options
        )
        return seen, code

    (got, code), (expected, expected_code) = seen_in(clarray.scipy.sparse), seen_in(sparse)
    assert code == expected_code
    assert_same(clarray.asarray(got), numpy.array(expected), ulps=4096)


def test_a_callbacks_error_is_raised_once():
    calls = []

    def callback(x):
        calls.append(x)
        raise ValueError("enough")

    with pytest.raises(ValueError, match="enough"):
        clarray.scipy.sparse.linalg.cg(poisson(5), to_device(sample(25)), callback=callback)
    assert [type(x) for x in calls] == [clarray.ndarray]


def test_a_solver_uploads_the_matrix_once():
    matrix, b = poisson(30).tocsr(), clarray.asarray(sample(900))
    with clarray.profile() as counted:
        on_device(lambda: clarray.scipy.sparse.linalg.cg(matrix, b))
    assert counted.bytes_to_device <= sum(
        x.nbytes for x in (matrix.data, matrix.indices, matrix.indptr, b)
    )
    assert counted.bytes_to_host < b.nbytes


@pytest.mark.parametrize("name", SOLVERS)
def test_solves_that_are_scipys(name):
    matrix, b, name = poisson(4), sample(16), f"sparse.linalg.{name}"
    is_scipys(name, matrix, b * 0)
    is_scipys(name, matrix, b[1:])
    is_scipys(name, matrix, b, atol=-1)
    is_scipys(name, sparse.linalg.aslinearoperator(matrix), b)
