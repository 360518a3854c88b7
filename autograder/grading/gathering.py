"""Gather the evidence for a general diagnosis: the same calls on the student and the reference."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Arguments, Evidence, Response, Sample, alike
from autograder.grading.function_run import FunctionRun
from autograder.grading.hints import Answers, is_checked
from autograder.grading.recognition import scripts_of
from autograder.grading.responses import (
    arguments_of,
    repeated_arguments,
    response_of,
    with_a_like_result,
    with_arguments,
)
from autograder.grading.transcripts import Script, play, script_of
from autograder.grading.verdict import FailedExample, Verdict
from autograder.protocol.calls import Call
from autograder.protocol.values import size_of
from autograder.sandbox.pipe import WorkerLost
from autograder.testing.contract import Contract
from autograder.testing.student import Exchange

# A script, the reference's answers, whether the student passed its test, and if that is a gate.
ScoredCall = tuple[Script, Answers, bool, bool]
_GATE_EXAMPLES, _OTHER_EXAMPLES, _LARGEST_INPUT = 6, 2, 20_000


def gather(
    run: FunctionRun, answers: Sequence[Answers], more: Iterable[ScoredCall] = ()
) -> Evidence:
    """From the probes, which gave `answers`, and from `more` calls."""
    key, function = run.answer_key, run.exercise.name
    contract, entry = key.contract, key.hints.get(function)
    agrees = partial(_agrees, contract, function)
    response = partial(response_to, run)

    def sample(script: Script, got: Answers, right: Response) -> Sample:
        arguments = arguments_of(function, script, contract)
        repeated = repeated_arguments(function, script, contract)
        return Sample(arguments, response(script, got, right), right, script, repeated=repeated)

    def ask(on_reference: bool, known: Sample, arguments: Arguments) -> Response:
        script = with_arguments(function, known.origin, arguments, contract)
        # Altered arguments may make even the reference hang, so it runs in its worker.
        backend = run.stand_ins.reference(run.clock, run.exercise.module) if on_reference else run
        return response(script, play(script, backend.call), known.right)

    probes = zip(scripts_of(entry), answers, entry["responses"], strict=False) if entry else ()
    samples = [sample(script, got, Response(*right)) for script, got, right in probes]
    unique = function not in contract.summaries
    with contextlib.suppress(WorkerLost):
        for script, right, passed, gate in more:
            new = sample(
                script, play(script, run.call), response_of(function, script, right, contract)
            )
            samples.append(replace(new, ordinary=gate))
            # The tests accept an answer that is not the reference's, so right answers vary.
            unique &= not passed or alike(new.got.value, new.right.value, 0.01)
    unique &= not any(
        isinstance(value, np.random.Generator) for s in samples for value in s.arguments.values()
    )
    return Evidence(
        [each for each in samples if any(is_checked(function, call) for call in each.origin)],
        partial(ask, False) if run.program.running else None,
        partial(ask, True) if key.scored else None,
        agrees,
        unique,
    )


def response_to(run: FunctionRun, script: Script, got: Answers, right: Response) -> Response:
    """In the form of the right one."""
    whole = response_of(run.exercise.name, script, got, run.answer_key.contract, right.changed)
    return with_a_like_result(whole, right)


def scored_calls(run: FunctionRun, failed: FailedExample, verdict: Verdict) -> Iterator[ScoredCall]:
    """Each test's failure and a spread of other inputs, if there is a reference."""
    key, function = run.answer_key, run.exercise.name
    failures = {(each.check.name, each.example): each for each in (failed, *verdict.failures)}
    chosen = {place: each.check for place, each in failures.items()} if key.scored else {}
    for check in key.suite[function] if key.scored else ():
        examples = key.examples_of(check)
        count = _GATE_EXAMPLES if check.mark.gate else _OTHER_EXAMPLES
        spread = (examples[len(examples) * (2 * i + 1) // (2 * count)] for i in range(count))
        chosen |= {(check.name, example): check for example in spread} if examples else {}
    for (name, example), check in chosen.items():
        exchanges = key.run_on_reference(check, example)
        alone = all(isinstance(each.call.target, str) for each in exchanges)
        failing = len(failures[name, example].calls) if (name, example) in failures else 0
        singles = [[each] for n, each in enumerate(exchanges, 1) if n <= 3 or n == failing]
        # Evidence is about a script's last call of the method, which must be the one that failed.
        checked = [n for n, each in enumerate(exchanges) if is_checked(function, each.call)]
        end = next((n for n in checked[1:] if 0 < failing <= n), None)
        for group in singles if alone else [exchanges[:end]]:
            if size_of(script := script_of(group)) <= _LARGEST_INPUT:
                yield (
                    script,
                    [*map(_answer, group)],
                    bool(verdict.passed.get(name)),
                    check.mark.gate,
                )


def _answer(exchange: Exchange) -> Any:
    return exchange.reply or exchange.error


def _agrees(contract: Contract, function: str, got: Any, right: Any, arguments: Arguments) -> bool:
    if function in contract.summaries and "." not in function:
        call = Call(function, list(arguments.values()))
        try:
            shape = contract.shape_of(function, call)
            got, right = (
                contract.summarise(function, contract.conform(function, shape, value), call)
                for value in (got, right)
            )
        except Exception:  # Too wrong to summarise.
            return False
    return alike(got, right, contract.tolerance(function))
