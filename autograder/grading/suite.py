"""Have pytest collect a folder of tests once, so that they can be run for many submissions."""

import contextlib
import inspect
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from autograder.common.cache import cache_folder
from autograder.common.decoding import decode
from autograder.course.model import Course
from autograder.errors import CourseError, InputError, course_error
from autograder.testing.marks import Mark, body_of, mark_of
from autograder.testing.modules import private_imports

SUPPLIED = ("student", "reference")
_OPTIONS = (
    *("--disable-plugin-autoload", "--assert=plain", "--import-mode=importlib", "--capture=no"),
    *(f"-pno:{name}" for name in ("cacheprovider", "faulthandler", "logging", "terminal")),
    *(f"-pno:{name}" for name in ("unraisableexception", "threadexception", "warnings")),
)


@dataclass(frozen=True)
class Check:
    """One test function. It passes when all of its cases do."""

    name: str
    title: str
    path: Path
    line: int
    mark: Mark
    test: Callable[..., None]
    body: Callable[..., None]  # the function under @given
    wants_reference: bool
    uses_fixtures: bool = False
    data_home: Path | None = None
    # The values of its parameters and fixtures: one case unless it is parametrized.
    cases: list[dict[str, Any]] = field(default_factory=list)

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"

    @property
    def is_property(self) -> bool:
        return self.body is not self.test


Suite = Mapping[str, Sequence[Check]]


def load_suite(folder: Path, course: Course) -> Suite:
    """Each function's checks, less those that the course drops, with its gate first."""
    return _by_function(_collect(folder, course) if folder.is_dir() else [], course)


def load_hidden_suite(course: Course) -> Suite:
    folder = course.hidden_tests
    if not folder.is_dir():
        raise CourseError(f"The course has no tests. Write them in {folder / 'test_MODULE.py'}.")
    checks = _with_implied_gates(_collect(folder, course))
    elsewhere = (re.findall(r"\w+", decode(p.read_bytes())) for p in _of_others(folder, course))
    known = {word for words in elsewhere for word in words} if course.drop else set()
    known |= {question.name for question in course.all_questions}
    functions = [exercise.name for exercise in course.all_exercises]
    for unknown in sorted(course.drop - {*known, *functions, *(check.name for check in checks)}):
        raise InputError(
            f"{course.stubs / 'course.toml'}: drop names no test or function {unknown}"
        )
    suite = _by_function(checks, course)
    for function in (exercise.name for exercise in course.exercises):
        gates = [c.name for c in checks if c.mark.function == function and c.mark.gate]
        if not suite[function] and not gates:
            raise CourseError(
                f"{folder}: {function} has points but no test. "
                f'Add one, such as test_it = matches_reference("{function}", ...).'
            )
        if not gates and any(check.mark.is_short for check in suite[function]):
            raise CourseError(
                f"{folder}: {function} has several tests by matches_reference. Name the one on "
                f"ordinary inputs test_{function.replace('.', '_')}, which makes it the gate."
            )
        if len(gates) != 1:
            raise CourseError(
                f"{course.hidden_tests}: {function} needs exactly one test marked gate=True, "
                f"and has {', '.join(gates) or 'none'}."
            )
        if gates[0] in course.drop:
            raise InputError(
                f"{course.stubs / 'course.toml'}: drop names {gates[0]}, a gate, without which a "
                f"trivial answer would earn points. Mend that test, or drop {function} itself."
            )
    return suite


def _by_function(checks: Sequence[Check], course: Course) -> Suite:
    suite: dict[str, list[Check]] = {exercise.name: [] for exercise in course.all_exercises}
    for check in sorted(checks, key=lambda check: not check.mark.gate):
        if check.mark.function not in suite:
            raise CourseError(f"{check.where}: course.toml has no function {check.mark.function}.")
        if course.drop.isdisjoint((check.name, check.mark.function)):
            suite[check.mark.function].append(check)
    return suite


def _with_implied_gates(checks: Sequence[Check]) -> list[Check]:
    """Their order decides nothing, or an edge's test could become the gate by accident."""
    settled = []
    for check in checks:
        siblings = [c for c in checks if c.mark.function == check.mark.function]
        if _implied_gate(siblings) is check:
            check = replace(check, mark=replace(check.mark, gate=True))
        elif check.mark.is_short and not check.mark.gate and (case := _case_of(check)):
            title = f"{check.mark.function} does what its docstring says: {case}."
            check = replace(check, title=title)
        settled.append(check)
    return settled


def _implied_gate(checks: Sequence[Check]) -> Check | None:
    """A function's only test or, if some are short, the one with just its name or the short one."""
    if any(check.mark.gate for check in checks):
        return None
    short = [check for check in checks if check.mark.is_short]
    named = [check for check in checks if short and not _case_of(check)]
    return next((group[0] for group in (checks, named, short) if len(group) == 1), None)


