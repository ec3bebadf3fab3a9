"""What a module's own statements settle about its variables, which spares checks at run time."""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._meta.origins import FOREIGN_CALLS

# What a variable always holds. The ClassDef of a DEFINED class stands for an instance of it.
NUMBER = "a number"
DEFINED = "a function or class that is defined here, on no library's base"
STANDARD = "a part of the standard library"
BUILT_IN = "a built-in"
CONTAINER = "a list, dict or set"
UNKNOWN = "anything"

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_GIVING_NUMBERS = ("int", "float", "len", "bool")


class _Instance(NamedTuple):
    definition: ast.AST


class Scope:
    """A module, function, class or comprehension."""

    def __init__(self, node: Any, parent: "Scope | None", is_complete: bool = True) -> None:
        """A module is not complete if other code binds its names, as a notebook's cells do."""
        self.node = node
        self.parent = parent
        self._is_complete = is_complete
        # For each name, what it is given: a verdict, or a node from which to work one out.
        self._bindings: defaultdict[str, list[Any]] = defaultdict(list)
        self._verdicts: dict[str, Any] = {}
        self._shared: set[str] = parent._shared if parent else _shared_names(node)
        self.imported: set[str] = set()
        if isinstance(node, COMPREHENSIONS):
            for loop in node.generators:
                self._bind_loop(loop)
            return
        if isinstance(node, (*FUNCTIONS, ast.Lambda)):
            self._bind_parameters(node)
        for child in node.body if isinstance(node.body, list) else [node.body]:
            self._collect(child)

    def holds(self, name: str) -> Any:
        if name in self._shared or not self._is_complete:
            return UNKNOWN
        if name not in self._bindings:
            outer = self._outer()
            return outer.holds(name) if outer else BUILT_IN if name in vars(builtins) else UNKNOWN
        if name not in self._verdicts:
            self._verdicts[name] = UNKNOWN  # for a definition in terms of itself
            self._verdicts[name] = self._verdict(name)
        return self._verdicts[name]

    def is_number(self, node: ast.AST, assumed: str | None = None) -> bool:
        """`assumed` names a variable that counts as one."""
        match node:
            case ast.Constant():
                return isinstance(node.value, (int, float))
            case ast.Name():
                return node.id == assumed or self.holds(node.id) is NUMBER
            case ast.BinOp():
                return self.is_number(node.left, assumed) and self.is_number(node.right, assumed)
            case ast.UnaryOp():
                return isinstance(node.op, ast.Not) or self.is_number(node.operand, assumed)
        return any(self.calls_built_in(node, name) for name in _GIVING_NUMBERS)

    def calls_built_in(self, node: ast.AST, name: str) -> bool:
        is_named = isinstance(node, ast.Call) and getattr(node.func, "id", None) == name
        return is_named and self.holds(name) is BUILT_IN

    def _outer(self) -> "Scope | None":
        outer = self.parent
        while outer and isinstance(outer.node, ast.ClassDef):
            outer = outer.parent
        return outer

    def _class_named(self, name: str) -> ast.ClassDef | None:
        if name not in self._bindings:
            return outer._class_named(name) if (outer := self._outer()) else None
        definition, *others = self._bindings[name]
        is_class = isinstance(definition, ast.ClassDef) and not others
        is_sure = is_class and self.holds(name) is DEFINED
        return definition if is_sure and not defines_method(definition, "__new__") else None

    def _verdict(self, name: str) -> Any:
        verdicts = {self._meaning(binding, name) for binding in self._bindings[name]}
        return verdicts.pop() if len(verdicts) == 1 else UNKNOWN

    def _meaning(self, binding: Any, name: str) -> Any:
        if isinstance(binding, str):
            return binding
        if isinstance(binding, _Instance):
            return binding.definition
        if isinstance(binding, ast.Call) and isinstance(binding.func, ast.Name):  # noqa: SIM102
            if definition := self._class_named(binding.func.id):
                return definition
        if isinstance(binding, ast.ClassDef):
            return DEFINED if self._is_plain_class(binding) else UNKNOWN
        if isinstance(binding, (ast.For, ast.comprehension)):
            counter = "range" if isinstance(binding.target, ast.Name) else "enumerate"
            return NUMBER if self.calls_built_in(binding.iter, counter) else UNKNOWN
        if isinstance(binding, _CONTAINERS):
            return CONTAINER
        return NUMBER if self.is_number(binding, name) else UNKNOWN

    def _is_plain_class(self, node: ast.ClassDef) -> bool:
        roots = [root_of(getattr(x, "func", x)) for x in (*node.bases, *node.decorator_list)]
        harmless = (DEFINED, STANDARD, BUILT_IN)
        return not node.keywords and all(x and self.holds(x) in harmless for x in roots)

    def _bind_parameters(self, node: Any) -> None:
        given = node.args
        positional = [*given.posonlyargs, *given.args]
        for parameter in filter(None, [*positional, *given.kwonlyargs, given.vararg, given.kwarg]):
            self._bindings[parameter.arg].append(UNKNOWN)
        owner = self.parent
        if not (owner and owner.parent and isinstance(owner.node, ast.ClassDef) and positional):
            return
        is_method = isinstance(node, FUNCTIONS) and not node.decorator_list
        if is_method and owner.parent._is_plain_class(owner.node):
            self._bindings[positional[0].arg] = [_Instance(owner.node)]

    def _bind_loop(self, loop: Any) -> None:
        target = loop.target
        first, *others = target.elts if isinstance(target, ast.Tuple) and target.elts else [target]
        self._bind(first, loop)
        for other in others:
            self._collect(other)

    def _bind(self, target: ast.AST, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._bindings[target.id].append(value)
        else:
            self._collect(target)

    def _collect(self, node: Any) -> None:
        """Anything that it does not understand counts as binding its names to anything."""
        children: Any = ast.iter_child_nodes(node)
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                self._bindings[node.id].append(UNKNOWN)
            return
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            plain: Any = UNKNOWN if node.decorator_list else DEFINED
            self._bindings[node.name].append(node if isinstance(node, ast.ClassDef) else plain)
            return
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            self._bind_imports(node)
        elif isinstance(node, (ast.Assign, ast.AugAssign)):
            is_update = isinstance(node, ast.AugAssign) and isinstance(node.value, _CONTAINERS)
            for target in getattr(node, "targets", None) or [node.target]:  # type: ignore[union-attr]
                self._bind(target, UNKNOWN if is_update else node.value)
            children = [node.value]
        elif isinstance(node, ast.For):
            self._bind_loop(node)
            children = [node.iter, *node.body, *node.orelse]
        elif isinstance(node, ast.comprehension):
            children = [node.iter, *node.ifs]
        elif isinstance(node, (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            self._bindings[node.name].append(UNKNOWN)
        elif isinstance(node, ast.MatchMapping) and node.rest:
            self._bindings[node.rest].append(UNKNOWN)
        for child in children:
            self._collect(child)

    def _bind_imports(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            module = alias.name if isinstance(node, ast.Import) else node.module or ""
            top = "" if getattr(node, "level", 0) else module.partition(".")[0]
            is_standard = top in sys.stdlib_module_names and top not in FOREIGN_CALLS
            if alias.name == "*":
                self._is_complete = self._is_complete and (is_standard or top == "numpy")
            name = alias.asname or alias.name.partition(".")[0]
            self._bindings[name].append(STANDARD if is_standard else UNKNOWN)
            self.imported.add(name)


def defines_method(definition: ast.ClassDef, name: str) -> bool:
    functions = [x for x in definition.body if isinstance(x, FUNCTIONS) and x.name == name]
    return bool(functions) and not any(x.decorator_list for x in functions)


def root_of(node: ast.AST) -> str | None:
    """The `a` of `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _shared_names(module: ast.AST) -> set[str]:
    """Those that one scope binds in another."""
    declarations = (x for x in _statements(module) if isinstance(x, (ast.Global, ast.Nonlocal)))
    return {name for declaration in declarations for name in declaration.names}


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield child
            yield from _statements(child)
