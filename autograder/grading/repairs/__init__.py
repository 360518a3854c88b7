"""Say where a fault lies: at the line on which one small edit makes the function pass its tests.

The edit itself is never shown. It is tried in workers of its own, so it cannot change a score.
"""

import ast
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

import numpy as np

from autograder.grading.function_run import FunctionRun
from autograder.grading.repairs.edits import LIKELY, UNLIKELY, Edit, Target, edits_of
from autograder.grading.retrials import last_result
from autograder.grading.verdict import FailedExample
from autograder.sandbox.pipe import WorkerLost
from autograder.submissions.source import SourceFile

MOST_SEARCHES = 5  # for one submission
# Counts and not seconds, so that every machine finds the same line. A step is a line that runs.
_MOST_EDITS, _MOST_STEPS, _MOST_LOSSES = 600, 400_000, 3
_MOST_NODES = 1500  # in a function that is edited
_NEW_INPUTS = 100
_LONGEST_QUOTE = 100
# Of the search's time, for an edit that is stuck inside one step.
_EDIT_SHARE = 0.25


def about_a_repair(run: FunctionRun, failed: FailedExample) -> str:
    program = run.program.spare()
    run = replace(run.afresh(run.clock), program=program, stand_ins=run.stand_ins.beside(program))
    try:
        return _search(run, failed)
    except (WorkerLost, Exception):  # Neither edited code nor a new input may stop the grading.
        return ""
    finally:
        program.stop()
        run.stand_ins.stop()


def _search(run: FunctionRun, failed: FailedExample) -> str:
    steps, ran = _trace(run, failed)
    telling, losses = [failed], 0
    edits = _edits(run, ran, only_likely=_is_easy_to_fit(failed))
    for edit in islice(edits, min(_MOST_EDITS, _MOST_STEPS // max(1, steps))):
        if not run.program.running:
            if (losses := losses + 1) > _MOST_LOSSES or run.clock.spent > run.clock.limit:
                break
            run.begin()
        run.clock.limit_call(_EDIT_SHARE * run.clock.limit)
        run.program.edit(edit.code, 10 * steps + 2000)
        if any(run.attempt(each.check, each.example) for each in telling):
            continue
        if left := _first_failure(run):
            telling += [] if left.ended_worker else [left]
            continue
        # Earlier edits may have left something behind, such as a cache of right answers.
        run.program.stop()
        run.begin()
        run.program.edit(edit.code)
        if not (left := _first_failure(run) or _failure_on_new_inputs(run)):
            return _hint(run, edit)
        telling += [] if left.ended_worker else [left]
    return ""


def _trace(run: FunctionRun, failed: FailedExample) -> tuple[int, Mapping[str, Set[int]]]:
    """The failing example's steps, and its lines by file: none, unless it fails alike twice."""
    run.begin()
    run.program.edit(b"", _MOST_STEPS // 50)
    first = run.attempt(failed.check, failed.example)
    steps, ran = run.program.steps_taken()
    run.program.edit(b"", _MOST_STEPS // 50)
    second = run.attempt(failed.check, failed.example)
    # Random code could pass by luck, with any edit that changes its draws.
    is_steady = first and second and last_result(first) == last_result(second)
    return steps, ran if is_steady else {}


def _is_easy_to_fit(failed: FailedExample) -> bool:
    """A wrong yes or no at an edge may be the only one, which a far-fetched edit can turn."""
    return not failed.check.mark.gate and isinstance(failed.calls[-1].value, bool | np.bool_)


def _edits(run: FunctionRun, ran: Mapping[str, Set[int]], only_likely: bool) -> Iterator[Edit]:
    """Other functions may rely on a helper, so a far-fetched edit there would mislead."""
    own = run.exercise.name
    others = {exercise.name for exercise in run.answer_key.course.all_exercises} - {own}
    its_own: list[Target] = []
    helpers: list[Target] = []
    for filename, lines in sorted(ran.items()):
        source = run.program.source_of(filename) or SourceFile("")
        for name, node in source.definitions.items():
            names = name, name.partition(".")[0]  # A class may be graded as a whole.
            has_run = any(node.lineno <= line <= (node.end_lineno or 0) for line in lines)
            if has_run and _is_small_function(node) and (name == own or others.isdisjoint(names)):
                (its_own if own in names else helpers).append(Target(source, filename, name, lines))
    for target in (*its_own, *helpers):
        yield from edits_of(target, LIKELY)
    for target in () if only_likely else its_own:
        yield from edits_of(target, UNLIKELY)


def _is_small_function(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and not any(islice(ast.walk(node), _MOST_NODES, None))


def _first_failure(run: FunctionRun) -> FailedExample | None:
    run.clock.limit_call(_EDIT_SHARE * run.clock.limit)
    return next(filter(None, map(run.first_failure, run.answer_key.suite[run.exercise.name])), None)


def _failure_on_new_inputs(run: FunctionRun) -> FailedExample | None:
    """One of hundreds of edits can fit the scored examples by chance, if they ask yes or no."""
    course = run.answer_key.course
    gates = (check for check in run.answer_key.suite[run.exercise.name] if check.mark.gate)
    failures = (run.first_drawn_failure(gate, course.seed + 1, _NEW_INPUTS) for gate in gates)
    return next(filter(None, failures), None)


def _hint(run: FunctionRun, edit: Edit) -> str:
    source, line = edit.source, edit.source.line(edit.line).strip()
    place = source.place(edit.line)
    if source.origin != run.program.submission.sources[run.exercise.module].origin:
        place += f" of {PurePosixPath(source.origin).name}"
    if edit.is_move:
        change = "With that statement in another place nearby"
    elif (part := _part_of_the_line(edit)) and part != line:
        change = f"With one small change at `{part}`"
    else:
        change = "With one small change there"
    quoted = f", `{line}`" if len(line) <= _LONGEST_QUOTE and "`" not in line else ""
    return f"Look again at {place}{quoted}. {change}, your function passed every test."


def _part_of_the_line(edit: Edit) -> str:
    is_expression = isinstance(edit.about, ast.expr)
    part = (is_expression and ast.get_source_segment(edit.source.text, edit.about)) or ""
    return part if len(part) <= _LONGEST_QUOTE and not {"\n", "`"} & set(part) else ""
