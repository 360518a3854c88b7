"""What the gradebook and the report know of a class: one small row a student."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from fractions import Fraction

from autograder.common.text import counted
from autograder.course.model import Course
from autograder.gradebook.final_score import Adjustment, Step, Tally
from autograder.gradebook.late import Lateness
from autograder.gradebook.marking import Marking


class Standing(StrEnum):
    GRADED = "graded"
    PENDING = "pending"  # graded, but for a written answer
    UNREADABLE = "unreadable"
    MISSING = "missing"
    EXCUSED = "excused"
    FAULT = "grader fault"


@dataclass(frozen=True, slots=True)
class Student:
    """All that is known of a person besides their work."""

    id: str
    name: str
    email: str = ""
    roster_id: str = ""
    folder: str = ""  # under students/; empty for someone who handed in nothing
    group: tuple[str, ...] = ()  # the other members' ids
    submitted_at: datetime | None = None
    marked_late: bool = False
    due: datetime | None = None  # their own, from the platform or an override
    extension_days: Fraction = Fraction()
    adjustment: Fraction = Fraction()
    reason: str = ""
    notes: tuple[str, ...] = ()  # for staff only
    aliases: tuple[str, ...] = ()  # further ids that an override may use
    excused: bool = False
    platform_charges_lateness: bool = False
    percent: Fraction = Fraction()  # an adjustment, as a share of the assignment's points
    set_score: Fraction | None = None
    private_note: str = ""
    charged: Lateness | None = None  # in a folder of format 1, which holds no late policy

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


@dataclass(frozen=True, slots=True)
class Grade:
    student: Student
    standing: Standing
    raw_score: Fraction | None = None  # None after a fault of the grader
    lateness: Lateness | None = None
    earned: tuple[float, ...] = ()  # for each of the course's exercises, before staff's marks
    mistakes: tuple[tuple[str, str, str], ...] = ()  # function, mistake and hint
    findings: tuple[str, ...] = ()
    isolation: str = ""
    out_of: Fraction = Fraction()
    rulings: tuple[Step, ...] = ()
    marks: tuple[Step, ...] = ()
    marking: Marking = field(default_factory=Marking)
    doubts: tuple[str, ...] = ()  # what staff decided that is implausible or out of date

    @property
    def staff_marks(self) -> Fraction | None:
        """What they add to the raw score, if there are any."""
        return self.tally.marked - self.tally.raw_score if self.marks else None

    @property
    def tally(self) -> Tally:
        student = self.student
        decided = Adjustment(student.adjustment, student.reason, student.percent, student.set_score)
        raw = self.raw_score or Fraction()
        return Tally(
            raw, self.out_of, self.rulings, self.marks, self.lateness, decided, self.pending
        )

    @property
    def pending(self) -> tuple[str, ...]:
        """The written questions that are not marked yet."""
        return tuple(question.name for question in self.marking.pending)

    @property
    def is_set(self) -> bool:
        return self.student.set_score is not None

    @property
    def decided(self) -> bool:
        """Whether staff set or adjusted the score."""
        return self.is_set or bool(self.student.adjustment or self.student.percent)

    @property
    def subtotal(self) -> Fraction | None:
        """The score without the pending questions."""
        if self.standing is Standing.EXCUSED or (self.raw_score is None and not self.is_set):
            return None
        return self.tally.score

    @property
    def score(self) -> Fraction | None:
        """None after a fault, for someone excused, and while a question is pending."""
        return None if self.pending and not self.is_set else self.subtotal

    @property
    def before_lateness(self) -> Fraction | None:
        return replace(self, lateness=None).score

    @property
    def steps(self) -> list[tuple[str, str]]:
        return [] if self.subtotal is None else self.tally.steps

    @property
    def late(self) -> str:
        if self.lateness:
            return counted(self.lateness.days, "day")
        return "marked late" if self.student.marked_late else ""

    @property
    def notes(self) -> tuple[str, ...]:
        """Why a person should look at this submission."""
        return tuple(dict.fromkeys((*self.findings, *self.student.notes, *self.doubts)))


@dataclass(frozen=True)
class Move:
    """A score that differs from the last finished run's."""

    student: Student
    before: Fraction
    after: Fraction


@dataclass(frozen=True)
class ClassSummary:
    course: Course
    platform: str
    rows: tuple[Grade, ...]
    moves: tuple[Move, ...] = ()
    unclaimed: tuple[str, ...] = ()  # files that belong to nobody
    warnings: tuple[str, ...] = ()
    reused: int = 0  # students whose stored result still stood
    suspicious: int = 0  # pairs of submissions that may be copies
    uploads: tuple[str, ...] = ()  # where each file under return/ goes

    def having(self, *standings: Standing) -> list[Grade]:
        return [row for row in self.rows if row.standing in standings]

    @property
    def tested(self) -> list[Grade]:
        """Those whose code ran, and counts."""
        return self.having(Standing.GRADED, Standing.PENDING)

    @property
    def isolation(self) -> str:
        """The weakest level that any submission was graded under."""
        levels = {row.isolation for row in self.tested}
        return next((level for level in ("none", "partial") if level in levels), "full")
