"""A graph written out as the steps of one kernel, with its structure apart from its data."""

from typing import Any

from .._codegen.body import SCALAR, Step
from .graph import VIEW, Node, nobody, worth_storing


class Trace:
    __slots__ = ("nodes", "steps", "roots", "leaves", "scalars", "held", "views", "repeats_work")

    def __init__(self, roots: tuple[Node, ...]) -> None:
        self.nodes: list[Node] = []
        self.leaves: list[Node] = []
        self.scalars: list[bytes] = []
        self.held: list[int] = []  # the pending steps that the user can still see
        self.views: list[Node] = []  # views of pending values; no kernel can run while any is left
        self.repeats_work = False
        steps: list[Step] = []
        numbers: dict[Any, int] = {}
        self.roots = tuple([self._visit(root, steps, numbers) for root in roots])
        self.steps = tuple(steps)

    def _visit(self, node: Node, steps: list[Step], numbers: dict[Any, int]) -> int:
        if node.operation is VIEW:
            base = node.args[0]
            if base.args:
                self.views.append(node)
                numbers[node] = SCALAR
                return SCALAR
            node.owner = base.owner
            node.become_leaf(base.buffer)

        step: list[Any] = [node.operation]
        if node.args:
            scalars: tuple[bytes, ...] = ()
            for arg in node.args:
                if arg.__class__ is bytes:
                    scalars += (arg,)
                    step.append(SCALAR)
                elif arg in numbers:
                    step.append(numbers[arg])
                else:
                    step.append(self._visit(arg, steps, numbers))
            self.scalars += scalars
            if node.computed and worth_storing(node):
                self.repeats_work = True
            if node.owner is not nobody and node.owner() is not None and node.is_held():
                self.held.append(len(steps))
        else:
            # Equal views of one buffer are loaded once.
            identity = (node.operation, node.buffer, node.layout, node.offset)
            if identity in numbers:
                return numbers[identity]
            numbers[identity] = len(steps)
            self.leaves.append(node)
        number = numbers[node] = len(steps)
        steps.append(tuple(step))
        self.nodes.append(node)
        return number
