"""Find and read course.toml, naming the key of any mistake."""

import difflib
import keyword
import math
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

from autograder.config import EVERY_MODULE, Course, Exercise, LatePolicy, Limits
from autograder.errors import InputError

FORMAT = 1
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
_KEYS = (
    *("format", "title", "seed", "follow_through", "drop", "assignment", "assignments"),
    *("modules", "imports", "limits", "feedback", "late"),
)
_KINDS: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list",
    dict: "a table",
    datetime: "a date and time without quotes, such as 2027-02-01T23:59:00-08:00",
}
T = TypeVar("T")


def bundled(name: str) -> Path:
    """A folder that a wheel carries inside the package, and a checkout keeps beside it."""
    package = Path(__file__).resolve().parent
    if (package / name).is_dir():
        return package / name
    return package.parent if name == "course" else package.parent / name


def load_course(root: Path | None = None, assignment: str | None = None) -> Course:
    """Read the course in the folder `root`, or the built-in one."""
    root = (root or bundled("course")).resolve()
    return read_course_file(root / "assignments" / "course.toml", root, assignment)


def read_course_file(path: Path, root: Path, assignment: str | None = None) -> Course:
    top = _Table(path, "", _parse(path))
    if top.get("format", int, FORMAT) != FORMAT:
        top.refuse("format", f"is not {FORMAT}: this course needs a newer autograder")
    top.allow_only(_KEYS)
    exercises = _exercises(top)
    feedback = top.table("feedback")
    feedback.allow_only(["visibility"])
    visibility = feedback.get("visibility", str, "after_published")
    if visibility not in VISIBILITIES:
        feedback.refuse("visibility", f"must be one of {', '.join(VISIBILITIES)}")
    imports = top.table("imports")
    full_names = {exercise.full_name: exercise.name for exercise in exercises}
    return Course(
        root=root,
        title=top.get("title", str),
        seed=top.get("seed", int, 0),
        all_exercises=exercises,
        assignments=_assignments(top.table("assignments"), exercises),
        imports={package: imports.names(package) for package in imports.values},
        limits=_limits(top.table("limits"), exercises),
        visibility=visibility,
        follow_through=top.get("follow_through", bool, True),
        drop=frozenset(full_names.get(name, name) for name in top.names("drop")),
        late=_late(top.table("late")) if "late" in top.values else None,
        assignment=assignment or top.get("assignment", str, EVERY_MODULE),
    )


def _parse(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
        utf16 = raw.startswith((b"\xff\xfe", b"\xfe\xff"))
        return tomllib.loads(raw.decode("utf-16" if utf16 else "utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"This is not a course folder: there is no {path}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: save this file as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class _Table:
    path: Path
    prefix: str
    values: dict[str, Any]

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise InputError(f"{self.path}: {self.prefix}{key} {problem}.")

    def allow_only(self, known: Iterable[str]) -> None:
        known = list(known)
        for key in self.values:
            if key not in known:
                near = difflib.get_close_matches(key, known, n=1)
                self.refuse(key, "is not known" + (f"; did you mean {near[0]}" if near else ""))

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value: Any = self.values.get(key, default)
        if value is None:
            self.refuse(key, "is missing")
        if type(value) is not kind and not (kind is float and type(value) is int):
            self.refuse(key, f"must be {_KINDS[kind]}")
        return cast(T, value)

    def number(self, key: str, default: float | None = None, *, zero: bool = False) -> float:
        value = self.get(key, float, default)
        if not math.isfinite(value) or value < 0 or (value == 0 and not zero):
            self.refuse(key, "must be 0 or more" if zero else "must be above 0")
        return value

    def count(self, key: str, default: int) -> int:
        self.get(key, int, default)
        return int(self.number(key, default))

    def names(self, key: str) -> tuple[str, ...]:
        names = self.get(key, list, [])
        if not all(isinstance(name, str) for name in names):
            self.refuse(key, "must be a list of names in quotes")
        return tuple(names)

    def table(self, key: str) -> "_Table":
        return _Table(self.path, f"{self.prefix}{key}.", self.get(key, dict, {}))


def _exercises(top: _Table) -> tuple[Exercise, ...]:
    modules = top.table("modules")
    if not modules.values:
        top.refuse("modules", "is missing: add a [modules.NAME] table of functions and points")
    exercises: dict[str, Exercise] = {}
    for module in modules.values:
        functions = modules.table(module)
        if not functions.values:
            modules.refuse(module, "has no functions")
        for name in functions.values:
            if any(not part.isidentifier() or keyword.iskeyword(part) for part in (module, name)):
                functions.refuse(name, "is not a valid Python name")
            if name in exercises:
                functions.refuse(name, f"is also in {exercises[name].module}; names are unique")
            exercises[name] = Exercise(module, name, Fraction(str(functions.number(name))))
    return tuple(exercises.values())


def _assignments(table: _Table, exercises: tuple[Exercise, ...]) -> dict[str, tuple[str, ...]]:
    modules = tuple(dict.fromkeys(exercise.module for exercise in exercises))
    assignments = {EVERY_MODULE: modules}
    for name in table.values:
        chosen = table.names(name)
        if name == EVERY_MODULE:
            table.refuse(name, "is built in and always holds every module")
        if not chosen or not set(chosen) <= set(modules):
            table.refuse(name, f"must list some of {', '.join(modules)}")
        assignments[name] = chosen
    return assignments


def _limits(table: _Table, exercises: tuple[Exercise, ...]) -> Limits:
    table.allow_only(field.name for field in fields(Limits))
    by_function = table.table("function_seconds")
    by_function.allow_only(exercise.name for exercise in exercises)
    default = Limits()
    return Limits(
        seconds=table.number("seconds", default.seconds),
        function_seconds={name: by_function.number(name) for name in by_function.values},
        import_seconds=table.number("import_seconds", default.import_seconds),
        timeout_allowance=table.number("timeout_allowance", default.timeout_allowance),
        memory_mb=table.count("memory_mb", default.memory_mb),
        examples=table.count("examples", default.examples),
    )


def _late(table: _Table) -> LatePolicy:
    table.allow_only(field.name for field in fields(LatePolicy))
    due = table.get("due", datetime)
    if due.tzinfo is None:
        table.refuse("due", "needs its time zone, as in 2027-02-01T23:59:00-08:00")
    policy = LatePolicy(
        due=due,
        grace_minutes=table.number("grace_minutes", 0, zero=True),
        percent_per_day=table.number("percent_per_day", zero=True),
        max_percent=table.number("max_percent", 100, zero=True),
    )
    if policy.max_percent > 100:
        table.refuse("max_percent", "must be at most 100")
    return policy
