"""Restarted GMRES, preconditioned on the left. The small least-squares problem is the host's."""

import math
from collections.abc import Iterator
from typing import Any

import numpy
import scipy.linalg

from ....._array.classes import Array
from ....._array.complex_parts import conjugated
from ....._array.convert import copy_into
from ....._array.make import allocate, from_host, stored
from ....._engine.transfer import download
from ....linalg.matmul import matmul
from ...inputs import require
from .system import System, is_count_or_none, norm


class _Cycle:
    """Arnoldi's process, with rotations that keep its Hessenberg matrix triangular."""

    def __init__(self, system: System, residual: Array, basis: Array) -> None:
        self._system, self._basis = system, basis
        self._next = stored(system.precondition(residual))
        self._length = norm(self._next)
        self._triangle = numpy.zeros((basis.shape[0] + 1, basis.shape[0]), basis.dtype)
        self._right_side = numpy.zeros(basis.shape[0] + 1, basis.dtype)
        self._right_side[0] = self._length
        self._rotations: list[numpy.ndarray] = []
        self._skew = self._epsilon = float(numpy.finfo(basis.dtype).eps)
        self.is_exhausted = False

    def steps(self) -> Iterator[Any]:
        """After each, the norm of the preconditioned residual."""
        system, basis = self._system, self._basis
        rotation_for = scipy.linalg.get_lapack_funcs("lartg", dtype=basis.dtype)
        for k in range(basis.shape[0]):
            copy_into(basis[k], self._next * (1 / self._length if self._length else math.inf))
            self._next, column = system.precondition(system.apply(basis[k])), self._triangle[:, k]
            self._orthogonalise(basis[: k + 1], column)
            if self._length <= self._epsilon * numpy.linalg.norm(column):
                column[k + 1], self.is_exhausted = 0, True
            cosine, sine, _ = rotation_for(*self._rotated(column)[k : k + 2])
            rotation = numpy.array([[cosine, sine], [-numpy.conj(sine), cosine]], basis.dtype)
            self._rotations.append(rotation)
            for values in (column, self._right_side):
                values[k : k + 2] = rotation @ values[k : k + 2]
            yield abs(self._right_side[k + 1])
            if self.is_exhausted:
                return

    def _orthogonalise(self, basis: Array, column: numpy.ndarray) -> None:
        """The classical Gram-Schmidt method takes a few launches, whatever the basis's size.

        It magnifies the basis's skew by what cancels. Before that could reach half the digits, a
        second pass takes it out.
        """
        count = basis.shape[0]
        for _ in range(2):
            coordinates = conjugated(matmul(basis, conjugated(self._next)))
            self._next = self._next - matmul(coordinates, basis)
            self._length = column[count] = norm(stored(self._next))
            column[:count] += download(coordinates)
            skew = self._skew * numpy.linalg.norm(column) / self._length
            if skew < math.sqrt(self._epsilon):
                self._skew = float(skew)
                return

    def _rotated(self, column: numpy.ndarray) -> numpy.ndarray:
        for k, rotation in enumerate(self._rotations):
            column[k : k + 2] = rotation @ column[k : k + 2]
        return column

    def finish(self) -> None:
        count = len(self._rotations)
        if self._triangle[count - 1, count - 1] == 0:  # the last vector has added nothing
            count -= 1
        if count:
            triangle, right_side = self._triangle[:count, :count], self._right_side[:count]
            weights = scipy.linalg.solve_triangular(triangle, right_side, check_finite=False)
            basis = self._basis[:count]
            self._system.advance(matmul(from_host(basis._storage.backend, weights), basis))


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-5,
    atol: Any = 0.0,
    restart: Any = None,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
    callback_type: Any = None,
) -> tuple[Array, int]:
    require(callback_type in ("x", "pr_norm", "legacy") or (callback_type is callback is None))
    require(is_count_or_none(restart))
    style = None if callback is None else callback_type
    system = System(A, b, x0, M, rtol, atol, maxiter)
    b, residual, tolerance = system.b, system.first_residual, system.tolerance
    if norm(residual) < tolerance:
        return system.x, 0
    basis = allocate(b._storage.backend, b.dtype, (min(restart or 20, len(b)), len(b)))
    # A cycle sees only the preconditioned residual, so its own target adapts to the true one.
    caution, steps_taken = 1.0, 0
    target = norm(system.precondition(b)) * min(caution, tolerance / system.b_norm)
    for _ in range(system.most_iterations):
        cycle, is_out_of_steps = _Cycle(system, residual, basis), False
        for estimate in cycle.steps():
            if style in ("pr_norm", "legacy"):
                callback(estimate / system.b_norm)
            steps_taken += 1
            is_out_of_steps = style == "legacy" and steps_taken == system.most_iterations
            if estimate <= target or is_out_of_steps:
                break
        cycle.finish()
        size = norm(residual := system.residual())
        if style == "x":
            callback(system.x)
        if size <= tolerance:
            return system.x, 0
        if cycle.is_exhausted or is_out_of_steps:
            break
        least = float(numpy.finfo(b.dtype).eps)
        caution = max(least, caution / 4) if estimate <= target else min(1.0, caution * 1.5)
        target = estimate * min(caution, tolerance / size)
    return system.x, system.most_iterations
