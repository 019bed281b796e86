"""Questions about a learner's source. They inform messages; only behaviour decides a verdict."""

import ast
import threading
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import Any, TypeVar

from .model import Definition, Subject

Node = TypeVar("Node")
LOOPS = (ast.For, ast.While)

# Before Python 3.11.8, two threads that build syntax trees at once can corrupt a shared counter.
_parsing = threading.Lock()


def parse(source: str) -> ast.Module:
    with _parsing:
        return ast.parse(source)


def is_stub(node: ast.stmt) -> bool:
    """A function with nothing in it but a docstring and a placeholder."""
    return isinstance(node, ast.FunctionDef) and all(map(_is_placeholder, node.body))


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case (
            ast.Pass()
            | ast.Expr(ast.Constant(str() | None))
            | ast.Return(None | ast.Constant(None))
        ):
            return True
        case ast.Expr(ast.Constant(value)):
            return value is ...
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def callee(node: ast.AST) -> str:
    """`sum` for both `sum(...)` and `np.sum(...)`; empty for anything but a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def imports(node: ast.AST) -> list[str]:
    """The modules that an import names, with what it takes from them, which may be modules too."""
    match node:
        case ast.Import(aliases):
            return [alias.name for alias in aliases]
        case ast.ImportFrom(str(module), aliases):
            return [module, *(f"{module}.{alias.name}" for alias in aliases)]
    return []


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that can affect a result: prints and annotations are left out."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.Name | ast.Constant):
            waiting += [
                child
                for child in ast.iter_child_nodes(node)
                if type(child) is not ast.arg and not _only_prints(child)
            ][::-1]


def _only_prints(node: ast.AST) -> bool:
    if type(node) is ast.If and not node.orelse:
        return all(type(line) is ast.Expr and _only_prints(line.value) for line in node.body)
    return type(node) is ast.Call and callee(node) == "print"


def names(node: ast.AST, context: type = ast.Load) -> list[ast.Name]:
    return [n for n in walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def outside_names(node: ast.stmt) -> list[ast.Name]:
    """The names that a function reads without having set them."""
    local = {name.id for name in names(node, ast.Store)}
    local |= {arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)}
    return [name for name in names(node) if name.id not in local]


def parameters(node: ast.AST) -> list[str]:
    signature = next((n for n in ast.walk(node) if isinstance(n, ast.arguments)), None)
    return [arg.arg for arg in signature.posonlyargs + signature.args] if signature else []


def appended_to_itself(node: ast.AST) -> str:
    """The name of such a list. NumPy would take for ever to make an array of it."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name), "append"), [ast.Name(item)]) if name == item:
            return name
    return ""


def reachable(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        new = [other for other in dict.fromkeys(onward(node)) if other not in seen]
        seen.update(new)
        found += new
    return found


def reached_from(subject: Subject, name: str) -> dict[str, Definition]:
    """A function and all the learner's functions that it leads to."""
    found: dict[str, Definition] = {}

    def used_by(candidate: str) -> Iterator[str]:
        if definition := subject.definition(candidate):
            found[candidate] = definition
            yield from (used.id for used in names(definition.node))

    reachable([name], used_by)
    return found


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Compiled code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def mentioned(code: CodeType) -> list[str]:
    """Every global name and attribute in compiled code."""
    return [name for inner in codes_in(code) for name in inner.co_names]


def changed(node: Any, **fields: Any) -> Any:
    """A copy of one node, with other fields."""
    kind: Any = type(node)
    duplicate = kind.__new__(kind)
    vars(duplicate).update(vars(node), **fields)
    return duplicate
