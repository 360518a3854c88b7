"""What a course is: its exercises, points, limits and folders."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from autograder.errors import InputError

EVERY_MODULE = "all"


@dataclass(frozen=True)
class Exercise:
    """One function that students write."""

    module: str
    name: str
    points: Fraction

    @property
    def full_name(self) -> str:
        return f"{self.module}.{self.name}"


@dataclass(frozen=True)
class Limits:
    seconds: float = 4
    function_seconds: Mapping[str, float] = field(default_factory=dict)
    import_seconds: float = 3
    timeout_allowance: float = 20
    memory_mb: int = 256
    examples: int = 20

    def seconds_for(self, function: str) -> float:
        return self.function_seconds.get(function, self.seconds)


@dataclass(frozen=True)
class LatePolicy:
    due: datetime
    grace_minutes: float = 0
    percent_per_day: float = 0
    max_percent: float = 100


@dataclass(frozen=True)
class Course:
    """A course folder, as its course.toml describes it, with one assignment chosen."""

    root: Path
    title: str
    seed: int
    all_exercises: tuple[Exercise, ...]
    assignments: Mapping[str, tuple[str, ...]]
    imports: Mapping[str, tuple[str, ...]]
    limits: Limits
    visibility: str
    follow_through: bool
    drop: frozenset[str]
    late: LatePolicy | None
    assignment: str = EVERY_MODULE

    def __post_init__(self) -> None:
        if self.assignment not in self.assignments:
            raise InputError(
                f"There is no assignment {self.assignment!r}. "
                f"This course has: {', '.join(self.assignments)}."
            )

    @property
    def all_modules(self) -> tuple[str, ...]:
        return self.assignments[EVERY_MODULE]

    @property
    def modules(self) -> tuple[str, ...]:
        """The chosen assignment's modules, in teaching order."""
        return tuple(m for m in self.all_modules if m in self.assignments[self.assignment])

    @property
    def exercises(self) -> tuple[Exercise, ...]:
        """The chosen assignment's graded functions, in teaching order."""
        modules = self.modules
        return tuple(
            e for e in self.all_exercises if e.module in modules and e.name not in self.drop
        )

    @property
    def points(self) -> Fraction:
        return sum((exercise.points for exercise in self.exercises), Fraction())

    def functions_of(self, module: str) -> tuple[str, ...]:
        return tuple(e.name for e in self.all_exercises if e.module == module)

    @property
    def stubs(self) -> Path:
        return self.root / "assignments"

    @property
    def public_tests(self) -> Path:
        return self.stubs / "public_tests"

    @property
    def reference(self) -> Path:
        return self.root / "reference"

    @property
    def hidden_tests(self) -> Path:
        return self.root / "tests" / "hidden"
