"""Find the hint for a function that failed. The most specific one that is true comes first."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from autograder.course.digests import digest_of
from autograder.grading.diagnoses import LOOSE, ROUGH, describe, diagnose, unless_too_odd
from autograder.grading.diagnoses.conduct import HOLDS_NAN, RETURNS_NONE, about_changes
from autograder.grading.diagnoses.values import lost_digits
from autograder.grading.earlier_use import depends_on_earlier_use
from autograder.grading.forms import reformed
from autograder.grading.function_run import FunctionRun
from autograder.grading.gathering import gather, scored_calls
from autograder.grading.hints import Answers, Behaviour, behaviour_of, rounded
from autograder.grading.likeness import about_a_likeness
from autograder.grading.other_values import passes_with_another_value
from autograder.grading.raising import about_a_refusal, about_the_exception, own_lines
from autograder.grading.recognition import (
    Match,
    accepted_mistake,
    differs_only_at_first,
    fitting_diagnoses,
    known_mistake,
    partial_matches,
    scripts_of,
)
from autograder.grading.repairs import about_a_repair
from autograder.grading.retrials import (
    depends_on_a_helper,
    depends_on_earlier_calls,
    depends_on_scale,
    retry,
)
from autograder.grading.second_slip import mistake_and_a_parameter
from autograder.grading.transcripts import play
from autograder.grading.verdict import FailedExample, Verdict
from autograder.sandbox.clock import Clock
from autograder.sandbox.pipe import WorkerLost
from autograder.testing.contract import ChangedArgument, NotFinite, Violation
from autograder.testing.modules import in_folder

MaySearch = Callable[[], bool]  # takes one of the submission's searches, if any is left
# Of the function's time limit. The calls are the grader's idea, so running out costs nothing.
_EXPERIMENT_SHARE = 0.25
# A mistake is still recognised in a result that was then rounded to two decimals.
_ROUNDING = 3e-3
_PARTIAL = "(This is a partial match: your function differs in other ways too.)"


@dataclass(frozen=True)
class Advice:
    hint: str = ""
    mistake: str = ""  # the name of the known mistake or diagnosis
    behaviour: str = ""  # equal for functions that go wrong alike
    matches: Sequence[Match] = ()  # the entries of the catalogue that may give credit


def advise(
    run: FunctionRun, failed: FailedExample, verdict: Verdict, may_search: MaySearch
) -> Advice:
    key, name = run.answer_key, run.exercise.name
    answers: list[Answers] = []
    matches: list[Match] = []
    lost = any(each.ended_worker for each in verdict.failures)
    if name in key.hints and not lost:
        try:
            answers = probed(run)
            matches = catalogue_matches(run, answers, verdict.failures[0])
        except WorkerLost:
            lost = True
    if matches and not matches[0].reformed:
        row = matches[0].row
        # Where ordinary inputs pass, a diagnosis rests on few results, and may mistake their cause.
        doubtful = matches[0].is_diagnosis and verdict.share
        hint = doubtful and retry(_for_experiments(run), failed, depends_on_scale)
        if matches[0].is_diagnosis and not hint:  # A predicate can be true for several reasons.
            hint = _partial_match(run, _behaviours(run, answers), edges=False)
        behaviour = digest_of([name, row["name"]])[:12]
        return Advice(hint or row["hint"], "" if hint else row["name"], behaviour, matches)
    behaviours, lines = _behaviours(run, answers), own_lines(run, failed)
    # Where ordinary inputs fail, a mistake at an edge would lead away from the cause.
    passed_gate = bool(verdict.share) or not key.scored
    hint = (
        (matches and f"{matches[0].row['hint']} Its form is wrong too, as the failure shows.")
        or about_the_exception(failed, lines)
        or (answers and _partial_match(run, behaviours, edges=passed_gate))
        or (key.scored and about_a_refusal(failed, lines))
        or _about_a_change(run, failed)
        or (not lost and verdict.share and _about_a_fine_fault(run, failed, verdict))
        or (not lost and _general(run, answers, failed, verdict, may_search))
        or _about_the_reply(failed)
    )
    how = [f"{each.check.name} {type(each.error).__name__}" for each in verdict.failures]
    seen = rounded(behaviours, key.contract.tolerance(name))
    return Advice(hint, "", digest_of([name, seen, *how])[:12], matches)


def probed(run: FunctionRun) -> list[Answers]:
    """What the function answers to its probes."""
    key, name = run.answer_key, run.exercise.name
    entry, tolerance = key.hints[name], key.contract.tolerance(name)
    run.begin()
    answers: list[Answers] = [play(script, run.call) for script in scripts_of(entry)]
    behaviours = _behaviours(run, answers)
    known = known_mistake(entry, behaviours, answers, tolerance)
    if not known and differs_only_at_first(entry, behaviours, tolerance):
        # Mistakes that keep state between calls were recorded from a clean start.
        run.program.stop()
        run.begin()
        answers = [play(script, run.call) for script in scripts_of(entry)]
    return answers


def catalogue_matches(
    run: FunctionRun, answers: Sequence[Answers], failed: FailedExample | None
) -> list[Match]:
    """The mistake and then the diagnoses that fit the answers, or else fit them in right form."""
    key, name = run.answer_key, run.exercise.name
    entry, tolerance = key.hints[name], key.contract.tolerance(name)
    known = known_mistake(entry, _behaviours(run, answers), answers, tolerance)
    if failed and not known:
        known = accepted_mistake(key, name, answers, failed)
    # A predicate would overlook a fault of form by broadcasting, so that is mended first.
    mended = _in_right_form(run, answers) if key.scored and not known else []
    if mended:
        answers, failed = mended, None  # The failure holds its result as it was.
        known = known_mistake(entry, _behaviours(run, answers), answers, tolerance)
    rows = [*([known] if known else []), *fitting_diagnoses(key, name, answers, failed)]
    return [Match(row, bool(mended)) for row in rows]


def _in_right_form(run: FunctionRun, answers: Sequence[Answers]) -> list[Answers]:
    """Empty if there is nothing to mend."""
    key, faults = run.answer_key, set[str]()
    with in_folder(key.course.data_home):
        right = [play(s, key.reference_backend()) for s in scripts_of(key.hints[run.exercise.name])]
    mended: list[Answers] = [
        [reformed(a, b, faults) for a, b in zip(got, wanted, strict=True)]
        for got, wanted in zip(answers, right, strict=True)
    ]
    return mended if faults else []


def _behaviours(run: FunctionRun, answers: Sequence[Answers]) -> list[Behaviour]:
    key, name = run.answer_key, run.exercise.name
    pairs = zip(scripts_of(key.hints[name]), answers, strict=True) if answers else ()
    return [behaviour_of(name, script, got, key.contract) for script, got in pairs]


def _partial_match(
    run: FunctionRun, behaviours: Sequence[Behaviour], edges: bool = True, least: float = 0
) -> str:
    key, name = run.answer_key, run.exercise.name
    tolerance = max(least, key.contract.tolerance(name))
    rows = partial_matches(key.hints[name], behaviours, tolerance) if behaviours else []
    said = " ".join(row["hint"] for row in rows[:2] if edges or not row["edge"])
    return said and f"{said} {_PARTIAL}"


def _partial_diagnosis(run: FunctionRun, answers: Sequence[Answers], failed: FailedExample) -> str:
    key, name = run.answer_key, run.exercise.name
    if not (answers and key.scored and key.hints[name]["diagnoses"]):
        return ""
    mended = _in_right_form(run, answers)
    rows = fitting_diagnoses(key, name, mended or answers, None if mended else failed, True)
    return next((f"{row['hint']} {_PARTIAL}" for row in rows), "")


def _rough_diagnosis(run: FunctionRun, answers: Sequence[Answers], failed: FailedExample) -> str:
    key, name = run.answer_key, run.exercise.name
    rows = fitting_diagnoses(key, name, answers, failed, rough=True) if answers else ()
    return next((row["hint"] for row in rows), "")


def _general(
    run: FunctionRun,
    answers: Sequence[Answers],
    failed: FailedExample,
    verdict: Verdict,
    may_search: MaySearch,
) -> str:
    clock, run, evidence = run.clock, _for_experiments(run), None
    with contextlib.suppress(WorkerLost), unless_too_odd():
        run.begin()
        evidence = gather(run, answers, scored_calls(run, failed, verdict))
        if hint := (
            depends_on_earlier_use(run, failed)
            or describe(evidence)
            or retry(run, failed, depends_on_earlier_calls, depends_on_scale)
            or (answers and _partial_match(run, _behaviours(run, answers), False, _ROUNDING))
            or mistake_and_a_parameter(run)
            or _partial_diagnosis(run, answers, failed)
        ):
            return hint
    line = hint = ""
    if may_search():
        with clock.paused(), run.clock.paused():
            line = about_a_repair(run, failed)
            if evidence and not line and (hint := about_a_likeness(run, evidence)):
                return hint
    with contextlib.suppress(WorkerLost), unless_too_odd():
        hint = describe(evidence, LOOSE) if evidence else ""
        # Beside the line itself, a general guess at the cause only leads away.
        hint = hint or (diagnose(evidence, ROUGH) if evidence and not line else "")
        # Where ordinary inputs pass, a rough one would point away from the edge.
        hint = hint or ("" if verdict.share else _rough_diagnosis(run, answers, failed))
    if evidence and not (evidence.unique or hint):
        # Many thousands of draws a call can have used up the time.
        hint = passes_with_another_value(_for_experiments(run), failed)
    return f"{hint} {line}".strip()


def _about_a_fine_fault(run: FunctionRun, failed: FailedExample, verdict: Verdict) -> str:
    """For a function that is right on ordinary inputs."""
    hint = retry(_for_experiments(run), failed, partial(depends_on_a_helper, verdict=verdict))
    key = run.answer_key
    if hint or not key.scored:
        return hint
    with unless_too_odd():
        right = key.run_on_reference(failed.check, failed.example)[len(failed.calls) - 1]
        return lost_digits(failed.calls[-1].value, right.value)
    return ""


def _for_experiments(run: FunctionRun) -> FunctionRun:
    limit = run.answer_key.course.limits.seconds_for(run.exercise.name)
    return run.afresh(Clock(min(run.clock.limit, _EXPERIMENT_SHARE * limit)))


def _about_a_change(run: FunctionRun, failed: FailedExample) -> str:
    """The test that failed has said what is wrong, so no experiment is needed."""
    last = failed.calls[-1]
    if not (isinstance(failed.error, ChangedArgument) and last.reply):
        return ""
    names = (run.answer_key.contract.parameter(last.function, key) for key in last.reply.changed)
    unwanted = " and ".join(name for name in names if name not in failed.check.mark.changes)
    given = [last.call.arguments.get(key) for key in last.reply.changed]
    return about_changes(unwanted or "an array that it was given", given)


def _about_the_reply(failed: FailedExample) -> str:
    """What the failing call shows by itself."""
    error, reply = failed.error, failed.calls[-1].reply
    if isinstance(error, NotFinite) and "NaN" in str(error):
        return HOLDS_NAN
    return RETURNS_NONE if isinstance(error, Violation) and reply and reply.value is None else ""
