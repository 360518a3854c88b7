"""Find the places at which results of nested dicts, lists and tuples go wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from autograder.grading.diagnoses.evidence import (
    RESULT,
    Arguments,
    Evidence,
    alike,
    is_named_parts,
    keys_of,
)
from autograder.protocol.values import size_of

_DEEPEST = 4
# Rules that walk results run in the grader, where no clock stops them.
MOST_VALUES = 20_000


class Item(NamedTuple):
    got: Any
    right: Any
    arguments: Arguments


@dataclass(frozen=True)
class Place:
    """One position in the result, such as the second item of each tuple in its list."""

    whole: str  # "your result", or the name of an attribute or an argument
    path: str  # as in "[i][1]"
    holder: str  # the name of the list or dict over which it runs, if any
    groups: Sequence[Sequence[Item]]  # for each such list or dict, in each call
    is_only_fault: bool = False  # It is one of several fields, and the others are right.

    @property
    def name(self) -> str:
        is_plain = not self.path or re.fullmatch(r"your (result|self\.\w+)", self.whole)
        return self.whole + self.path if is_plain else f"item {self.path} of {self.whole}"

    @cached_property
    def items(self) -> list[Item]:
        return [item for group in self.groups for item in group]

    @cached_property
    def wrong(self) -> list[Item]:
        return [item for item in self.items if not alike(item.got, item.right)]

    def holds(self, kind: Any) -> bool:
        """Whether both sides are of that type wherever they differ."""
        return all(isinstance(side, kind) for item in self.wrong for side in item[:2])


_found: WeakKeyDictionary[Evidence, list[Place]] = WeakKeyDictionary()


def places(evidence: Evidence) -> Sequence[Place]:
    """From the outside in, as far as both sides have the same keys or lengths."""
    if evidence not in _found:
        _found[evidence] = list(_walk(evidence))
    return _found[evidence]


def _walk(evidence: Evidence) -> Iterator[Place]:
    groups = [[Item(s.got.value, s.right.value, s.arguments)] for s in evidence.comparable]
    size = sum(size_of([s.got.value, s.right.value]) for s in evidence.comparable)
    if groups and evidence.unique and size <= MOST_VALUES:
        yield from _within(Place(RESULT, "", "", groups), _DEEPEST)


def frozen(value: Any) -> str:
    """Equal for values that agree to six digits. As text, since students choose numbers' hashes."""
    if isinstance(value, Mapping):
        return f"{{{','.join(sorted(map(frozen, value.items())))}}}"
    if isinstance(value, Set):
        return f"<{','.join(sorted(map(frozen, value)))}>"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(frozen, value))}]"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.6g}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return hex(value) if isinstance(value, int) else repr(value)


def is_shuffled(item: Item) -> bool:
    return Counter(map(frozen, item.got)) == Counter(map(frozen, item.right))


def fields(values: Sequence[Any]) -> list[Any]:
    """The positions or keys of tuples or dicts that all have the same few."""
    keys = [keys_of(value) if isinstance(value, tuple | dict) else [] for value in values]
    is_record = keys and len(keys[0]) <= 12 and all(set(each) == set(keys[0]) for each in keys)
    return keys[0] if is_record else []


def _within(place: Place, depth: int) -> Iterator[Place]:
    if not place.wrong:
        return
    is_parts = all(is_named_parts(item.right) for item in place.items)
    if not is_parts:
        yield place
    if not (depth and all(map(_is_aligned, place.wrong))):
        return
    if any(isinstance(item.right, list) and is_shuffled(item) for item in place.wrong):
        return  # What stands at one position then says nothing.
    groups = [[item for item in group if _is_aligned(item)] for group in place.groups]
    items = [item for group in groups for item in group]
    inner = [
        Place(
            key if is_parts else place.whole,
            "" if is_parts else f"{place.path}[{key!r}]",
            place.holder,
            [[_part(item, key) for item in group] for group in groups],
        )
        for key in fields([item.right for item in items])
    ]
    faulty = [each for each in inner if each.wrong]
    if len(faulty) == 1 < len(inner) and not is_parts:
        faulty = [replace(faulty[0], is_only_fault=True)]
    is_mixed = len({type(each.items[0].right) for each in inner}) > 1
    if not (is_parts or is_mixed or len(faulty) == 1):
        index = "[key]" if isinstance(items[0].right, Mapping) else "[i]"
        runs = [[_part(item, key) for key in keys_of(item.right)] for item in items]
        faulty = [Place(place.whole, place.path + index, place.name, runs)]
    for each in faulty:
        yield from _within(each, depth - 1)


def _is_aligned(item: Item) -> bool:
    got, right, _ = item
    if isinstance(got, Mapping) and isinstance(right, Mapping):
        return got.keys() == right.keys()
    return all(isinstance(side, list | tuple) for side in (got, right)) and len(got) == len(right)


def _part(item: Item, key: Any) -> Item:
    return Item(item.got[key], item.right[key], item.arguments)
