"""A stand-in for a method runs on a twin: a reference object in the state of the student's."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from autograder.protocol.values import fingerprint

Arguments = tuple[Sequence[Any], Mapping[str, Any]]
# A method and its arguments. Or WRITE, the attributes that the twin must know, and new values.
Entry = tuple[str, Any, Any]
Snapshot = Mapping[str, tuple[Any, Any]]
# In a journal, in place of a method's name: attributes were set from outside the methods.
WRITE = ""
# The keyword under which the object's state goes with a call. No parameter can have this name.
STATE = "<state>"


class Outcome(NamedTuple):
    value: Any
    is_self: bool
    attributes: dict[str, Any]  # those that the method set
    # For a result that is a new object of the class: what it was made from, and its attributes.
    new_object: tuple[Arguments, dict[str, Any]] | None = None


def answer_on_a_twin(cls: Any, method: str, /, *args: Any, **kwargs: Any) -> Any:
    """In the reference's worker. Without the student's attributes, the calls are a journal."""
    made_with, calls, attributes = kwargs.pop(STATE)

    def new() -> Any:
        twin = cls.__new__(cls)
        if method != "__init__":
            with contextlib.suppress(Exception):
                twin.__init__(*made_with[0], **made_with[1])
        return twin

    def run(twin: Any) -> Outcome:
        return _run(twin, method, args, kwargs)

    if attributes is None:
        return tuple(_with_its_making(cls, lambda: run(_after(new(), calls))))
    return _from_attributes(attributes, calls, new, run)


def _from_attributes(
    attributes: Mapping[str, Any],
    calls: Sequence[tuple[str, Any, Any, bool]],
    new: Callable[[], Any],
    run: Callable[[Any], Outcome],
) -> tuple[Any, bool, dict[str, Any]]:
    try:
        vars(twin := new()).update(attributes)
        value, is_self, changed, _ = run(twin)
        lacking = {name: each for name, each in vars(twin).items() if name not in attributes}
        return value, is_self, lacking | changed
    except Exception:
        if not calls:
            raise
    # The student's earlier methods are right, but keep their state under other names.
    twin = new()
    for name, args, kwargs, was_repeated in calls:
        getattr(twin, name)(*args, **kwargs)
        if was_repeated:
            once = fingerprint(vars(twin))
            getattr(twin, name)(*args, **kwargs)
            if fingerprint(vars(twin)) != once:
                raise LookupError  # Its calls add up, so the last alone would be a fresh start.
    return *run(twin)[:2], {}


def snapshot(attributes: Mapping[str, Any]) -> Snapshot:
    return {name: (value, fingerprint(value)) for name, value in attributes.items()}


def changes_since(before: Snapshot, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Those that have been set, or changed in place."""
    return {
        name: new
        for name, new in attributes.items()
        if name not in before or before[name][0] is not new or before[name][1] != fingerprint(new)
    }


def may_replace(attribute: str, old: Any, new: Any) -> bool:
    """The two classes have private names of their own, and one name can mean different things."""
    if old is None:
        return not attribute.startswith("_")
    return all(isinstance(old, kind) == isinstance(new, kind) for kind in (dict, set, tuple))


def _after(twin: Any, journal: Sequence[Entry]) -> Any:
    for name, args, kwargs in journal:
        if name != WRITE:
            with contextlib.suppress(Exception):  # The call may have been one to refuse.
                getattr(twin, name)(*args, **kwargs)
            continue
        if args and vars(twin).keys().isdisjoint(kwargs):
            # To pass over such a change would forgive a caller that spoils what a method stored.
            raise LookupError
        for attribute, new in kwargs.items():
            if may_replace(attribute, vars(twin).get(attribute), new):
                vars(twin)[attribute] = new
    return twin


def _run(twin: Any, method: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
    before = snapshot(vars(twin))
    value = getattr(twin, method)
    if not isinstance(getattr(type(twin), method), property):
        value = value(*args, **kwargs)
    return Outcome(
        None if value is twin else value, value is twin, changes_since(before, vars(twin))
    )


def _with_its_making(cls: Any, run: Callable[[], Outcome]) -> Outcome:
    made: dict[int, Arguments] = {}
    construct = cls.__init__

    def noting(self: Any, /, *args: Any, **kwargs: Any) -> None:
        made[id(self)] = args, kwargs
        construct(self, *args, **kwargs)

    cls.__init__ = noting
    try:
        outcome = run()
    finally:
        cls.__init__ = construct
    if type(outcome.value) is not cls or id(outcome.value) not in made:
        return outcome
    return outcome._replace(value=None, new_object=(made[id(outcome.value)], vars(outcome.value)))
