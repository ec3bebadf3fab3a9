"""Puts the hand-offs into a module's syntax tree. With `H` for `HAND_OFFS`:

| The user's     | Becomes                                                                  |
|----------------|--------------------------------------------------------------------------|
| `a.f(x)`       | `a.f(x) if Guard(("f",)).is_direct(a) else H.result(H.call(a.f, x)())` |
| `a[key]`       | `H.result(H.target(a)[key])`                                             |
| `a.b = x`      | `H.target(a).b = x`, and likewise for `a[key] = x`                       |
| `return x`     | `return H.returned(x)`, and likewise for `yield` and `lambda`            |

In a method `__array__`, `offered` takes the place of `returned`.

Each part is evaluated once and in its order, and no variable is added. What `scopes` shows to be
needless is left out.
"""

import ast
from types import CodeType
from typing import Any

from .appliers import APPLIERS
from .hand_offs import HAND_OFFS, Guard
from .scopes import BUILT_IN, CONTAINER, DEFINED, STANDARD, Scope, defines_method, root_of

# A syntax tree holds only literals. `bound` replaces this one by HAND_OFFS, or by a Guard if it
# is followed by a callee's names.
_PLACEHOLDER = b"\0hand-off\0"
# A guarded call holds its arguments twice, so nesting them doubles the code each time.
_MOST_NESTED_GUARDS = 3
_NEVER_RUN = ("annotation", "returns", "type_params", "pattern")
_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")


def rewritten(tree: Any, is_complete: bool = True, enters_functions: bool = True) -> Any:
    """Changes the tree of a module, or of a part of one if it is not complete."""
    return _Calls(tree, is_complete, enters_functions).generic_visit(tree)


def with_returns_rewritten(tree: Any) -> Any:
    return _Returns(tree, True, True).generic_visit(tree)


def bound(code: CodeType) -> CodeType:
    """Makes the code that was compiled from a rewritten tree ready to run."""
    return code.replace(co_consts=tuple(map(_bound_constant, code.co_consts)))


