"""What an instructor's solution defines, read without running it."""

import ast
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from autograder.release.reference_code import Function, definitions, is_main_block, names_in


@dataclass(frozen=True)
class Solution:
    module: str
    text: str

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def definitions(self) -> dict[str, ast.stmt]:
        return dict(definitions(self.tree))

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {name: node for name, node in self.definitions.items() if isinstance(node, Function)}

    @cached_property
    def exercises(self) -> list[str]:
        """Public methods, and public functions that take something. Each follows what it needs."""
        public = [name for name, node in self.functions.items() if _is_exercise(name, node)]
        ordered: dict[str, None] = {}

        def add(name: str, waiting: frozenset[str]) -> None:
            for other in public:
                if other not in waiting and other not in ordered and self._needs(name, other):
                    add(other, waiting | {other})
            ordered[name] = None

        for name in public:
            add(name, frozenset({name}))
        return list(ordered)

    def _needs(self, name: str, other: str) -> bool:
        read, owner = self._reads(name), other.rpartition(".")[0]
        if owner and not name.startswith(f"{owner}."):
            return owner in read
        # `predict` follows the `fit` whose attributes it reads.
        fills = _stored([self.functions[other]], ast.Attribute)
        reads_only = owner and not _stored([self.functions[name]], ast.Attribute)
        serves_it = name.rpartition(".")[2] in self._reads(other, through_exercises=True)
        return other.rpartition(".")[2] in read or bool(
            reads_only and fills & read and not serves_it
        )

    def _reads(self, name: str, through_exercises: bool = False) -> set[str]:
        """The names that it reads, and that the helpers which it reaches do."""
        helpers = {
            n: node
            for n, node in self.functions.items()
            if through_exercises or not _is_exercise(n, node)
        }
        read, waiting = set[str](), [self.functions[name]]
        for node in waiting:
            read |= names_in(node.body)
            waiting += [helpers.pop(n) for n in list(helpers) if n.rpartition(".")[2] in read]
        return read

    def with_trials_guarded(self) -> "Solution":
        """Top-level code that calls an exercise would stop the stub from importing."""
        tainted = {name.partition(".")[0] for name in self.exercises}
        tainted |= {n for n, node in self.functions.items() if names_in([node]) & tainted}
        lines, guarded = self.text.split("\n"), []
        for node in self.tree.body:
            if node in self.definitions.values() or is_main_block(node):
                continue
            if names_in([node]) & tainted:
                tainted |= _stored([node], ast.Name)
                guarded.append(node)
            elif names_in([node]) & {"print", "input", "show"}:
                guarded.append(node)
        numbers = {n for node in guarded for n in range(node.lineno, (node.end_lineno or 0) + 1)}
        if not numbers:
            return self
        trials = textwrap.indent("\n".join(lines[n - 1] for n in sorted(numbers)), "    ")
        rest = "\n".join(line for n, line in enumerate(lines, 1) if n not in numbers).rstrip()
        return Solution(self.module, f'{rest}\n\n\nif __name__ == "__main__":\n{trials}\n')

    def with_sentence(self, name: str, sentence: str) -> "Solution":
        """With `sentence` at the end of that function's docstring."""
        first, lines = self.functions[name].body[0], self.text.split("\n")
        lead = lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if lead.strip():  # all on the line of its `def`
            return self
        docstring = ast.get_docstring(self.functions[name])
        text = f"{docstring}\n\n{sentence}\n" if docstring else sentence
        escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        stop = first.lineno - 1 if docstring is None else first.end_lineno
        lines[first.lineno - 1 : stop] = [textwrap.indent(f'"""{escaped}"""', lead)]
        return Solution(self.module, "\n".join(lines))


def _is_exercise(name: str, node: Function) -> bool:
    parts, given = name.split("."), node.args
    is_property = any(
        "property" in (d := ast.unparse(each)) or d.endswith(".setter")
        for each in node.decorator_list
    )
    takes_something = given.args or given.posonlyargs or given.kwonlyargs or given.vararg
    is_public = len(parts) <= 2 and name != "main" and not any(p.startswith("_") for p in parts)
    return is_public and bool(takes_something) and not is_property


def _stored(nodes: Iterable[ast.AST], kind: type[ast.Name | ast.Attribute]) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for node in nodes
        for part in ast.walk(node)
        if isinstance(part, kind) and isinstance(part.ctx, ast.Store)
    }
