"""Load a course's experiments.

An experiment is one file of the `experiments` package whose name has no leading underscore:

- its docstring is a title, then a caption;
- `MODULES` names the modules that it needs;
- `compute(student)` calls the student's functions as `student.name(...)` and returns data.
  It is left out of an assignment that lacks one of them;
- `draw(data)` returns a Matplotlib figure.
"""

import ast
import difflib
import importlib
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.model import Course
from autograder.errors import CourseError, InputError
from autograder.testing.modules import private_imports

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    caption: tuple[str, ...]  # paragraphs
    modules: tuple[str, ...]
    calls: frozenset[str]  # the functions and classes that it takes from `student`
    compute: Callable[[Any], Any]
    draw: Callable[[Any], "Figure"]


def load_experiments(course: Course, folder: Path) -> list[Experiment]:
    """The experiments in `folder` that the assignment can draw, in teaching order."""
    with private_imports(folder.parent, [folder.name]):
        found = [_load(path, course) for path in sorted(folder.glob("[!_.]*.py"))]
    offered = {*course.modules, *(exercise.top_name for exercise in course.exercises)}
    chosen = [e for e in found if offered.issuperset([*e.modules, *e.calls])]
    return sorted(chosen, key=lambda e: (max(map(course.modules.index, e.modules)), len(e.modules)))


def choose(experiments: Sequence[Experiment], name: str | None) -> list[Experiment]:
    """The experiment called `name`, or else all that need the module called `name`, or all."""
    if not experiments:
        raise InputError("This assignment has no experiment to draw.")
    if not name:
        return list(experiments)
    wanted = Path(name).stem.lower().replace("-", "_")
    chosen = [e for e in experiments if e.name.lower() == wanted] or [
        e for e in experiments if wanted in map(str.lower, e.modules)
    ]
    if not chosen:
        names = [experiment.name for experiment in experiments]
        modules = [module for experiment in experiments for module in experiment.modules]
        near = difflib.get_close_matches(wanted, names + modules, n=1)
        raise InputError(
            f"This assignment has no experiment {name!r}. "
            + (f"Did you mean {near[0]}? " if near else "")
            + f"The experiments are: {', '.join(names)}."
        )
    return chosen


def set_constants(experiments: Sequence[Experiment], constants: Mapping[str, Any]) -> None:
    """Replace upper-case variables of the experiments' files, until they are loaded again."""
    files = [experiment.compute.__globals__ for experiment in experiments]
    known = sorted({name for file in files for name in file if name.isupper()} - {"MODULES"})
    if unknown := sorted(set(constants) - set(known)):
        raise InputError(f"There is no constant {unknown[0]}, only: {', '.join(known) or 'none'}.")
    for file in files:
        file.update({name: value for name, value in constants.items() if name in file})


def _load(path: Path, course: Course) -> Experiment:
    try:
        module = importlib.import_module(f"{path.parent.name}.{path.stem}")
        modules, compute, draw = tuple(module.MODULES), module.compute, module.draw
    except Exception as error:
        raise CourseError(
            f"{path} is not a working experiment ({type(error).__name__}: {error})."
        ) from error
    if not modules or not set(modules) <= set(course.all_modules):
        raise CourseError(f"{path}: MODULES must list some of {', '.join(course.all_modules)}.")
    text = inspect.getdoc(module) or path.stem
    title, *caption = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    calls = _taken_from_student(path, compute) & {e.top_name for e in course.all_exercises}
    return Experiment(path.stem, title.rstrip("."), tuple(caption), modules, calls, compute, draw)


def _taken_from_student(path: Path, compute: Callable[[Any], Any]) -> frozenset[str]:
    owners = {"student", *inspect.signature(compute).parameters}
    helpers = (ast.parse(textwrap.dedent(inspect.getsource(f))) for f in _helpers(compute))
    return frozenset(
        node.attr
        for tree in (ast.parse(path.read_bytes()), *helpers)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in owners
    )


def _helpers(compute: Callable[[Any], Any]) -> list[Callable[..., Any]]:
    """The functions that its file imports from the other files of its folder."""
    package = compute.__module__.rpartition(".")[0]
    return [
        each
        for each in compute.__globals__.values()
        if inspect.isfunction(each) and each.__qualname__.isidentifier()
        if each.__module__.startswith(f"{package}.") and each.__module__ != compute.__module__
    ]
