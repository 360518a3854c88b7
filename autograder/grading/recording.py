"""Record a course's examples and hint answers once, to replay them for every submission."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace

from autograder.cache import cached
from autograder.config import Course
from autograder.errors import CourseError, blame
from autograder.grading.digests import recording_key
from autograder.grading.exam import Exam
from autograder.grading.examples import DRAW, Example, explore, freeze, quiet_arithmetic, thaw
from autograder.grading.suite import Check, load_hidden_suite
from autograder.grading.variants import record_hints
from autograder.submission import Submission
from autograder.testing.contract import load_contract
from autograder.testing.modules import import_functions


def recording_for(course: Course, exam: Exam | None = None) -> bytes:
    """The course's recording, from the cache if it is there."""
    return cached(recording_key(course), lambda: record(exam or live_exam(course)))


def hidden_exam(course: Course, recording: bytes | None = None, live: bool = False) -> Exam:
    exam = live_exam(course)
    if live:
        hints = cached(f"hints-{recording_key(course)}", lambda: freeze(_hints(exam)))
        return dataclasses.replace(exam, hints=thaw(hints))
    recorded = thaw(recording or recording_for(course, exam))
    examples = {
        name: [Example(*example) for example in examples]
        for name, examples in recorded["examples"].items()
    }
    return dataclasses.replace(exam, examples=examples, hints=recorded["hints"])


def live_exam(course: Course) -> Exam:
    with blame(course.reference):
        reference = SimpleNamespace(**import_functions(course, course.reference))
    contract = load_contract(course.public_tests)
    for exercise in course.all_exercises:
        if exercise.name not in contract.returns:
            raise CourseError(
                f"{course.public_tests / 'contract.py'}: RETURNS lacks {exercise.name}."
            )
    suite = load_hidden_suite(course)
    return Exam(course, suite, contract, {}, None, reference, sources_in(course.reference))


def sources_in(folder: Path) -> Submission:
    """The modules at the top of one of the course's own folders."""
    return Submission({p.stem: p.read_text("utf-8-sig") for p in sorted(folder.glob("*.py"))})


def record(exam: Exam) -> bytes:
    examples = {
        check.name: [[e.case, e.drawn] for e in draw_examples(exam, check, exam.course.seed)]
        for checks in exam.suite.values()
        for check in checks
    }
    return freeze({"examples": examples, "hints": _hints(exam)})


def draw_examples(exam: Exam, check: Check, seed: int) -> list[Example]:
    """The check's distinct examples, each proved on the reference, smallest first."""
    examples: dict[Example, None] = {}

    def keep(example: Example) -> bool:
        examples[example] = None
        return True

    with quiet_arithmetic():
        explore(check, seed, exam.course.limits.examples, DRAW, keep)
        for example in examples:
            exam.run_on_reference(check, example)
    return sorted(examples, key=lambda example: len(example.drawn))


def _hints(exam: Exam) -> Mapping[str, object]:
    return record_hints(exam.course, vars(exam.reference), exam.contract)
