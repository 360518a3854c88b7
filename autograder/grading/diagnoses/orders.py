"""Rules for a list of texts, tuples or dicts that is not sorted as it should be."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Evidence, alike, is_number
from autograder.grading.diagnoses.nesting import Item, Place, fields, frozen, is_shuffled, places
from autograder.grading.diagnoses.texts import said_of

Key = Callable[[Any], Any]
# Steps between neighbours, all one way. So many seldom come by chance.
_FEWEST_STEPS = 6


def misordered(evidence: Evidence) -> str:
    for place in places(evidence):
        if _holds_lists(place) and (words := next(_faults(place), "")):
            return said_of(place, words)
    return ""


def other_selection(evidence: Evidence) -> str:
    """For the best k of something."""
    for place in filter(_holds_lists, places(evidence)):
        others = [i for i in place.wrong if set(map(frozen, i.got)) != set(map(frozen, i.right))]
        for name in evidence.names_of(lambda value: type(value) is int) if len(others) > 2 else ():
            is_cut = all(
                len(i.right) == len(set(map(frozen, i.right))) == i.arguments[name] for i in others
            )
            items = [each for i in others for each in i.right]
            # Lists inside are more likely that many parts of something, such as folds.
            parts = (
                part for each in items for part in (each if isinstance(each, tuple) else [each])
            )
            is_split = any(isinstance(part, list | np.ndarray) for part in parts)
            if is_cut and not is_split and not all(map(is_number, items)):
                return said_of(
                    place,
                    "has as many items as it should, but not the right ones. Check what you rank "
                    f"them by and which way, and that you cut to {name} only after that",
                )
    return ""


def _holds_lists(place: Place) -> bool:
    return place.holds(list) and all(len(got) == len(right) for got, right, _ in place.wrong)


def _faults(place: Place) -> Iterator[str]:
    lists = [item.right for item in place.items if isinstance(item.right, list)]
    wrong = [item[:2] for item in place.wrong]
    has_all = all(map(is_shuffled, place.wrong))
    if sum(len(right) for _, right in wrong) >= 5 and all(alike(a, b[::-1]) for a, b in wrong):
        yield "has the right items in reverse order"
    for name, key in _keys([each for got, right in wrong for each in (*got, *right)]):
        steps = _steps(lists, key)
        # Lengths seldom give the order, so they need all the evidence.
        if len(steps) < _FEWEST_STEPS - 2 * (has_all and key is not len) or len(set(steps)) > 1:
            continue
        theirs = _steps([got for got, _ in wrong], key)
        if len(theirs) > 2 and set(theirs) == {not steps[0]}:
            yield f"is sorted by {name}, but the wrong way round"
        elif has_all and (not steps[0]) in theirs:
            yield f"has the right items, but is not sorted by {name}"
        elif name != "value" and all(_only_ties_differ(item, key) for item in place.wrong):
            yield (
                f"is sorted by {name}, as it should be, but goes wrong where two items tie. Check "
                "how the docstring breaks a tie"
            )
    if has_all:
        yield "has the right items in another order"


def _keys(items: Sequence[Any]) -> Iterator[tuple[str, Key]]:
    """What the items could be sorted by."""
    for field in fields(items):
        if _are_comparable([item[field] for item in items]):
            yield f"item[{field!r}]", itemgetter(field)
    if _are_comparable(items):
        yield "value", lambda item: item
    if all(isinstance(item, str | list | tuple | set | frozenset) for item in items):
        yield "the length of its items", len


def _are_comparable(values: Sequence[Any]) -> bool:
    return all(map(is_number, values)) or all(isinstance(value, str) for value in values)


def _steps(lists: Sequence[Sequence[Any]], key: Key) -> list[bool]:
    """For each pair of neighbours that do not tie, whether it rises."""
    return [a < b for each in lists for a, b in pairwise(map(key, each)) if not alike(a, b)]


def _only_ties_differ(item: Item, key: Key) -> bool:
    """A list that is cut short may end on another of the items that tie there."""
    got, right, arguments = item
    if not alike([*map(key, got)], [*map(key, right)]):
        return False
    if not any(type(value) is int and value == len(right) for value in arguments.values()):
        return is_shuffled(item)
    last = key(right[-1])
    earlier = [Counter(frozen(x) for x in side if not alike(key(x), last)) for side in (got, right)]
    return earlier[0] == earlier[1]
