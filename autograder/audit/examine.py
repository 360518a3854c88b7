"""What the audit demands of one function's tests."""

import time
from collections.abc import Iterator

from autograder.audit.bench import Bench
from autograder.audit.job import Entry, Finding, Job, Outcome
from autograder.audit.trivial import input_key, trivial_solutions
from autograder.errors import CourseError
from autograder.grading.exam import Exam
from autograder.grading.recording import sources_in
from autograder.result import FunctionResult, Status
from autograder.sandbox.host import Host

# A mutant may take this many times as long as the reference, and at least this many seconds.
_MUTANT_PATIENCE, _MUTANT_SECONDS = 10, 0.5


def examine(live: Exam, host: Host, job: Job) -> Outcome:
    name = job.exercise.name
    try:
        bench = Bench(live, host, job)
        reference = Entry("the reference", job.where, bench.reference[job.exercise.module])
        problems = [
            *((e, p) for e in (reference, *job.alternatives) for p in _right_answer(bench, e)),
            *((e, p) for e in job.mistakes for p in _wrong_answer(bench, e)),
        ]
        findings = [
            Finding(e.where, f"{e.name} {problem}", name, e.name) for e, problem in problems
        ]
        findings += [*_stub(bench), *_probes(bench)]
        return Outcome(findings, _mutants(bench, job), _trivial(bench))
    except CourseError as error:
        return Outcome([Finding("", str(error), name)], complete=False)


def _right_answer(bench: Bench, entry: Entry) -> Iterator[str]:
    changed = {bench.exercise.module: entry.source}
    if (result := bench.graded(changed)).status is not Status.PASSED:
        yield f"loses points. {_why(result)}"
    if (result := bench.checked(changed)).status is not Status.PASSED:
        yield f"fails the public tests. {_why(result)}"
    if advice := bench.advice(changed):
        yield f"fits a hint: {advice}"


def _wrong_answer(bench: Bench, entry: Entry) -> Iterator[str]:
    changed, name = {bench.exercise.module: entry.source}, bench.exercise.name
    result = bench.graded(changed)
    if result.status is Status.PASSED:
        yield f"gets full marks for {name}. Add a test or an example that it fails."
        return
    if result.mistake != entry.name:
        got = f"the hint of {result.mistake}" if result.mistake else "no hint of its own"
        yield f"gets {got}. Add a probe that sets it apart from the reference and other mistakes."
    if entry.edge and bench.hidden.suite[name][0].mark.gate and not result.earned:
        yield f"is marked edge=True, but fails the gate. {_why(result)}"
    seconds = bench.hidden.course.limits.seconds_for(name)
    if not entry.edge and not bench.first_failure(bench.public, changed, seconds):
        yield "passes the public tests. Add a public example, or mark it edge=True."


def _stub(bench: Bench) -> Iterator[Finding]:
    stubs, exercise = bench.hidden.course.stubs, bench.exercise
    if bench.graded(sources_in(stubs).sources).earned:
        where = str(stubs / f"{exercise.module}.py")
        yield Finding(where, f"The stub of {exercise.name} earns points.", exercise.name)


def _probes(bench: Bench) -> Iterator[Finding]:
    """Probes and their answers ship in the handout."""
    exam, name = bench.hidden, bench.exercise.name
    scored = {input_key(call.args) for call in bench.calls(exam)}
    for number, args in enumerate(exam.hints.get(name, {}).get("probes", ()), start=1):
        if input_key(args) in scored:
            problem = f"Probe {number} of {name} is also a scored input, and so gives it away."
            yield Finding(str(exam.course.reference / "probes"), problem, name)


def _mutants(bench: Bench, job: Job) -> dict[str, str]:
    if not job.mutants:
        return {}
    exam = bench.hidden
    full = exam.course.limits.seconds_for(job.exercise.name)
    start = time.monotonic()
    bench.first_failure(exam, {}, full)
    short = min(full, max(_MUTANT_SECONDS, _MUTANT_PATIENCE * (time.monotonic() - start)))
    # A mutant that is meant to pass gets the time that a student does.
    return {
        mutant.key: bench.first_failure(
            exam, {mutant.module: mutant.source}, full if mutant.key in job.equivalent else short
        )
        for mutant in job.mutants
    }


def _trivial(bench: Bench) -> dict[str, float]:
    name, module = bench.exercise.name, bench.exercise.module
    arguments = len(bench.hidden.contract.parameters(name))
    best: dict[str, float] = {}
    for kind, code in trivial_solutions(name, arguments, bench.calls(bench.public)):
        earned = bench.graded({module: bench.reference[module] + code}).earned
        best[kind] = max(best.get(kind, 0), float(earned))
    return best


def _why(result: FunctionResult) -> str:
    if not result.failures:
        return f"It is {result.status}."
    failure = result.failures[0]
    return f'"{failure.title}" {failure.reason}'
