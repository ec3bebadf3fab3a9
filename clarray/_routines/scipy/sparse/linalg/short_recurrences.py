"""Conjugate gradients, and van der Vorst's stabilised biconjugate gradients.

Their coefficients stay on the device. The host waits only for what decides whether to stop.
"""

import math
from typing import Any

import numpy

from ....._array.classes import Array
from ....._array.make import stored
from .system import System, dot, norm, squared_norm

# SciPy's codes for a breakdown.
_RHO_VANISHED, _STEP_VANISHED = -10, -11


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-5,
    atol: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
) -> tuple[Array, int]:
    system = System(A, b, x0, M, rtol, atol, maxiter)
    residual, direction, last_rho = system.first_residual, None, None
    for _ in range(system.most_iterations):
        size = squared_norm(stored(residual))
        if math.sqrt(float(size)) < system.tolerance:
            return system.x, 0
        smoothed = system.precondition(residual)
        rho = dot(residual, smoothed) if system.is_preconditioned else size
        direction = smoothed if direction is None else direction * (rho / last_rho) + smoothed
        image = system.apply(direction)
        alpha, last_rho = rho / dot(direction, image), rho
        system.advance(alpha * direction)
        residual = residual - alpha * image
        if callback:
            callback(system.x)
    return system.x, system.most_iterations


def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-5,
    atol: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
) -> tuple[Array, int]:
    system = System(A, b, x0, M, rtol, atol, maxiter)
    residual = shadow = direction = system.first_residual
    tiny = float(numpy.finfo(shadow.dtype).eps) ** 2
    image: Any = None
    last_rho: Any = None
    alpha: Any = None
    omega: Any = None
    for _ in range(system.most_iterations):
        rho = dot(shadow, stored(residual))
        if norm(residual) < system.tolerance:
            return system.x, 0
        if abs(rho.item()) < tiny:
            return system.x, _RHO_VANISHED
        if omega is not None:
            if abs(omega.item()) < tiny:
                return system.x, _STEP_VANISHED
            direction = (direction - omega * image) * (rho / last_rho * (alpha / omega)) + residual
        first = system.precondition(direction)
        image = system.apply(first)
        projection = dot(shadow, image)
        alpha, last_rho = rho / projection, rho
        halfway = stored(residual - alpha * image)
        size = norm(halfway)
        if projection.item() == 0:
            return system.x, _STEP_VANISHED
        if size < system.tolerance:
            system.advance(alpha * first)
            return system.x, 0
        second = system.precondition(halfway)
        correction = system.apply(second)
        omega = dot(correction, halfway) / squared_norm(correction)
        system.advance(alpha * first + omega * second)
        residual = halfway - omega * correction
        if callback:
            callback(system.x)
    return system.x, system.most_iterations