def _bound_constant(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        return bound(constant)
    if type(constant) is not bytes or not constant.startswith(_PLACEHOLDER):
        return constant
    _, *path = constant.decode().split(" ")
    return HAND_OFFS if constant == _PLACEHOLDER else Guard(tuple(path[1:]))


def _position(node: ast.AST) -> dict[str, Any]:
    return {name: getattr(node, name) for name in _POSITION}


def _hand_off(name: str, at: dict[str, Any], *args: ast.expr, keywords: Any = ()) -> ast.Call:
    start = at | {"end_lineno": at["lineno"], "end_col_offset": at["col_offset"]}
    method = ast.Attribute(ast.Constant(_PLACEHOLDER, **start), name, ast.Load(), **start)
    return ast.Call(method, list(args), list(keywords), **at)


def _around(name: str, node: ast.expr) -> ast.Call:
    return _hand_off(name, _position(node), node)


class _Returns(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, is_complete: bool, enters_functions: bool) -> None:
        whole = ast.Module([ast.Expr(tree.body)], []) if isinstance(tree, ast.Expression) else tree
        self._module = self._scope = Scope(whole, None, is_complete)
        self._enters_functions = enters_functions
        self._is_in_array_method = False

    def generic_visit(self, node: Any) -> Any:
        for field in node._fields:
            if field not in _NEVER_RUN:
                self._visit_field(node, field)
        return node

    def _visit_field(self, node: Any, field: str) -> None:
        value = getattr(node, field, None)
        if isinstance(value, list):
            value[:] = [self.visit(x) if isinstance(x, ast.AST) else x for x in value]
        elif isinstance(value, ast.AST):
            setattr(node, field, self.visit(value))

    def visit_Constant(self, node: Any) -> Any:
        return node

    visit_Name = visit_TypeAlias = visit_Constant

    def _visit_definition(self, node: Any) -> Any:
        for field in ("decorator_list", "args", "bases", "keywords"):
            self._visit_field(node, field)
        if self._enters_functions:
            outer = self._scope, self._is_in_array_method
            self._scope = Scope(node, self._scope)
            self._is_in_array_method = getattr(node, "name", None) == "__array__"
            if isinstance(node, ast.Lambda):
                node.body = self._returned(node.body)
            else:
                self._visit_field(node, "body")
            self._scope, self._is_in_array_method = outer
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = visit_ClassDef = _visit_definition

    def _visit_comprehension(self, node: Any) -> Any:
        outer, self._scope = self._scope, Scope(node, self._scope)
        self.generic_visit(node)
        self._scope = outer
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_comprehension

    def visit_Return(self, node: Any) -> Any:
        if node.value is not None:
            node.value = self._returned(node.value)
        return node

    visit_Yield = visit_Return

    def _returned(self, node: ast.expr) -> Any:
        if self._is_in_array_method:
            return _around("offered", self.visit(node))
        return self.visit(node) if self._is_plain(node) else _around("returned", self.visit(node))

    def _is_plain(self, node: ast.AST | None) -> bool:
        """Whether the value surely holds nothing that a library must get in another form."""
        match node:
            case None | ast.Constant() | ast.JoinedStr() | ast.Slice():
                return True
            case ast.Tuple():
                return all(map(self._is_plain, node.elts))
        return self._scope.is_number(node)


class _Calls(_Returns):
    _guards = 0  # how deeply they nest in what has been visited of the present call

    def visit_Call(self, node: ast.Call) -> Any:
        if self._is_surely_direct(node.func) and not _may_apply(node):
            return self.generic_visit(node)
        has_arrays = not all(map(self._is_plain, [*node.args, *(x.value for x in node.keywords)]))
        path, at = _path_of(node.func), self._position_of_call(node)
        outer_guards, self._guards = self._guards, 0
        self.generic_visit(node)
        guards, self._guards = self._guards, max(self._guards, outer_guards)
        handing = _hand_off("result", at, _prepared(node, at) if has_arrays else node)
        if path is None or guards >= _MOST_NESTED_GUARDS:
            return handing
        self._guards = max(guards + 1, outer_guards)
        root, names = path
        start = _position(root)
        guard: Any = _hand_off("is_direct", start, root)
        guard.func.value.value = b" ".join([_PLACEHOLDER, *map(str.encode, (root.id, *names))])
        return ast.IfExp(guard, node, handing, **start)

    def _is_surely_direct(self, callee: ast.expr) -> bool:
        if isinstance(callee, ast.Name):
            return self._scope.holds(callee.id) in (DEFINED, STANDARD, BUILT_IN)
        if not isinstance(callee, ast.Attribute):
            return False
        if isinstance(callee.value, ast.Constant):
            return True
        holds = self._holds(callee.value)
        if isinstance(holds, ast.ClassDef):
            return defines_method(holds, callee.attr)
        root = root_of(callee)
        return holds is CONTAINER or (root is not None and self._scope.holds(root) is STANDARD)

    def _holds(self, node: ast.expr) -> Any:
        return self._scope.holds(node.id) if isinstance(node, ast.Name) else None

    def _is_own_instance(self, node: ast.expr) -> bool:
        return isinstance(self._holds(node), ast.ClassDef)

    def _position_of_call(self, node: ast.Call) -> dict[str, Any]:
        """In a chain over several lines, Python reports a method's call at the method's name."""
        at, callee = _position(node), node.func
        if isinstance(callee, ast.Attribute) and callee.end_lineno != node.lineno:
            is_starred = any(isinstance(x, ast.Starred) for x in node.args)
            is_starred = is_starred or any(x.arg is None for x in node.keywords)
            if not is_starred and getattr(callee.value, "id", None) not in self._module.imported:
                column = max(0, (callee.end_col_offset or 0) - len(callee.attr))
                at.update(lineno=callee.end_lineno, col_offset=column)
        return at

    def visit_BinOp(self, node: Any) -> Any:
        # In a loop, because a long sum nests more deeply than Python lets functions.
        inner = node
        chain = [inner]
        while isinstance(inner.left, ast.BinOp):
            chain.append(inner := inner.left)
        inner.left = self._operand(inner.left)
        for link in chain:
            link.right = self._operand(link.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        operands = [node.left, *node.comparators]
        is_identity = all(isinstance(x, (ast.Is, ast.IsNot)) for x in node.ops)
        compares_classes = is_identity and any(map(_is_class_of_something, operands))
        operands = list(map(self._operand, operands))
        if compares_classes:
            operands = [_around("kind", operand) for operand in operands]
        node.left, *node.comparators = operands
        return node

    def _operand(self, node: ast.expr) -> Any:
        """What integers pick for arithmetic is nearly always an element, not worth a check."""
        if not isinstance(node, ast.Subscript):
            return self.visit(node)
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if not indices or not all(map(self._scope.is_number, indices)):
            return self.visit(node)
        node.value = self._operand(node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if self._holds(node.value) in (CONTAINER, STANDARD, BUILT_IN):
            return self.generic_visit(node)
        is_read = isinstance(node.ctx, ast.Load)
        needs_target = not is_read or not self._is_plain(node.slice)
        node.value, node.slice = self._operand(node.value), self.visit(node.slice)
        if needs_target:
            node.value = _around("target", node.value)
        return _around("result", node) if is_read else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        needs_target = isinstance(node.ctx, ast.Store) and not self._is_own_instance(node.value)
        node.value = self.visit(node.value)
        if needs_target:
            node.value = _around("target", node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        is_plain = self._is_plain(node.value)
        node.targets = [self._target(target, is_plain) for target in node.targets]
        node.value = self.visit(node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        # What is stored is the result of an operator on the library's own value.
        node.target, node.value = self._target(node.target, True), self._operand(node.value)
        return node

    def _target(self, node: Any, is_value_plain: bool) -> Any:
        is_member = isinstance(node, (ast.Attribute, ast.Subscript))
        if is_member and is_value_plain and self._is_plain(getattr(node, "slice", None)):
            node.value = self._operand(node.value)
            if isinstance(node, ast.Subscript):
                node.slice = self.visit(node.slice)
            return node
        return self.visit(node)


def _may_apply(call: ast.Call) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    if name not in APPLIERS:
        return False
    return APPLIERS[name] is None or any(x.arg == APPLIERS[name] for x in call.keywords)


def _is_class_of_something(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id == "type"
    return isinstance(node, ast.Attribute) and node.attr == "__class__"


def _prepared(call: ast.Call, at: dict[str, Any]) -> ast.Call:
    args = [call.func, *map(_with_items_handed, call.args)]
    return ast.Call(_hand_off("call", at, *args, keywords=call.keywords), [], [], **at)


def _with_items_handed(node: ast.expr) -> ast.expr:
    if not isinstance(node, ast.GeneratorExp):
        return node
    return ast.GeneratorExp(_around("returned", node.elt), node.generators, **_position(node))


def _path_of(callee: ast.expr) -> tuple[ast.Name, tuple[str, ...]] | None:
    """`a` and `("b", "c")` for `a.b.c`, unless the compiler would mangle one of the names."""
    names: tuple[str, ...] = ()
    while isinstance(callee, ast.Attribute):
        if callee.attr.startswith("__") and not callee.attr.endswith("__"):
            return None
        names = (callee.attr, *names)
        callee = callee.value
    return (callee, names) if isinstance(callee, ast.Name) else None