def _case_of(check: Check) -> str:
    """What the test's name says besides the function's."""
    own = rf"(?i)^test_?(?:(?:{check.mark.function.replace('.', '|')})(?:_|$))*"
    return re.sub(own, "", check.name).replace("_", " ")


def _of_others(folder: Path, course: Course) -> list[Path]:
    """The test files of other assignments, which may be slow to load or need other libraries."""
    paths = (folder / f"test_{m}.py" for m in course.all_modules if m not in course.modules)
    ours = re.compile("|".join(rf"""["']{re.escape(e.name)}["']""" for e in course.exercises))
    return [p for p in paths if p.is_file() and not ours.search(decode(p.read_bytes()))]


def _collect(folder: Path, course: Course) -> list[Check]:
    collector = _Collector(folder, course)
    # Hypothesis would otherwise leave a hidden folder wherever the command is run.
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    # As under plain pytest, a test may import the files beside it, and also the provided modules.
    names = [path.stem for place in (folder, course.given) for path in place.glob("*.py")]
    names = [name for name in names if name not in sys.modules or name in course.all_modules]
    place = ["-c", os.devnull, "--rootdir=..", "--confcutdir=."]
    outside = {name: os.environ.pop(name, None) for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS")}
    try:
        # pytest reads "[" and "::" in a path as a test's name, so it is given no path but ".".
        with private_imports(folder.parent, [folder.name, *names]), contextlib.chdir(folder):
            sys.path += [str(folder), str(course.given)]
            status = pytest.main([".", *place, *_OPTIONS], [collector])
    finally:
        os.environ.update({name: value for name, value in outside.items() if value})
    if collector.problem:
        raise collector.problem
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise CourseError(f"pytest could not load {folder}; run it there to see why.")
    return list(collector.checks.values())


class _Collector:
    """A pytest plugin that keeps the tests instead of running them."""

    def __init__(self, folder: Path, course: Course) -> None:
        self.checks: dict[str, Check] = {}
        self.problem: CourseError | None = None
        self._folder, self._data_home = folder, course.data_home
        self._left_out = _of_others(folder, course)

    def pytest_sessionstart(self) -> None:
        os.chdir(self._data_home or self._folder)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path in self._left_out or None

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not self.problem:
            error = call.excinfo.value
            self.problem = course_error(error.__cause__ or error, self._folder)

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        if "student" in fixturedef.argnames:
            raise CourseError(f"the fixture {fixturedef.argname} may not use `student`")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in session.items:
            try:
                if isinstance(item, pytest.Function) and not self.problem:
                    self._keep(item)
            except pytest.skip.Exception:
                continue
            except pytest.FixtureLookupError as error:
                self.problem = CourseError(f"{item.path}: {item.name}: no fixture {error.argname}.")
            except Exception as error:
                self.problem = course_error(error, item.path, f"{item.name}: ")
        return True

    def _keep(self, item: pytest.Function) -> None:
        test, name = item.function, item.originalname
        mark, arguments = mark_of(test), inspect.signature(test).parameters
        line = (mark and mark.line) or inspect.unwrap(body_of(test)).__code__.co_firstlineno
        where = f"{item.path}, line {line}"
        if not (mark and "student" in arguments):
            self.problem = CourseError(
                f'{where}: {name} needs @checks("FUNCTION") as its first decorator, and `student` '
                "among its parameters."
            )
            return
        words = f"{name.removeprefix('test_').replace('_', ' ').capitalize()}."
        title = (inspect.getdoc(test) or words).partition("\n")[0]
        own = [argument for argument in arguments if argument not in SUPPLIED]
        case = _case(item, own)
        given = item.callspec.params if hasattr(item, "callspec") else {}
        new = Check(
            *(name, title, item.path, line, mark, test, body_of(test)),
            wants_reference="reference" in arguments,
            uses_fixtures=bool(set(own) - {*given, "self"}),
            data_home=self._data_home,
        )
        check = self.checks.setdefault(name, new)
        if check.test is not test:
            self.problem = CourseError(f"{where}: {name} is also the name of {check.where}.")
        check.cases.append(case)


def _case(item: pytest.Function, names: Sequence[str]) -> dict[str, Any]:
    plain = {"self": item.instance} if item.instance else {}
    marks = list(item.iter_markers())
    parametrized = [mark for mark in marks if mark.name == "parametrize"]
    if parametrized and not any(mark.kwargs.get("indirect") for mark in parametrized):
        plain |= item.callspec.params
    fixtures = set(item.fixturenames) - {*plain, *SUPPLIED, "request"}
    if fixtures or any(mark.name in ("skip", "skipif") for mark in marks):
        try:
            item.ihook.pytest_runtest_setup(item=item)
            plain |= item.funcargs
        finally:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)
    return {name: plain[name] for name in names}
