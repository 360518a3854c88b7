"""What the audit demands of one function's tests."""

import time
from collections.abc import Iterator

from autograder.audit.job import AuditJob, AuditResult, Finding, SplicedVariant
from autograder.audit.runner import VariantRunner
from autograder.audit.trivial import input_key, returning_ones, trivial_solutions
from autograder.errors import CourseError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.result import FunctionResult, Status
from autograder.protocol.calls import Call
from autograder.protocol.formula import Formula
from autograder.protocol.values import leaves
from autograder.release.stubs import stub_sources
from autograder.sandbox.host import Host

# A mutant may take this many times as long as the reference, and at least this many seconds.
_MUTANT_PATIENCE, _MUTANT_SECONDS = 10, 0.5
_SURPRISE = "Add a public test that it fails, or move what it gets wrong out of the gate."


def examine(live: AnswerKey, host: Host, job: AuditJob) -> AuditResult:
    name = job.exercise.name
    try:
        runner = VariantRunner(live, host, job)
        reference = SplicedVariant(
            "the reference", job.where, runner.reference[job.exercise.module]
        )
        problems = [
            *((e, p) for e in (reference, *job.alternatives) for p in _right_answer(runner, e)),
            *((e, p) for e in job.mistakes for p in _wrong_answer(runner, e)),
        ]
        findings = [
            Finding(e.where, f"{e.name} {problem}", name, e.name) for e, problem in problems
        ]
        findings += [*_stub(runner), *_probes(runner)]
        outcome = AuditResult(findings)
        _try_mutants(runner, job, outcome)
        _try_trivial(runner, job, outcome)
        return outcome
    except CourseError as error:
        return AuditResult([Finding("", str(error), name)], complete=False)


def _right_answer(runner: VariantRunner, entry: SplicedVariant) -> Iterator[str]:
    changed = {runner.exercise.module: entry.source}
    if (result := runner.graded(changed)).status is not Status.PASSED:
        yield f"loses points. {_why(result)}"
    if (result := runner.checked(changed)).status is not Status.PASSED and (
        result.failures or not result.breaches
    ):
        yield f"fails the public tests. {_why(result)}"
    if advice := runner.advice(changed):
        yield f"fits a hint: {advice}"


def _wrong_answer(runner: VariantRunner, entry: SplicedVariant) -> Iterator[str]:
    changed, name = {runner.exercise.module: entry.source}, runner.exercise.name
    course, result = runner.hidden.course, runner.graded(changed)
    if not result.failures or result.earned >= result.points:
        yield f"gets full marks for {name}. Add a test or an example that it fails."
        return
    if result.mistake != entry.name:
        got = f"the hint of {result.mistake}" if result.mistake else "no hint of its own"
        yield f"gets {got}. Add a probe that sets it apart from the reference and other mistakes."
    elif (
        course.partial_credit
        and result.earned < entry.credit * result.points
        and not result.breaches
    ):
        yield (
            "does not earn its own credit, since it answers a scored input differently each time "
            "or runs out of time. Make it repeatable, or take its credit away."
        )
    if entry.edge and not result.checks[0].passed:
        yield f"is marked edge=True, but fails the gate. {_why(result)}"
    seconds = course.limits.seconds_for(name)
    if not entry.edge and not runner.first_failure(runner.public, changed, seconds):
        if result.earned:
            yield "passes the public tests. Add a public example, or mark it edge=True."
        else:
            yield f"passes the public tests, and then scores 0. {_SURPRISE} {_why(result)}"


def _stub(runner: VariantRunner) -> Iterator[Finding]:
    course, exercise = runner.hidden.course, runner.exercise
    if runner.graded(stub_sources(course)).earned:
        where = str(course.stubs / f"{exercise.module}.py")
        yield Finding(where, f"The stub of {exercise.name} earns points.", exercise.name)


def _probes(runner: VariantRunner) -> Iterator[Finding]:
    """Probes and their answers ship in the handout."""
    answer_key, name = runner.hidden, runner.exercise.name
    scored = {probe_key(each.call) for each in runner.calls(answer_key)}
    for number, script in enumerate(answer_key.hints.get(name, {}).get("probes", ()), start=1):
        if len(script) == 1 and probe_key(Call(*script[0])) in scored:
            problem = f"Probe {number} of {name} is also a scored input, and so gives it away."
            yield Finding(str(answer_key.course.reference / "probes"), problem, name)


def probe_key(call: Call) -> tuple[object, ...]:
    """Equal for calls on equal data and equal Formulas."""
    return input_key(call), *(each for each in leaves(call.arguments) if type(each) is Formula)


def _try_mutants(runner: VariantRunner, job: AuditJob, outcome: AuditResult) -> None:
    if not job.mutants:
        return
    course, name = runner.hidden.course, job.exercise.name
    full = course.limits.seconds_for(name)
    start = time.monotonic()
    runner.first_failure(runner.hidden, {}, full)
    short = min(full, max(_MUTANT_SECONDS, _MUTANT_PATIENCE * (time.monotonic() - start)))
    for mutant in job.mutants:
        changed = {mutant.module: mutant.source}
        # A mutant that is meant to pass gets the time that a student does.
        test, unwarned = runner.catch(changed, full if mutant.key in job.equivalent else short)
        outcome.caught_by[mutant.key] = test
        if unwarned and not (result := runner.graded(changed)).earned:
            where = f"{course.reference / mutant.module}.py, line {mutant.line}"
            problem = (
                f"A mutant passes the public tests of {name}, and then scores 0: {mutant.change}\n"
                f"{_SURPRISE} {_why(result)}"
            )
            outcome.findings.append(Finding(where, problem, name, mutant.key))


def _try_trivial(runner: VariantRunner, job: AuditJob, outcome: AuditResult) -> None:
    key, name, module = runner.hidden, job.exercise.name, job.exercise.module
    arguments, takes_self = len(key.contract.parameters(name)), name in key.contract.methods
    solutions = list(trivial_solutions(name, arguments, runner.calls(runner.public), takes_self))
    entry = key.hints.get(name, {})
    rows = [*entry.get("wrong", ()), *entry.get("diagnoses", ())]
    has_credit = key.course.partial_credit and any(row["credit"] != "0" for row in rows)
    for kind, code in solutions + [returning_ones(name)] * has_credit:
        result = runner.graded({module: runner.reference[module] + code}, with_rules=False)
        if (kind, code) in solutions:
            outcome.trivial[kind] = max(outcome.trivial.get(kind, 0), float(result.earned))
        if result.credit:
            problem = (
                f"A submission that {kind} earns partial credit on {name}. Narrow "
                f"{result.mistake or 'the entry that it fits'}, or take that credit away."
            )
            outcome.findings.append(Finding(str(key.course.reference / "mistakes"), problem, name))


def _why(result: FunctionResult) -> str:
    if not result.failures:
        return " ".join(result.breaches) or f"It is {result.status}."
    failure = result.failures[0]
    return f'"{failure.title}" {failure.reason}'
