"""Public tests that repeat a gate's calls and comparisons, on inputs that are not scored."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.examples import Example
from autograder.grading.samples import unscored_examples
from autograder.grading.suite import Check
from autograder.grading.transcripts import LARGEST_SHOWN, Step, steps_of
from autograder.protocol.calls import Call, Reply
from autograder.protocol.literals import as_code
from autograder.protocol.messages import error_kind
from autograder.protocol.values import is_data, size_of
from autograder.testing.comparisons import Comparison, noting_comparisons

Test = tuple[list[str], list[str]]  # its lines, and the arguments that it may change
_SMALL_ROWS, _LARGE_ROWS = 5, 3


def recorded_tests(key: AnswerKey, function: str) -> list[Test]:
    gate = key.suite[function][0]
    rows: dict[str, Test] = {}
    repeats: list[Test] = []
    for example, _ in unscored_examples(key, gate):
        if (row := _row(key, gate, example)) is None:
            continue
        # Different answers come before repeats, so that no constant passes.
        demands = "".join(line for line in row[0] if line.startswith(("assert", "with")))
        if rows.setdefault(demands, row) is not row and row not in (*repeats, *rows.values()):
            repeats.append(row)
    found = list(rows.values())
    chosen = found[:_SMALL_ROWS] + found[_SMALL_ROWS:][-_LARGE_ROWS:]
    return (chosen + repeats)[: _SMALL_ROWS + _LARGE_ROWS]


def _row(key: AnswerKey, gate: Check, example: Example) -> Test | None:
    with noting_comparisons() as comparisons:
        exchanges = key.run_on_reference(gate, example)
    if any(size_of(exchange.value) > LARGEST_SHOWN for exchange in exchanges):
        return None
    # A comparison of two of the student's own results would pin an answer that is free.
    results = [exchange.value for exchange in exchanges if size_of(exchange.value) > 1]
    comparisons = [c for c in comparisons if not any(c.expected is r for r in results)]
    lines, changes = [], []
    for position, step in enumerate(steps_of(exchanges, key.contract, in_a_test=True)):
        exchange = step.exchange
        if exchange.error:
            kind = error_kind(exchange.error).replace("LinAlgError", "np.linalg.LinAlgError")
            lines += [*step.setup, f"with pytest.raises({kind}):\n    {step.expression}"]
            continue
        changes += [key.contract.parameter(exchange.function, k) for k in exchange.updated]
        demands = list(_same_comparisons(key, step, comparisons))
        if not demands and _has_one_answer(key, gate, example, position, step):
            demands = [f"assert_right_answer(student, {as_code(exchange.value, 29)})"]
        is_used = any(
            line.startswith(("assert_close(result", "assert_equal(result")) for line in demands
        )
        lines += [*(dataclasses.replace(step, name="result") if is_used else step).lines, *demands]
    try:
        compile("\n".join(lines), "row", "exec")
    except SyntaxError:  # It uses an object that cannot be written as code.
        return None
    return lines, list(dict.fromkeys(changes))


def _same_comparisons(key: AnswerKey, step: Step, comparisons: list[Comparison]) -> Iterator[str]:
    """Take out of `comparisons` those of the step's result or arguments, as it left them."""
    value, states = step.exchange.value, step.exchange.as_received
    places = {} if value is None or not is_data(value) else {"result": (value, states[None])}
    if isinstance(value, tuple):
        places |= {f"result[{i}]": (part, states[None][i]) for i, part in enumerate(value)}
    for position, updated in step.exchange.updated.items():
        places[key.contract.parameter(step.exchange.function, position)] = updated, states[position]
    for place, (seen, as_left) in places.items():
        for index, (assertion, actual, _, state, demands) in enumerate(comparisons):
            if actual is seen and state == as_left:
                del comparisons[index]
                expected = as_code(demands["expected"], len(assertion + place) + 3)
                rest = [f", {name}={as_code(v)}" for name, v in list(demands.items())[1:]]
                yield f"{assertion}({place}, {expected}{''.join(rest)})"
                break


def _has_one_answer(
    key: AnswerKey, gate: Check, example: Example, position: int, step: Step
) -> bool:
    """Whether the reference's result may be demanded, where the gate judges it in its own way."""
    exchange = step.exchange
    value, reply = exchange.value, exchange.reply
    draws = reply is not None and len(reply.updates) > len(reply.changed)
    if value is None or draws or exchange.has_changed_since or not is_data(value):
        return False
    if exchange.function in key.contract.summaries:
        return True
    if exchange.function in key.contract.returns:
        return exchange.function == gate.mark.function
    if isinstance(value, bool | str) or type(value) is int:
        return gate.wants_reference
    is_numeric = isinstance(value, float) or getattr(value, "dtype", None) in (float, int)
    nudges: Sequence[Callable[[Any], Any]] = (lambda v: v + 1e-4 * (1 + np.abs(v)), lambda v: -v)
    return is_numeric and all(_is_noticed(key, gate, example, position, n) for n in nudges)


def _is_noticed(
    key: AnswerKey, gate: Check, example: Example, position: int, nudge: Callable[[Any], Any]
) -> bool:
    backend, count = key.reference_backend(), 0

    def nudged(call: Call) -> Reply:
        nonlocal count
        count += 1
        reply = backend(call)
        return (
            dataclasses.replace(reply, value=nudge(reply.value)) if count == position + 1 else reply
        )

    try:
        key.run_on_reference(gate, example, nudged)
    except CourseError:
        return True
    return False
