"""See a script of calls as one call: arguments by name, and what came of them."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from autograder.grading.diagnoses.conduct import AFTER_THE_CALL
from autograder.grading.diagnoses.evidence import RESULT, Arguments, Response, alike, is_named_parts
from autograder.grading.hints import Answers, is_checked
from autograder.grading.transcripts import Script, Slot
from autograder.protocol.calls import GET, SET, Call, Key, Reply
from autograder.protocol.messages import error_kind
from autograder.protocol.objects import handle_of
from autograder.protocol.values import is_data
from autograder.testing.contract import Contract


def arguments_of(function: str, script: Script, contract: Contract) -> Arguments:
    """For a method, those of its constructor and of earlier calls count too."""
    places = _places(function, script, contract)
    return {name: script[position].arguments[key] for name, (position, key) in places.items()}


def with_arguments(function: str, script: Script, new: Arguments, contract: Contract) -> Script:
    calls = [Call(call.target, list(call.args), dict(call.kwargs)) for call in script]
    for name, (position, key) in _places(function, script, contract).items():
        target, old = script[position].target, script[position].arguments[key]
        for other, call in zip(script[: position + 1], calls, strict=False):
            # A name that is given to the same method twice must still be one name afterwards.
            is_same_text = isinstance(old, str) and alike(other.arguments.get(key), old)
            if other is script[position] or (other.target == target and is_same_text):
                holder: Any = call.kwargs if isinstance(key, str) else call.args
                holder[key] = new[name]
    return calls


def repeated_arguments(function: str, script: Script, contract: Contract) -> list[str]:
    """Those of an earlier method that is called more than once."""
    focus = _focus(function, script)
    targets = [call.target for call in script[:focus] if call.target != script[focus].target]
    places = _places(function, script, contract).items()
    return [name for name, (position, _) in places if targets.count(script[position].target) > 1]


def response_of(
    function: str,
    script: Script,
    answers: Answers,
    contract: Contract,
    may_change: Collection[str] | None = None,
) -> Response:
    """Its value is the result, or else all that shows its effect, each part under its name.

    For the reference, `may_change` is left out, and `changed` is what it changes.
    """
    focus = _focus(function, script)
    for answer in answers[: focus + 1]:
        if isinstance(answer, Exception):
            return Response(raised=error_kind(answer))
    call, reply = script[focus], answers[focus]
    assert isinstance(reply, Reply)
    keys = {contract.parameter(function, key): key for key in call.arguments}
    changed = [name for name, key in keys.items() if key in reply.changed]
    parts = {
        AFTER_THE_CALL.format(name): reply.updates.get(keys[name], call.arguments[keys[name]])
        for name in (changed if may_change is None else may_change)
        if name in keys
    }
    for later, answer in zip(script[focus + 1 :], answers[focus + 1 :], strict=True):
        if isinstance(later.target, str) or not isinstance(answer, Reply):
            continue
        if later.target[1] == GET and is_data(answer.value):
            parts[f"your self.{later.args[0]}"] = answer.value
        elif answer.value is not None and is_data(answer.value):
            parts.setdefault("your sequence of later results", []).append(answer.value)
    value = "an object" if handle_of(reply.value) or not is_data(reply.value) else reply.value
    if parts and isinstance(value, tuple):
        parts |= {f"{RESULT}'s item {i}": item for i, item in enumerate(value)}
    elif parts and reply.value is not None and value is reply.value:
        parts[RESULT] = value
    unwanted = (name for name in changed if name not in (may_change or ()))
    return Response(parts or value, changed=tuple(unwanted))


def with_a_like_result(got: Response, right: Response) -> Response:
    """Beside an effect, a result is free if the reference has none, and None if it is missing."""
    if not (is_named_parts(got.value) and is_named_parts(right.value)):
        return got
    effects = {key: part for key, part in got.value.items() if not str(key).startswith(RESULT)}
    if not any(key.startswith(RESULT) for key in right.value):
        return replace(got, value=effects)
    is_missing = RESULT in right.value and len(effects) == len(got.value)
    return replace(got, value={**effects, RESULT: None}) if is_missing else got


def _focus(function: str, script: Script) -> int:
    """Its last call or, among several objects, the last on the one that is looked at last."""
    checked = [i for i, call in enumerate(script) if is_checked(function, call)]
    own = [i for i in checked if _object_at(script, i) == _object_at(script, len(script) - 1)]
    return max(own or checked, default=len(script) - 1)


def _object_at(script: Script, position: int) -> Any:
    """The one that this call is made on, or that it makes."""
    target = script[position].target
    return Slot(position) if isinstance(target, str) else target[0]


def _places(function: str, script: Script, contract: Contract) -> dict[str, tuple[int, Key]]:
    focus, owner = _focus(function, script), function.partition(".")[0]
    places: dict[str, tuple[int, Key]] = {}
    for position in range(focus, -1 if "." in function else focus - 1, -1):
        call = script[position]
        if not isinstance(call.target, str) and call.target[1] in (GET, SET):
            continue
        is_another = _object_at(script, position) != _object_at(script, focus)
        if is_another and (call.target == owner or is_checked(function, call)):
            continue
        name = call.target if isinstance(call.target, str) else f"{owner}.{call.target[1]}"
        for key, value in call.arguments.items():
            if not isinstance(value, Slot):
                places.setdefault(contract.parameter(name, key), (position, key))
    return places
