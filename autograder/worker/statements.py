"""Cut a student's file into top-level statements, so that one that fails spares the rest."""

import __future__

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCK_START = re.compile(r"^(?=def |class |import |from |\w+ *=)", re.MULTILINE)
_FLUSH_LEFT = re.compile(r"\n(?=\S)")


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    code: CodeType

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports_from(self) -> str:
        return (self.node.module or "") if isinstance(self.node, ast.ImportFrom) else ""

    @property
    def runs_code(self) -> bool:
        """False for a docstring or a plain `def`, which can neither hang nor crash."""
        node = self.node
        if isinstance(node, ast.FunctionDef):
            defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
            return bool(node.decorator_list) or any(
                not isinstance(default, ast.Constant) for default in defaults
            )
        return not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))

    def names(self) -> Iterator[str]:
        """The names that it would have bound."""
        if isinstance(self.node, _DEFINITIONS):
            yield self.node.name
            return
        for node in ast.walk(self.node):
            if isinstance(node, ast.alias):
                yield node.asname or node.name.partition(".")[0]
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id

    def names_for_later(self) -> set[str]:
        """The names that its functions look up once they are called."""
        names: set[str] = set()
        codes = [self.code]
        for code in codes:
            inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
            codes += inner
            names.update(*(each.co_names for each in inner))
        return names

    def deferred_imports(self) -> Iterator[tuple[str, ast.stmt]]:
        """Dotted names that a function's body imports once it is called."""
        if not isinstance(self.node, _DEFINITIONS):
            return
        for node in ast.walk(self.node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = getattr(node, "module", None) or ""
                yield parent, node
                yield from ((f"{parent}.{alias.name}".lstrip("."), node) for alias in node.names)


def split(source: str, filename: str) -> tuple[list[Statement], tuple[int, str] | None]:
    """Return the statements, and the line and text of a syntax error if there is one.

    After a syntax error the statements are those of the blocks that do parse, because other
    files may import helpers from this one.
    """
    try:
        return _statements(source, filename), None
    except _UNREADABLE as error:
        problem = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        return _salvage(source, filename), (getattr(error, "lineno", None) or 1, problem)


def _salvage(source: str, filename: str) -> list[Statement]:
    statements, line = [], 0
    for block in _BLOCK_START.split(source)[:500]:
        # A sound definition is often followed by the broken statement itself.
        shorter = [block[: cut.start()] for cut in _FLUSH_LEFT.finditer(block)][:10]
        for text in (block, *reversed(shorter), block.partition("\n")[0]):
            try:
                statements += _statements("\n" * line + text, filename)
                break
            except _UNREADABLE:
                continue
        line += block.count("\n")
    return statements


def _statements(source: str, filename: str) -> list[Statement]:
    # Annotations are never evaluated, so a slip in a type hint costs nothing.
    flags = __future__.annotations.compiler_flag
    return [
        Statement(node, compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True))
        for whole in ast.parse(source, filename).body
        for node in _one_name_each(whole)
    ]


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names, single.col_offset = [alias], alias.col_offset
        yield single
