"""The names that a top-level statement may set, as far as its source shows."""

import ast
from collections.abc import Iterator

ANY_NAME = "*"
# With these, code can reach or set a name without spelling it.
INDIRECT = {"__main__", "eval", "exec", "globals", "locals", "modules", "setattr", "vars"}


def names_set_by(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Lesson"))):  # it gets `globals()`
            yield name
            return
    at_top_level = not isinstance(statement, ast.FunctionDef)
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, context):
                if name in INDIRECT:
                    yield ANY_NAME
                elif at_top_level and not isinstance(context, ast.Load):
                    yield name
            case ast.Global(names):
                yield from names
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store()):
                if at_top_level or isinstance(node, ast.Attribute):
                    yield from (one.id for one in ast.walk(node) if isinstance(one, ast.Name))
            case ast.alias(name, alias) if at_top_level:
                yield (alias or name).partition(".")[0]
            case _ if at_top_level and isinstance(named := getattr(node, "name", None), str):
                yield named  # a function, a class, or a name after `except ... as`
