"""Rules for what dicts and lists hold: its type, its numbers, and one thing in many places."""

from collections.abc import Callable, Iterator, Mapping, Set
from itertools import combinations
from typing import Any

import numpy as np

from autograder.grading.diagnoses import formulas, loops, values
from autograder.grading.diagnoses.evidence import (
    Evidence,
    Response,
    Sample,
    alike,
    is_number,
    sentence,
)
from autograder.grading.diagnoses.nesting import Place, fields, frozen, places
from autograder.grading.diagnoses.texts import said_of

_KINDS: dict[str, Any] = {
    "None": type(None),
    "text": str,
    "True or False": bool | np.bool_,
    "a number": int | float | np.number,
    "a dict": Mapping,
    "a set": Set,
    "a list or a tuple": list | tuple,
}


def other_type(evidence: Evidence) -> str:
    for place in places(evidence):
        kinds = {(_kind(item.got), _kind(item.right)) for item in place.wrong}
        got, right = kinds.pop()
        if got and right and got != right and not kinds:
            return said_of(place, f"is {got}, where it should be {right}")
    return ""


def one_thing_shared(evidence: Evidence) -> str:
    for place in places(evidence):
        groups = [group for group in place.groups if len({frozen(i.right) for i in group}) > 1]
        is_shared = all(alike(item.got, group[0].got) for group in groups for item in group)
        is_filled = place.holds((dict, list, set)) and all(group[0].got for group in groups)
        if len(groups) > 1 and is_shared and is_filled:
            return (
                f"The values in {place.holder} are all the same, and should differ. Is one dict, "
                "list or set stored several times? It stays one object, so a change to it shows "
                "everywhere."
            )
    return ""


def exchanged(evidence: Evidence) -> str:
    for place in places(evidence):
        items = place.wrong
        if len(items) < 3 or not place.holds((dict, tuple)):
            continue
        for a, b in combinations(fields([side for item in items for side in item[:2]]), 2):
            if all(alike(_with_exchanged(got, a, b), right) for got, right, _ in items):
                return said_of(place, f"has items {a!r} and {b!r} in each other's places")
        if place.holds(dict) and all(alike(_turned(got), right) for got, right, _ in items):
            return said_of(place, "has at [a][b] what belongs at [b][a]")
    return ""


def _with_exchanged(record: Any, first: Any, second: Any) -> Any:
    changed: Any = dict(record) if isinstance(record, dict) else list(record)
    changed[first], changed[second] = record[second], record[first]
    return changed


def _turned(table: Mapping[Any, Any]) -> dict[Any, dict[Any, Any]]:
    turned: dict[Any, dict[Any, Any]] = {}
    for row, inner in table.items():
        for column, value in inner.items() if isinstance(inner, Mapping) else ():
            turned.setdefault(column, {})[row] = value
    return turned


def only_one_field(evidence: Evidence) -> str:
    alone = [place.name for place in places(evidence) if place.is_only_fault]
    if not alone or len(evidence.wrong) < 3:
        return ""
    return sentence(f"{alone[0]} is wrong, while the other items there are always right.")


def exact_numbers(evidence: Evidence) -> str:
    return _first(evidence, (formulas.exact_relation, False))


def loose_numbers(evidence: Evidence) -> str:
    return _first(evidence, (formulas.fitted_relation, False), (values.loose_relation, True))


def rough_numbers(evidence: Evidence) -> str:
    return _first(
        evidence,
        (values.nearly, False),
        (loops.first_pass_only, True),
        (values.tendency, False),
    )


def _first(evidence: Evidence, *rules: tuple[Callable[[Evidence], str], bool]) -> str:
    """Each is a rule for vectors, and whether it speaks of the whole and not of an entry."""
    hints = (
        rule(_as_vectors(place, place.holder if of_whole and place.holder else place.name))
        for place in _numbers(evidence)
        for rule, of_whole in rules
    )
    return next(filter(None, hints), "")


def _numbers(evidence: Evidence) -> Iterator[Place]:
    for place in places(evidence):
        is_inside = place.path and not evidence.parts
        if is_inside and all(is_number(side) for item in place.wrong for side in item[:2]):
            yield place


def _as_vectors(place: Place, subject: str) -> Evidence:
    samples = []
    for group in place.groups:
        if items := [item for item in group if is_number(item.got) and is_number(item.right)]:
            got, right = np.array([item[:2] for item in items], float).T
            responses = Response({subject: got}), Response({subject: right})
            samples.append(Sample(items[0].arguments, *responses))
    return Evidence(samples)


def _kind(value: Any) -> str:
    return next((name for name, kind in _KINDS.items() if isinstance(value, kind)), "")
