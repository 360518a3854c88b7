"""Rules for a dict, set or list with members too many or too few, and what marks those out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from autograder.grading.diagnoses.evidence import Arguments, Evidence, alike, is_number, sentence
from autograder.grading.diagnoses.nesting import Item, Place, frozen, places
from autograder.grading.diagnoses.texts import OVERLOOKED, said_of

_COLLECTIONS = (Mapping, Set, list)
# A trait must hold of this many odd members, and not hold of that many others.
_FEWEST_ODD, _FEWEST_OTHERS = 2, 5


class Member(NamedTuple):
    key: Any  # or the item itself
    value: Any
    arguments: Arguments


class Split(NamedTuple):
    shared: list[Member]
    extra: list[Member]
    lacking: list[Member]


Trait = Callable[[Member], bool]
# These are rare, so one odd member that has one is evidence enough.
_VOIDS: dict[str, Trait] = {
    "is empty": lambda m: _is_empty(m.key),
    "has an empty value": lambda m: _is_empty(m.value),
    "is None, or has that value": lambda m: m.value is None,
    "is 0": lambda m: is_number(m.key) and m.key == 0,
    "has the value 0": lambda m: 0 in _numbers(m.value),
    "has an infinite value": lambda m: float("inf") in _numbers(m.value),
}
_TRAITS: dict[str, Trait] = {
    "has a negative value": lambda m: any(x < 0 for x in _numbers(m.value)),
    "pairs something with itself": lambda m: (
        isinstance(m.key, tuple) and len(m.key) > 1 and m.key[0] == m.key[1]
    ),
    "has its first two items in descending order": lambda m: (
        isinstance(m.key, tuple)
        and len(m.key) > 1
        and type(m.key[0]) is type(m.key[1]) in (str, int)
        and m.key[0] > m.key[1]
    ),
    "has a capital letter": lambda m: isinstance(m.key, str) and m.key != m.key.lower(),
    "has a digit": lambda m: isinstance(m.key, str) and any(map(str.isdigit, m.key)),
    "has a space in it": lambda m: isinstance(m.key, str) and any(map(str.isspace, m.key)),
    "has punctuation in it": lambda m: (
        isinstance(m.key, str) and not all(c.isalnum() or c.isspace() for c in m.key)
    ),
    "is a single character": lambda m: isinstance(m.key, str) and len(m.key) == 1,
}
# For a list, from (got, right).
_CUTS: dict[str, Callable[[Any, Any], bool]] = {
    "lacks its last item. Check what you leave out, and where you stop": lambda a, b: alike(
        a, b[:-1]
    ),
    "lacks its first item": lambda a, b: alike(a, b[1:]),
    "has one item too many, at the end": lambda a, b: alike(a[:-1], b),
    "has one item too many, at the start": lambda a, b: alike(a[1:], b),
    "has only its first item. Do you stop too soon?": lambda a, b: alike(a, b[:1]),
    "has only its last item. Does a loop overwrite what it should gather?": lambda a, b: alike(
        a, b[-1:]
    ),
}


def always_empty(evidence: Evidence) -> str:
    for place in _collections(evidence):
        is_varied = len({frozen(item.right) for item in place.wrong}) > 1
        if is_varied and all(_is_empty(item.got) for item in place.items):
            words = "is always empty. Check that your loop runs, and what it adds to"
            return sentence(f"{place.name} {words}.")
    return ""


def odd_members(evidence: Evidence) -> str:
    for place in _collections(evidence):
        if words := next(_descriptions(place), ""):
            return said_of(place, words)
    return ""


def too_many_or_few(evidence: Evidence) -> str:
    for place in _collections(evidence):
        _, extra, lacking = _split(place.wrong)
        noun = _noun(place)
        is_dict = isinstance(place.wrong[0].right, Mapping)
        rest = " At the right keys, its values are right." * (is_dict and _shares_values(place))
        if extra and not lacking:
            words = f"has all the right {noun}s, and more besides. Find out where those come from"
        elif lacking and not extra:
            words = f"lacks some {noun}s. Check what you skip, or overwrite"
        else:
            continue
        if all(any(_split([item])[1:]) for item in place.wrong):
            return said_of(place, words) + rest
        return f"On some inputs {place.name} {words}."
    return ""


def _collections(evidence: Evidence) -> Iterator[Place]:
    for place in places(evidence):
        if any(map(place.holds, _COLLECTIONS)):
            yield place


def _descriptions(place: Place) -> Iterator[str]:
    wrong, noun = place.wrong, _noun(place)
    _, extra, lacking = _split(wrong)
    if not (extra or lacking):
        return
    if place.holds(list) and all(_same_members(item, frozen) for item in wrong):
        if not lacking:
            yield "has the right items, but repeats some that it should not"
        if not extra:
            yield "has the right items, but drops repeats that it should keep"
    if not all(_same_members(item, frozen) for item in wrong):
        for words, overlook in OVERLOOKED.items():
            if all(_same_members(item, _blind(overlook)) for item in wrong):
                yield f"has the right {noun}s, apart from {words}"
    if bool(extra) != bool(lacking):
        opening = f"has extra {noun}s" if extra else f"lacks some {noun}s"
        others = _split(place.items).shared
        for words in _marks(extra or lacking, others):
            yield f"{opening}. Each of those {words}, which is not true of the rest"
    if place.holds(list) and len({len(item.right) for item in wrong}) > 1:
        yield from (words for words, holds in _CUTS.items() if all(holds(*i[:2]) for i in wrong))
    if place.holds(Mapping) and len({len(item.right) for item in wrong}) > 2:
        for end, kept in (("last", slice(-1)), ("first", slice(1, None))):
            if all(got.keys() == set([*right][kept]) for got, right, _ in wrong):
                yield f"lacks just one key, which comes {end} in the right answer"
    if extra and lacking:
        for words in _marks(extra, _split(place.items).shared + lacking):
            yield f"has wrong {noun}s. Each of those {words}, which is not true of any right one"


def _marks(odd: Sequence[Member], others: Sequence[Member]) -> Iterator[str]:
    """What is true of all the odd members, and of none of the others."""
    if len(others) < _FEWEST_OTHERS:
        return
    for words, has in (*_VOIDS.items(), *_TRAITS.items(), *_by_arguments(odd[0].arguments)):
        is_enough = len(odd) >= _FEWEST_ODD or words in _VOIDS
        if is_enough and all(map(has, odd)) and not any(map(has, others)):
            yield words


def _by_arguments(arguments: Arguments) -> Iterator[tuple[str, Trait]]:
    def trait(test: Callable[..., bool], *names: str) -> Trait:
        return lambda m: set(names) <= m.arguments.keys() and test(m, *map(m.arguments.get, names))

    for name, value in arguments.items():
        if is_number(value):
            yield f"has a value exactly equal to {name}", trait(_has_value, name)
            yield f"is shorter than {name}", trait(_is_shorter, name)
        if isinstance(value, str | int):
            yield f"is {name} itself", trait(lambda m, given: frozen(m.key) == frozen(given), name)
            yield (
                f"starts with {name}",
                trait(lambda m, given: frozen(_head(m.key)) == frozen(given), name),
            )
        if isinstance(value, _COLLECTIONS):
            yield f"is in {name}", trait(_is_in, name)
            yield f"is not in {name}", trait(lambda m, whole: not _is_in(m, whole), name)
        for key in arguments if isinstance(value, Mapping) else ():
            if isinstance(arguments[key], str | int):
                inside = trait(lambda m, table, row: _is_in(m, table.get(row, ())), name, key)
                yield f"is in {name}[{key}]", inside


def _has_value(member: Member, number: Any) -> bool:
    return any(alike(part, number) for part in _numbers(member.value))


def _is_shorter(member: Member, number: Any) -> bool:
    return isinstance(member.key, str | tuple | list) and len(member.key) < number


def _is_in(member: Member, whole: Any) -> bool:
    return isinstance(key := _head(member.key), str | int) and (
        isinstance(whole, _COLLECTIONS) and key in whole
    )


def _head(key: Any) -> Any:
    return key[0] if isinstance(key, tuple) and key else key


def _split(items: Sequence[Item]) -> Split:
    split = Split([], [], [])
    for got, right, arguments in items:
        if not (isinstance(got, _COLLECTIONS) and isinstance(right, _COLLECTIONS)):
            continue
        for side, other, odd in ((got, right, split.extra), (right, got, split.lacking)):
            left = Counter(map(frozen, other))
            for key in side:
                member = Member(key, side[key] if isinstance(side, Mapping) else key, arguments)
                left[frozen(key)] -= 1
                if left[frozen(key)] < 0:
                    odd.append(member)
                elif side is right:
                    split.shared.append(member)
    return split


def _same_members(item: Item, name_of: Callable[[Any], Any]) -> bool:
    return set(map(name_of, item.got)) == set(map(name_of, item.right))


def _blind(overlook: Callable[[str], str]) -> Callable[[Any], Any]:
    def name_of(key: Any) -> Any:
        if isinstance(key, tuple):
            return tuple(map(name_of, key))
        return overlook(key) if isinstance(key, str) else frozen(key)

    return name_of


def _shares_values(place: Place) -> bool:
    agree = [alike(a[key], b[key]) for a, b, _ in place.wrong for key in a.keys() & b.keys()]
    return bool(agree) and all(agree)


def _noun(place: Place) -> str:
    return "key" if place.holds(Mapping) else "item"


def _is_empty(value: Any) -> bool:
    return isinstance(value, (str, tuple, *_COLLECTIONS)) and not value


def _numbers(value: Any) -> list[Any]:
    parts = value.values() if isinstance(value, Mapping) else value
    return list(filter(is_number, parts if isinstance(value, Mapping | tuple) else [value]))
