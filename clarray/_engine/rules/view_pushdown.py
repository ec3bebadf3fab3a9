"""Computing on a view of a pending value without storing it: the view moves down to the leaves."""

from ..._meta.layout import Layout, dense
from ..._meta.views import compose
from ..graph import VIEW, Node, new_node, nodes_below, worth_storing
from ..thresholds import thresholds


def should_push(base: Node, views: int, domain_size: int, used_directly: bool) -> bool:
    """Whether `views` copies of `base`, each computed over the domain, beat storing it once."""
    if not worth_storing(base):
        return views <= thresholds.pushed_nodes
    is_light = views * base.weight <= thresholds.light_weight
    if used_directly or (views * domain_size > base.layout.size and not is_light):
        return False
    nodes = [node for node in nodes_below(base) if node.args]
    if views * len(nodes) > thresholds.pushed_nodes:
        return False
    return not any(node.computed and worth_storing(node) for node in nodes)


def pushed(base: Node, view: Layout, offset: int) -> Node | None:
    """A graph that computes the view of `base`, or None where strides cannot express it."""
    if view.dtype != base.layout.dtype:
        return None
    return _push(base, (base.layout, view, offset), {})


def _push(node: Node, move: tuple[Layout, Layout, int], copies: dict[Node, Node]) -> Node | None:
    if node.operation.name == "table":
        return node
    if node.args and node.operation is not VIEW:
        args = []
        for arg in node.args:
            copy = arg if type(arg) is bytes else copies.get(arg) or _push(arg, move, copies)
            if copy is None:
                return None
            args.append(copy)
        layout = dense(node.layout.dtype, move[1].shape)
        copy = new_node(node.operation, tuple(args), layout, node.weight, node.oldest)
    else:
        moved = compose(node.layout, *move)
        if moved is None:
            return None
        copy = new_node(node.operation, node.args, moved[0], node.weight, node.oldest)
        copy.offset, copy.buffer, copy.owner = node.offset + moved[1], node.buffer, node.owner
        node.note_read()
    copies[node] = copy
    return copy
