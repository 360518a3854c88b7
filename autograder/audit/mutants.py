"""Generate mutants of the reference, and find the exercises that each one can affect."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from autograder.audit.splice import names_bound
from autograder.common.mutations import replacements
from autograder.common.syntax_places import places_in
from autograder.course.model import Course


@dataclass(frozen=True)
class Mutant:
    module: str
    owner: str  # the function, helper or constant that was changed
    change: str  # the changed statement, which names the mutant whatever line it is on
    line: int
    source: str  # of the whole module
    functions: tuple[str, ...]  # the exercises whose tests may catch it

    @property
    def key(self) -> str:
        return mutant_key(self.module, self.owner, self.change)


def mutant_key(module: str, owner: str, change: str) -> str:
    return f"{module}.{owner}: {change}"


def mutants_of(sources: Mapping[str, str], course: Course) -> list[Mutant]:
    trees = {module: ast.parse(source) for module, source in sources.items()}
    users = _users(trees, course)
    return [mutant for module, tree in trees.items() for mutant in _mutants(module, tree, users)]


def _mutants(module: str, tree: ast.Module, users: Mapping[str, list[str]]) -> Iterator[Mutant]:
    imported = {name for s in tree.body if isinstance(s, ast.Import) for name in names_bound(s)}
    blocks = [ast.unparse(statement) for statement in tree.body]
    for position, top in enumerate(tree.body):
        for owner, part in _owners(top):
            names = [owner] if part is not top else sorted(names_bound(top))
            functions = tuple(dict.fromkeys(f for name in names for f in users.get(name, ())))
            if not functions or _is_type_alias(top):
                continue
            seen, repeats = {blocks[position]}, Counter[str]()
            for change, line, block in _changes(top, part, imported):
                if block not in seen:
                    seen.add(block)
                    repeats[change] += 1
                    change += f" ({repeats[change]})" if repeats[change] > 1 else ""
                    source = "\n".join([*blocks[:position], block, *blocks[position + 1 :], ""])
                    yield Mutant(module, names[0], change, line, source, functions)


def _owners(top: ast.stmt) -> list[tuple[str, ast.stmt]]:
    """A top-level statement itself, or each method of a class, as "Class.method"."""
    if not isinstance(top, ast.ClassDef):
        return [("", top)]
    return [(f"{top.name}.{m.name}", m) for m in top.body if isinstance(m, ast.FunctionDef)]


def _changes(
    top: ast.stmt, part: ast.stmt, imported: Collection[str]
) -> Iterator[tuple[str, int, str]]:
    """Each change to a top-level statement: its name, its line, and the code that results."""
    for place in list(places_in(part, part)):
        line = place.line
        for new in replacements(place.node, imported):
            with place.holding(new):
                shown = new if place.node is place.statement else place.statement
                change = _first_line(shown), line, ast.unparse(top)
            yield change
        # Whether a method returns its own object is free, unless a test chains calls.
        if isinstance(place.node, ast.stmt) and _first_line(place.node) != "return self":
            with place.holding(ast.Pass()):
                change = f"without {_first_line(place.node)}", line, ast.unparse(top)
            yield change


def _users(trees: Mapping[str, ast.Module], course: Course) -> dict[str, list[str]]:
    """For each top-level name, the exercises that reach it without passing another exercise."""
    mentions: dict[str, set[str]] = {}
    for statement in (statement for tree in trees.values() for statement in tree.body):
        for method, part in _owners(statement):
            for name in [method] if method else names_bound(statement):
                mentions.setdefault(name, set()).update(_mentions(part, name))
    for method in [name for name in mentions if "." in name]:
        # Any `.fit` may be this one, and whatever uses the class uses its constructor.
        owner, _, short = method.partition(".")
        mentions.setdefault(owner if short == "__init__" else short, set()).add(method)
    exercises = {exercise.name for exercise in course.all_exercises}
    users: dict[str, list[str]] = {}
    for exercise in course.all_exercises:
        reached, frontier = set[str](), {exercise.name, exercise.top_name}
        while frontier:
            reached |= frontier
            frontier = {n for name in frontier for n in mentions.get(name, ())}
            frontier -= reached | exercises
        for name in reached:
            users.setdefault(name, []).append(exercise.name)
    return users


def _mentions(statement: ast.stmt, bound: str) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name):
                yield name
            case ast.alias(name=name, asname=alias) if alias == bound:
                yield name


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _is_type_alias(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Subscript() | ast.BinOp()):
            return name[0].isupper() and not name.isupper()
    return False
