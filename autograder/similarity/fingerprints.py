"""What is kept of one hand-in: its hashes by exercise, with their lines, and its bugs."""

import ast
import contextlib
import re
import textwrap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from autograder.common.decoding import decode
from autograder.course.model import Course
from autograder.grading.result import Status
from autograder.similarity.model import Work
from autograder.similarity.shapes import Shapes
from autograder.submissions.exported import script_cells
from autograder.submissions.notebook import Notebook
from autograder.submissions.source import Function, SourceFile

Counts = NDArray[np.uint32]
_GUIDE_CODE = re.compile(r"^ *```py\w*\n(.*?)^ *```", re.M | re.S)
_MOST_HASHES = 20_000


@dataclass(frozen=True, slots=True)
class Fingerprint:
    id: str
    outside: bool
    hashes: NDArray[np.uint32]
    # For each hash: the index of its definition, and its line.
    owners: Counts
    lines: Counts
    # For each definition: the index of the exercise that it serves, its source and its name.
    exercises: Counts
    definitions: tuple[tuple[str, str], ...]
    # By function and behaviour, the name of the mistake.
    bugs: dict[tuple[str, str], str]


class Fingerprinter:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._graded = {name for e in course.all_exercises for name in e.name.split(".")}
        self._given: set[int] = set()
        for text in _handed_out(course):
            reader = _Reader({"": SourceFile(text)}, self._graded)
            for _, name in reader.definitions.values():
                self._given.update(reader.read("", name).lines)
            self._given.update(reader.top_level("").lines)
        # A stub that is derived from the reference keeps the functions that are not graded.
        reader = _Reader({p.stem: _read(p) for p in course.reference.glob("*.py")}, self._graded)
        self._given_helpers = {
            frozenset(reader.read(source, name).lines)
            for short, (source, name) in reader.definitions.items()
            if short not in self._graded
        }

    def of(self, work: Work) -> Fingerprint:
        """A helper counts once, with the first exercise that uses it, and unused code never."""
        reader = _Reader(work.sources, self._graded)
        found: dict[int, tuple[int, int]] = {}
        exercises: dict[tuple[str, str], int] = {}
        for index, exercise in enumerate(self._course.exercises):
            queue = reader.find(exercise.name, exercise.module)
            for place in queue:
                if place in exercises or len(found) > _MOST_HASHES:
                    continue
                shapes = reader.read(*place)
                queue += [each for name in shapes.uses for each in reader.find(name, place[0])]
                if place is queue[0] or frozenset(shapes.lines) not in self._given_helpers:
                    for number in shapes.lines.keys() - self._given:
                        # One chance match in billions is far too little to make a function alike.
                        short = hash((index, number)) % 2**32
                        found.setdefault(short, (len(exercises), shapes.lines[number]))
                exercises[place] = index
        owners, lines = np.array([*found.values()], np.uint32).reshape(-1, 2).T
        bugs = {
            (f.name, f.mistake or f.behaviour): f.mistake
            for f in work.functions
            if f.status is Status.FAILED and (f.mistake or f.behaviour) and not f.waits_for
        }
        hashes, served = (np.array([*each], np.uint32) for each in (found, exercises.values()))
        places = tuple(exercises)
        return Fingerprint(work.id, work.outside, hashes, owners, lines, served, places, bugs)


class _Reader:
    """The functions of some files, found by name."""

    def __init__(self, sources: Mapping[str, SourceFile], graded: Collection[str]) -> None:
        self._sources = {name: _parsable(source) for name, source in sources.items()}
        self._tops: dict[str, Shapes] = {}
        self.definitions = {
            name.rpartition(".")[2]: (module, name)
            for module, source in self._sources.items()
            for name, node in source.definitions.items()
            if isinstance(node, Function)
        }
        every = {n.rpartition(".")[2] for s in self._sources.values() for n in s.definitions}
        self._helpers = every.difference(graded)

    def find(self, name: str, near: str) -> list[tuple[str, str]]:
        """The function of that name, or a class's methods, looking first in the file `near`."""
        for module in (near, *self._sources):
            defined = self._sources[module].definitions if module in self._sources else {}
            if isinstance(defined.get(name), Function):
                return [(module, name)]
            if name in defined:
                members = (n for n, node in defined.items() if isinstance(node, Function))
                return [(module, member) for member in members if member.startswith(f"{name}.")]
        short = name.rpartition(".")[2]
        return [self.definitions[short]] if short in self.definitions else []

    def top_level(self, module: str) -> Shapes:
        if module not in self._tops:
            tree, top = self._sources[module].tree, Shapes({}, self._helpers)
            with contextlib.suppress(RecursionError):
                top.read(
                    n
                    for n in (tree.body if tree else ())
                    if not isinstance(n, Function | ast.ClassDef)
                )
            stored = re.findall(r"\bself(\.\w+) *=(?!=)", self._sources[module].text)
            top.rename_attributes(stored)
            self._tops[module] = top
        return self._tops[module]

    def read(self, module: str, name: str) -> Shapes:
        shapes = Shapes(self.top_level(module).names, self._helpers)
        if isinstance(node := self._sources[module].definitions[name], Function):
            with contextlib.suppress(RecursionError):
                shapes.read_function(node)
        return shapes


def _parsable(source: SourceFile) -> SourceFile:
    """What parses of a file, on the same lines, so that one slip hides nothing else."""
    if source.tree:
        return source
    lines = [""] * (source.text.count("\n") + 1)
    for step in Notebook("", script_cells(source.text)).steps:
        if not step.is_broken:
            own = step.text.split("\n")
            lines[step.line - 1 : step.line - 1 + len(own)] = own
    return SourceFile("\n".join(lines))


def _read(path: Path) -> SourceFile:
    return SourceFile(decode(path.read_bytes()))


def _handed_out(course: Course) -> Iterator[str]:
    yield from (_read(path).text for path in course.stubs.glob("*.py"))
    for guide in course.stubs.glob("guides/*.md"):
        yield from map(textwrap.dedent, _GUIDE_CODE.findall(_read(guide).text))
