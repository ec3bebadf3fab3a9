"""A graph written out as the steps of one kernel, with its structure apart from its data."""

from typing import TYPE_CHECKING, Any

from .._codegen.body import SCALAR, Step
from .._meta.layout import Layout
from .graph import VIEW, Node, original_of, worth_storing
from .state import state
from .structure import Structure, structure_of
from .thresholds import thresholds

if TYPE_CHECKING:
    from .._runtime.backend import Backend


class Trace:
    __slots__ = (
        "nodes",
        "steps",
        "structure",
        "roots",
        "leaves",
        "scalars",
        "held",
        "views",
        "promised",
        "repeats_work",
    )

    def __init__(self, roots: tuple[Node, ...]) -> None:
        self.nodes: list[Node] = []
        self.leaves: list[Node] = []
        self.scalars: list[bytes] = []
        self.held: list[int] = []  # the pending steps that the user can still see
        self.views: list[Node] = []  # views of pending values; no kernel can run while any is left
        self.promised: tuple[Node, ...] = ()  # the leaves whose buffers are yet to be filled
        self.repeats_work = False
        steps: list[Step] = []
        numbers: dict[Any, int] = {}
        self.roots: tuple[int, ...] = ()
        for root in roots:
            self.roots += (self._visit(root, steps, numbers),)
        self.steps = tuple(steps)
        self.structure: Structure = structure_of(self.steps)

    def fits(self, backend: "Backend", domain: Layout) -> bool:
        """Whether one kernel can take all the arguments."""
        operands = len(self.leaves) + len(self.held) + len(self.roots)
        # Plans drop axes of length 1, but may pad what is left to three.
        rank = domain.ndim if domain.ndim < 4 else max(3, domain.ndim - domain.shape.count(1))
        needed = operands * (16 + 8 * rank) + 24 * rank + 128
        for scalar in self.scalars:
            needed += len(scalar)
        return operands <= thresholds.kernel_operands and needed <= backend.parameter_bytes

    def _visit(self, node: Node, steps: list[Step], numbers: dict[Any, int]) -> int:
        if node in numbers:
            return numbers[node]
        args = node.args
        step: Step
        if len(args) == 2:  # most operations, for which the loop below would be slower
            a, b = args
            step = (
                node.operation,
                SCALAR if type(a) is bytes else self._visit(a, steps, numbers),
                SCALAR if type(b) is bytes else self._visit(b, steps, numbers),
            )
            if type(a) is bytes:
                self.scalars.append(a)
            if type(b) is bytes:
                self.scalars.append(b)
        elif not args or node.operation is VIEW:
            return self._visit_source(node, steps, numbers)
        else:
            step = (node.operation,)
            for arg in args:
                step += (SCALAR if type(arg) is bytes else self._visit(arg, steps, numbers),)
            if SCALAR in step:
                self.scalars += [arg for arg in args if type(arg) is bytes]
        if node.computed and worth_storing(node):
            self.repeats_work = True
        number = numbers[node] = len(steps)
        if (storage := node.owner()) is not None and storage.value is node:
            self.held.append(number)
        steps.append(step)
        self.nodes.append(node)
        return number

    def _visit_source(self, node: Node, steps: list[Step], numbers: dict[Any, int]) -> int:
        if node.args:
            base = node.args[0]
            if base.args:
                base = original_of(base)
            if base.args:
                self.views.append(node)
                numbers[node] = SCALAR
                return SCALAR
            node.owner = base.owner
            node.become_leaf(base.buffer)
            base.note_read()
        node.note_read()
        buffer = node.buffer
        # Equal views of one buffer are loaded once.
        for other in self.leaves:
            is_alike = other.buffer is buffer and other.offset == node.offset
            if is_alike and other.layout is node.layout and other.operation is node.operation:
                return numbers[other]
        if state.promises and buffer in state.promises:
            self.promised += (node,)
        number = numbers[node] = len(steps)
        self.leaves.append(node)
        steps.append((node.operation,))
        self.nodes.append(node)
        return number
