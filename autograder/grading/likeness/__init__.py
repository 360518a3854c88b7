"""Name a fault by finding the slip that makes the reference answer as the student's code does.

A step that was left out is hard to add to a student's code, but easy to take out of the reference.
The hint tells the slip in words, and shows nothing of the reference's code.
"""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from autograder.errors import CourseError
from autograder.grading.diagnoses import ON_ORDINARY_INPUTS, unless_too_odd
from autograder.grading.diagnoses.evidence import Evidence
from autograder.grading.function_run import FunctionRun
from autograder.grading.likeness.chance import bits_in
from autograder.grading.likeness.imitation import Imitator
from autograder.grading.likeness.slips import slips_at
from autograder.grading.likeness.terms import Slip, Terms
from autograder.grading.repairs.drafts import Draft
from autograder.grading.repairs.trials import OutOfTime
from autograder.sandbox.pipe import WorkerLost

_MOST_VARIANTS = 600
# What the wrong results must tell before a match is no chance. There are far more pairs.
_BITS_FOR_ONE, _BITS_FOR_TWO = 10, 30


class _Variant(NamedTuple):
    slips: Sequence[Slip]
    code: bytes


def about_a_likeness(run: FunctionRun, evidence: Evidence) -> str:
    hint = ""
    if not evidence.unique:  # A solver's formulas are derived, and are not the docstring's.
        return hint
    with (
        contextlib.closing(Imitator(run, evidence)) as imitator,
        contextlib.suppress(WorkerLost, OutOfTime, CourseError),
        unless_too_odd(),
    ):
        ordinary = [sample for sample in evidence.samples if sample.ordinary]
        wrong = [sample for sample in evidence.wrong if sample.ordinary]
        # A second fault at an edge must not hide the first.
        is_common = len(wrong) > 2 and bits_in(wrong) >= _BITS_FOR_ONE
        wrong = wrong if is_common else evidence.wrong
        # Few slips spare every ordinary input, so there a plain value tells enough.
        is_rare = evidence.is_at_an_edge and bool(wrong) and not evidence.has_labels
        if (bits := bits_in(wrong)) < _BITS_FOR_ONE and not is_rare:
            return ""
        drafts = imitator.drafts(wrong)
        exercises = [exercise.name for exercise in run.answer_key.course.all_exercises]
        for count in (1, 2)[: 1 + (bits >= _BITS_FOR_TWO)]:
            # A rare slip can have a common one's effect, as >= has where > guards a special case.
            kinds = (True, False) if count == 1 else (True,)
            variants = (v for k in kinds for d in drafts for v in _variants(d, exercises, count, k))
            for slips, code in islice(variants, _MOST_VARIANTS):
                if not imitator.imitates(code, wrong):
                    continue
                if imitator.imitates(code, evidence.samples):
                    return _hint(slips)
                if is_common and not hint and imitator.imitates(code, ordinary):
                    hint = f"{_hint(slips)} {ON_ORDINARY_INPUTS}"
            if hint:
                break
    return hint


def _variants(
    draft: Draft, exercises: Sequence[str], count: int, common: bool
) -> Iterator[_Variant]:
    terms, seen = Terms(draft, exercises), set()

    def extended(earlier: Sequence[Slip]) -> Iterator[_Variant]:
        # The innermost first, since it tells the least that explains the results.
        for place in reversed(draft.places()):
            for slip in slips_at(place, terms):
                if slip.is_common != common:
                    continue
                with place.holding(slip.node):
                    if len(slips := [*earlier, slip]) < count:
                        yield from extended(slips)
                    elif (key := draft.shape()) not in seen:
                        seen.add(key)
                        yield _Variant(slips, draft.compiled())

    return (variant for variant in extended([]) if variant.code)


def _hint(slips: Sequence[Slip]) -> str:
    first, *others = (slip.words for slip in reversed(slips))
    said = f"{first}, in two places" if others == [first] else ", and ".join([first, *others])
    return f"Your function acts like an otherwise right one that {said}."
