"""Reductions along rows that have their result's buffer, but have not run yet.

What follows such a reduction often reads the same rows again, as in a softmax, and then one kernel
can do both. To the graph the result is a leaf like any other. Whatever is about to read a buffer
keeps its promise first, and a write keeps them all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._meta.reducers import Reducer
from .graph import Node

if TYPE_CHECKING:
    from .._runtime.backend import Backend


@dataclass(slots=True, eq=False)
class Promise:
    backend: "Backend"
    root: Node  # casts the operand for the reducer; no view of a pending value is below it
    reducer: Reducer
    result: Node
    # Runs it in a reduction's own kernel, with the given root.
    run_alone: Callable[[Node], object]


# Oldest first, so that each comes after those whose results it reads.
promises: list[Promise] = []


def make(promise: Promise) -> None:
    promises.append(promise)
    promise.result.buffer.promise = promise


def mark_kept(promise: Promise) -> None:
    promise.result.buffer.promise = None
    if promise in promises:
        promises.remove(promise)
