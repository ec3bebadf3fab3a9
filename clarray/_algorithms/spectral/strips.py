"""The panels of a QR on a GPU, several steps in each launch: see `kernels/spectral/qr_strip.cl`."""

import struct
from typing import NamedTuple

from ..._engine.launch import KernelFile
from ..._engine.plans.common import ceil_div
from ..._engine.script import Place, Script
from .support import group_for_sums, spectral_kernels

# What a work-item holds of a strip: few rows of many columns, or more rows of fewer.
_HELD_BYTES = 512
_OWN_ROWS = 8, 16
_WIDEST = 8
# Each column's group repeats the work on the strip, which only idle compute units do for nothing.
_UNITS_PER_MATRIX = 8


class Strips(NamedTuple):
    script: Script
    kernels: KernelFile
    group: int
    width: int
    a: Place
    triangles: Place
    kept: tuple[Place, ...]

    @staticmethod
    def for_stack(script: Script, a: Place, kept: tuple[Place, ...]) -> "Strips | None":
        """None if the matrices are too many or too tall, or the groups too small."""
        backend, (count, m, n) = script.backend, a.shape
        if count > max(1, backend.compute_units // _UNITS_PER_MATRIX):
            return None
        for own in _OWN_ROWS:
            width = min(_WIDEST, _HELD_BYTES // (own * a.dtype.itemsize))
            group = group_for_sums(backend, a.dtype, width + 1, backend.group_size)
            kernels, group = spectral_kernels(
                backend, a.dtype, "qr_strip", group, OWN=own, STRIP=width
            )
            if width <= group and m <= own * group:
                triangles = script.scratch("triangles", a.dtype, (count, min(m, n), width))
                return Strips(script, kernels, group, width, a, triangles, kept)
        return None

    def factor(self, start: int, end: int) -> None:
        """Steps `start` to `end`, within those columns. `start` is a multiple of the width."""
        for first in range(start, end, self.width):
            width = min(self.width, end - first)
            groups = 1 + end - first - width
            arguments = *self.kept, self._strip(first, width, groups)
            self._launch("reflect_strip", self.a.shape[0] * groups, *arguments)

    def finish(self) -> None:
        groups = ceil_div(self.triangles.layout.size, self.group)
        self._launch("place_triangles", groups, self.a.shape[0], self._strip(0, 0, 0))

    def _strip(self, start: int, width: int, groups: int) -> bytes:
        _, m, n = self.a.shape
        return struct.pack("6q", m * n, m, min(m, n), start, width, groups)

    def _launch(self, name: str, groups: int, *arguments: object) -> None:
        arrays = self.a, self.triangles
        self.script.launch(self.kernels, name, groups, self.group, *arrays, *arguments)
