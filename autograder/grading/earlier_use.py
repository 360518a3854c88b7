"""A hint for an object that goes wrong only because of what was done before."""

from collections.abc import Sequence

from autograder.grading.diagnoses.evidence import alike
from autograder.grading.function_run import FunctionRun
from autograder.grading.transcripts import Script, Slot, play, script_of
from autograder.grading.verdict import FailedExample
from autograder.protocol.calls import GET, SET, Call, Reply
from autograder.protocol.values import is_data, mapped
from autograder.testing.student import Backend

_EXAMPLES_A_TEST = 4


def depends_on_earlier_use(run: FunctionRun, failed: FailedExample) -> str:
    """Whether its last answer is right without the calls that make no difference to right code."""
    last, function = failed.calls[-1], run.exercise.name
    script = script_of(failed.calls)
    if not (run.answer_key.scored and last.reply and is_data(last.value)):
        return ""
    if not (lean := _last_use(script)) or _changing(lean) == _changing(script):
        return ""
    tolerance = run.answer_key.contract.tolerance(function)
    exchanges = run.answer_key.run_on_reference(failed.check, failed.example)
    if len(exchanges) < len(script):  # The test's calls depend on the answers.
        return ""
    right = exchanges[len(script) - 1].value

    def is_right(backend: Backend) -> bool:
        answer = play(lean, backend)[-1]
        return isinstance(answer, Reply) and alike(answer.value, right, tolerance)

    reference = run.stand_ins.reference(run.clock, run.exercise.module)
    if alike(last.value, right, tolerance) or not is_right(reference.call):
        return ""
    if not _earlier_calls_never_matter(run, lean[-1].target[1], reference.call):
        return ""
    run.program.stop()
    run.begin()
    if not is_right(run.call):
        return ""
    return (
        "The result is right for a new object, with no other in use. Look for something that one "
        "call leaves behind for the next: an attribute that is overwritten, added to or not set "
        "again, or one that is kept on the class, which all objects share."
    )


def _earlier_calls_never_matter(run: FunctionRun, method: str, reference: Backend) -> bool:
    """Where they add up, as documents in an index do, one answer may survive them by chance."""
    key = run.answer_key
    for check in key.suite[run.exercise.name]:
        for example in key.examples_of(check)[-_EXAMPLES_A_TEST:]:
            exchanges = key.run_on_reference(check, example)
            lean = _last_use(script_of(exchanges))
            if lean and lean[-1].target[1] == method and is_data(right := exchanges[-1].value):
                answer = play(lean, reference)[-1]
                if isinstance(answer, Reply) and not alike(answer.value, right):
                    return False
    return True


def _last_use(script: Script) -> list[Call]:
    """The last call's object alone, with only the latest call of each of its methods."""
    if isinstance(script[-1].target, str) or not isinstance(own := script[-1].target[0], Slot):
        return []
    latest = {
        (call.target[1], *call.args[: call.target[1] in (GET, SET)]): position
        for position, call in enumerate(script)
        if not isinstance(call.target, str) and call.target[0] == own
    }
    calls = [script[position] for position in (own.position, *sorted(latest.values()))]
    others = []

    def renumbered(value: object) -> object:
        if isinstance(value, Slot) and value != own:
            others.append(value)
        return Slot(0) if isinstance(value, Slot) else value

    lean = [Call(*mapped(tuple(call), renumbered)) for call in calls]
    return [] if others else lean


def _changing(calls: Sequence[Call]) -> int:
    """How many of them could change anything."""
    return sum(isinstance(call.target, str) or call.target[1] != GET for call in calls)
