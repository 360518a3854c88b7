"""A stand-in's answer is reused only for the very same call."""

import numpy as np
import pytest

from autograder.protocol.calls import Call, Reply
from autograder.worker.memo import Memo


def asked_by(calls):
    memo, asked = Memo(), []

    def ask(call):
        asked.append(call)
        return Reply(np.full(12, float(len(asked))))

    return [memo.answer(call, ask)[0] for call in calls], len(asked)


def test_calls_that_differ_in_any_way_get_their_own_answers():
    zeros = np.zeros(4)
    values = [0, False, 0.0, -0.0, np.float32(0), np.int64(0), np.array(0), [0], (0,), [[0]]]
    values += [zeros, zeros.reshape(2, 2), zeros.astype(int), zeros[:2].astype(complex)]
    calls = [Call("f", [value]) for value in values]
    calls += [Call("g", [0]), Call("f", [0, 0]), Call("f", [], {"a": 0}), Call("f", [], {"b": 0})]
    answers, asked = asked_by(calls * 2)
    assert (answers, asked) == ([*range(1, len(calls) + 1)] * 2, len(calls))


@pytest.mark.parametrize(
    "value", [len, np.array([None]), np.zeros(1, "M8[D]"), np.zeros(1, ">f8"), [np.zeros(1), len]]
)
def test_only_plain_numbers_are_remembered(value):
    assert asked_by([Call("f", [value])] * 2)[1] == 2


def test_a_solvers_whole_run_is_still_there_for_the_next_function():
    run = [Call("f", [np.full(12, step / 7), 0.5]) for step in range(10_000)]
    assert asked_by(run * 2)[1] == len(run)


def test_it_forgets_rather_than_take_the_students_memory():
    run = [Call("f", [step]) for step in range(20_000)]
    assert asked_by([*run, run[0]])[1] == len(run) + 1
