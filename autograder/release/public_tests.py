"""The public tests as they are given out: the course's own, plus recorded tables and hints."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.config import Course
from autograder.folders import Files, read_folder
from autograder.grading.exam import Exam
from autograder.grading.examples import Example, freeze, quiet_arithmetic
from autograder.grading.literals import as_code
from autograder.grading.public import HINTS_FILE
from autograder.grading.recording import draw_examples
from autograder.grading.suite import Check
from autograder.testing.formula import Formula
from autograder.testing.student import Call

_ROWS = 6
_HEADER = '''"""Inputs and their recorded answers. The hidden tests use other inputs."""

import numpy as np
import pytest

from autograder.testing import Formula, checks
from autograder.testing.tables import assert_answer
'''
_TEST = '''

@checks("{name}")
@pytest.mark.parametrize(
    "row",
    [
{rows}
    ],
)
def test_{name}_table(student, row):
    """It gives the recorded answers."""
    args, answer = row
    assert_answer(student, "{name}", args, answer)
'''


def public_test_files(exam: Exam) -> Files:
    """The assignment's public_tests folder, from the hidden exam with its recording."""
    course = exam.course
    files = without_other_modules(read_folder(course.public_tests), course, "test_{}.py")
    for module in course.modules:
        functions = [e.name for e in course.exercises if e.module == module]
        tests = "".join(_table(exam, function) for function in functions)
        files[f"test_{module}_tables.py"] = (_HEADER + tests).encode()
    hints = {e.name: exam.hints[e.name] for e in course.exercises if e.name in exam.hints}
    return files | {HINTS_FILE: freeze(hints)}


def without_other_modules(files: Files, course: Course, pattern: str) -> Files:
    others = {pattern.format(m) for m in course.all_modules if m not in course.modules}
    return {name: content for name, content in files.items() if name not in others}


def _table(exam: Exam, function: str) -> str:
    rows = [
        textwrap.indent(as_code(_spelt_out(row)), " " * 8) + "," for row in _rows(exam, function)
    ]
    return _TEST.format(name=function, rows="\n".join(rows)) if rows else ""


class _Code(str):
    def __repr__(self) -> str:
        return str(self)


def _spelt_out(value: Any) -> Any:
    """Keep Formulas as such, since a bare lambda could not be shown in feedback."""
    if isinstance(value, list | tuple):
        return type(value)(map(_spelt_out, value))
    return _Code(f"Formula({value.source!r})") if isinstance(value, Formula) else value


def _rows(exam: Exam, function: str) -> Sequence[tuple[Any, Any]]:
    """Calls from the gate's own strategy under another seed, less any that are scored."""
    assert exam.examples is not None
    checks = exam.suite[function]
    seen = {
        freeze(call.args)
        for check in checks
        for call in _calls(exam, check, exam.examples[check.name])
    }
    rows = []
    for call in _calls(exam, checks[0], draw_examples(exam, checks[0], ~exam.course.seed)):
        if call.reply and (key := freeze(call.args)) not in seen:
            seen.add(key)
            rows.append((tuple(call.args), call.reply.value))
    # Rows are smallest first. Different answers come before repeats, so no constant passes.
    distinct = list({freeze(row[1]): row for row in reversed(rows)}.values())[::-1]
    repeats = [row for row in rows if not any(row is kept for kept in distinct)]
    return (distinct + repeats)[:_ROWS]


def _calls(exam: Exam, check: Check, examples: Sequence[Example]) -> Iterator[Call]:
    for example in examples:
        with quiet_arithmetic():
            calls = exam.run_on_reference(check, example)
        yield from calls
