"""Say where a fault lies: at the line on which one small edit makes the function pass its tests.

The edit itself is never shown. It is tried in workers of its own, so it cannot change a score.
"""

import ast
import contextlib
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

import numpy as np

from autograder.common.text import counted
from autograder.errors import CourseError
from autograder.grading.diagnoses import unless_too_odd
from autograder.grading.function_run import FunctionRun
from autograder.grading.repairs.drafts import targets_of
from autograder.grading.repairs.edits import LIKELY, UNLIKELY, Edit, edits_of
from autograder.grading.repairs.trials import OutOfTime, Trials
from autograder.grading.verdict import FailedExample
from autograder.sandbox.clock import Clock
from autograder.sandbox.pipe import WorkerLost

_MOST_EDITS = 600
_LONGEST_QUOTE = 100
_ONLY_ORDINARY = "would be right on ordinary inputs, though not yet in every special case"


def about_a_repair(scored: FunctionRun, failed: FailedExample) -> str:
    limit = scored.answer_key.course.limits.seconds
    if scored.program.loading_seconds > limit:
        return ""
    program = scored.program.spare()
    stand_ins = scored.stand_ins.for_program(program)
    run = replace(scored.afresh(Clock(limit)), program=program, stand_ins=stand_ins)
    hint = ""
    try:
        # A test may fail the reference on a new input, which must not stop the grading.
        with contextlib.suppress(WorkerLost, OutOfTime, CourseError), unless_too_odd():
            trials = Trials(run, failed)
            edits = _edits(run, trials.lines_run(), only_likely=_is_easy_to_fit(failed))
            for edit in islice(edits, _MOST_EDITS):
                if not (left := trials.failure_of(edit.code)):
                    return _hint(run, edit, "would pass every test")
                # Of two faults, one may lie at an edge.
                is_progress = failed.check.mark.gate and not left.check.mark.gate
                if is_progress and not hint and not trials.failure_of(edit.code, only_gate=True):
                    hint = _hint(run, edit, _ONLY_ORDINARY)
        return hint
    finally:
        program.stop()
        stand_ins.stop()


def _is_easy_to_fit(failed: FailedExample) -> bool:
    """A wrong yes or no at an edge may be the only one, which a far-fetched edit can turn."""
    return not failed.check.mark.gate and isinstance(failed.calls[-1].value, bool | np.bool_)


def _edits(run: FunctionRun, ran: Mapping[str, Set[int]], only_likely: bool) -> Iterator[Edit]:
    """Other functions may rely on a helper, so a far-fetched edit there would mislead."""
    its_own, helpers = targets_of(run.program, run.exercise.name, run.answer_key.course, ran)
    for target in (*its_own, *helpers):
        yield from edits_of(target, LIKELY)
    for target in () if only_likely else its_own:
        yield from edits_of(target, UNLIKELY)


def _hint(run: FunctionRun, edit: Edit, outcome: str) -> str:
    source, about = edit.target.source, edit.about
    place, line = source.place(about.lineno), source.line(about.lineno).strip()
    if source.origin != run.program.submission.sources[run.exercise.module].origin:
        place += f" of {PurePosixPath(source.origin).name}"
    if isinstance(about, ast.expr) and (more := (about.end_lineno or 0) - about.lineno) > 0:
        place += f" and the {counted(more, 'line')} after it"
    elif _is_quotable(line):
        place += f", `{line}`"
    part = ast.get_source_segment(source.text, about) if isinstance(about, ast.expr) else ""
    where = f"at `{part}`" if part and part != line and _is_quotable(part) else "there"
    change = edit.how or f"With one small change {where}"
    return f"Look again at {place}. {change}, your function {outcome}.{_caution(run, edit)}"


def _is_quotable(code: str) -> bool:
    return len(code) <= _LONGEST_QUOTE and not {"\n", "`"} & set(code)


def _caution(run: FunctionRun, edit: Edit) -> str:
    """The edit may only make up for a fault in other code."""
    own, program = run.exercise.name, run.program
    if own not in edit.target.names:
        return f" If other functions use that code and pass, check instead how {own} uses it."
    order = [exercise.name for exercise in run.answer_key.course.all_exercises]
    later = [name for name in order[order.index(own) + 1 :] if name in program.called]
    return f" The tests also ran {later[0]}, so make sure of that first." if later else ""
