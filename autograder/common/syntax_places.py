"""Visit each place in a syntax tree, and try another node there."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_UNCHANGED_FIELDS = ("annotation", "returns", "decorator_list", "type_params")


@dataclass(frozen=True)
class Place:
    """Where a node sits in its tree."""

    parent: ast.AST
    field: str
    index: int | None
    node: ast.AST
    statement: ast.stmt

    @property
    def line(self) -> int:
        return int(getattr(self.node, "lineno", self.statement.lineno))

    def put(self, node: ast.AST) -> None:
        if self.index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.index] = node

    @contextmanager
    def holding(self, node: ast.AST) -> Iterator[None]:
        self.put(node)
        try:
            yield
        finally:
            self.put(self.node)


def places_in(parent: ast.AST, statement: ast.stmt) -> Iterator[Place]:
    # The wording of an error is free.
    if isinstance(parent, ast.Raise):
        return
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST) and field not in _UNCHANGED_FIELDS and not is_text(node):
                within = node if isinstance(node, ast.stmt) else statement
                yield Place(parent, field, index, node, within)
                yield from places_in(node, within)


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
