"""The gradebook, as CSV for a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from autograder.common.text import points, printable
from autograder.gradebook.grades import ClassSummary, Grade
from autograder.gradebook.statistics import module_totals

Cell = str | Fraction | float | None

_COLUMNS = (
    *("id", "name", "score", "status", "max_score", "raw_score", "late", "late_penalty"),
    *("adjustment", "reason", "submitted_at", "email", "roster_id", "group"),
    *("isolation", "notes"),
)
# These come last, and only when some student has a value.
_OCCASIONAL: dict[str, Callable[[Grade], Cell]] = {
    "staff_marks": lambda row: row.staff_marks,
    "set_score": lambda row: row.student.set_score,
    "score_so_far": lambda row: row.subtotal if row.score is None else None,
    "private_note": lambda row: row.student.private_note or None,
}
# Where the list separator is a semicolon, Excel starts a new cell after each one.
_FORMULA_START = re.compile(r"""(^|;)(?=[ "]*[=+\-@＝＋－＠])""")


def to_gradebook(summary: ClassSummary) -> bytes:
    return spreadsheet(_lines(summary))


def spreadsheet(lines: Iterable[Sequence[Cell]]) -> bytes:
    """CSV that Excel reads as UTF-8, and in which no text can become a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([cell_text(value) for value in line] for line in lines)
    return text.getvalue().encode("utf-8-sig")


def cell_text(value: Cell) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub(r"\1'", " ".join(printable(value).split()))
    return "" if value is None else points(value)


def _lines(summary: ClassSummary) -> Iterator[list[Cell]]:
    course, rows = summary.course, summary.rows
    used = {
        name: cell for name, cell in _OCCASIONAL.items() if any(cell(r) is not None for r in rows)
    }
    parts = (*course.modules, *(e.full_name for e in course.exercises))
    named = (*parts, *(question.name for question in course.questions))
    taken = {*_COLUMNS, *_OCCASIONAL}
    yield [*_COLUMNS, *(f"{name}_total" if name in taken else name for name in named), *used]
    total = course.total_points
    for row in rows:
        written: dict[str, Cell] = {
            score.question.name: "pending" if score.earned is None else score.earned
            for score in row.marking.questions
        }
        yield [
            *_facts(row, total),
            *((*module_totals(row, course), *row.earned) if row.earned else [None] * len(parts)),
            *(written.get(question.name) for question in course.questions),
            *(cell(row) for cell in used.values()),
        ]


def _facts(row: Grade, total: Fraction) -> list[Cell]:
    student = row.student
    return [
        student.id,
        student.name,
        row.score,
        row.standing,
        total,
        row.raw_score,
        row.late,
        row.lateness.penalty if row.lateness else None,
        row.tally.adjusted_by or None,
        student.reason,
        student.submitted_at.isoformat(timespec="seconds") if student.submitted_at else "",
        student.email,
        student.roster_id,
        ", ".join(student.group),
        row.isolation,
        " ".join(row.notes),
    ]
