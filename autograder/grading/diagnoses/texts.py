"""Rules for text, wherever in a result it stands."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from autograder.grading.diagnoses.evidence import Evidence, sentence
from autograder.grading.diagnoses.nesting import Place, places

Texts = Sequence[tuple[str, str]]  # the student's, and the right one
_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")
# Between two digits, it is part of a number.
_SIGN = re.compile(r"(?<!\d)[^\w\s]|[^\w\s](?!\d)|_")
_MOST_CHARACTERS = 6
# What two texts may differ in, and how to overlook it.
OVERLOOKED: dict[str, Callable[[str], str]] = {
    "upper and lower case": str.casefold,
    "spaces or line breaks at either end": str.strip,
    "spaces or line breaks": lambda text: "".join(text.split()),
    "punctuation or other signs": lambda text: _SIGN.sub("", text),
}
_RELATIONS: dict[str, Callable[[str, str], bool]] = {
    "has a line break too many, at the end": lambda a, b: a == b + "\n",
    "has a space too many, at the end": lambda a, b: a == b + " ",
    "has a space too many, at the start": lambda a, b: a == " " + b,
    "lacks the line break at its end": lambda a, b: a + "\n" == b,
    "is empty": lambda a, b: not a,
    "is the right text backwards": lambda a, b: a == b[::-1],
    "has the right lines in reverse order": lambda a, b: _lines(a) == _lines(b)[::-1] != _lines(b),
    "has the right lines in another order": lambda a, b: _is_shuffled(_lines(a), _lines(b)),
    "has the right words in another order": lambda a, b: _is_shuffled(a.split(), b.split()),
    "lacks its last character": lambda a, b: a == b[:-1],
    "lacks its first character": lambda a, b: a == b[1:],
    "has one character too many, at the end": lambda a, b: a[:-1] == b,
    "has one character too many, at the start": lambda a, b: a[1:] == b,
    "lacks its last line": lambda a, b: _lines(a) == _lines(b)[:-1],
    "lacks its first line": lambda a, b: _lines(a) == _lines(b)[1:],
    "has a line too many, at the end": lambda a, b: _lines(a)[:-1] == _lines(b),
    "has a line too many, at the start": lambda a, b: _lines(a)[1:] == _lines(b),
}
_ROUGH: dict[str, Callable[[str, str], bool]] = {
    "is only the start of the right text. Check where you cut it, or stop": lambda a, b: (
        b.startswith(a)
    ),
    "is only the end of the right text. Check where you cut it, or whether a later piece replaces "
    "the earlier ones": lambda a, b: b.endswith(a),
    "is the right text, but with more after it": lambda a, b: bool(b) and a.startswith(b),
    "is the right text, but with more before it": lambda a, b: bool(b) and a.endswith(b),
    "is right apart from the numbers in it. Check how you work those out": lambda a, b: (
        _without_numbers(a) == _without_numbers(b)
    ),
    "has the right characters in another order": lambda a, b: sorted(a) == sorted(b),
}


def exact_slip(evidence: Evidence) -> str:
    for place, texts in _texts(evidence):
        if words := next(_slips(texts), ""):
            return said_of(place, words)
    return ""


def rough_slip(evidence: Evidence) -> str:
    for place, texts in _texts(evidence):
        if words := next(_resemblances(texts), ""):
            return said_of(place, words)
    return ""


def said_of(place: Place, words: str) -> str:
    opening = "wherever it is wrong, " * (len(place.wrong) < len(place.items))
    return sentence(f"{opening}{place.name} {words}{'.' * (words[-1] != '?')}")


def _texts(evidence: Evidence) -> Iterator[tuple[Place, Texts]]:
    for place in places(evidence):
        if place.holds(str) and not _is_a_choice(place):
            yield place, list({(item.got, item.right): 0 for item in place.wrong})


def _is_a_choice(place: Place) -> bool:
    """Whether it is one of a few labels, such as "known" and "unknown", that was chosen wrongly."""
    labels = {item.right for item in place.items if isinstance(item.right, str)}
    return 2 * len(labels) <= len(place.items) and all(i.got in labels for i in place.wrong)


def _slips(texts: Texts) -> Iterator[str]:
    for words, holds in _RELATIONS.items():
        if (len(texts) > 1 or "space" in words or "break" in words) and _always(texts, holds):
            yield words
    if _always(texts, lambda a, b: _numbered(a) == _numbered(b)) and any(
        _NUMBER.findall(got) != _NUMBER.findall(right) for got, right in texts
    ):
        yield (
            "has the right numbers, but does not write them as the docstring does. Check the "
            "decimals, leading zeros and separators"
        )
    for words, overlook in OVERLOOKED.items():
        if all(overlook(got) == overlook(right) for got, right in texts):
            yield f"is right apart from {words}{_which(texts) if 'signs' in words else ''}"


def _resemblances(texts: Texts) -> Iterator[str]:
    for words, holds in _ROUGH.items():
        if _always(texts, holds):
            yield words
    if len(texts) < 3:
        return
    if _always(texts, _is_within):
        yield "is the right text with some of it left out"
    if _always(texts, lambda a, b: _is_within(b, a)):
        yield "holds all of the right text, in order, but more besides"
    if _always(texts, lambda a, b: len(a) == len(b)) and len({len(b) for _, b in texts}) > 1:
        swaps = {pair for got, right in texts for pair in zip(got, right, strict=True)}
        missed = sorted({right for got, right in swaps if got != right})
        if len(missed) < min(_MOST_CHARACTERS, len({right for _, right in swaps})):
            yield f"has the right length, and is wrong only where it should have {_listed(missed)}"


def _which(texts: Texts) -> str:
    extra = sorted({sign for got, right in texts for sign in Counter(got) - Counter(right)})
    lacking = sorted({sign for got, right in texts for sign in Counter(right) - Counter(got)})
    said = [f"has {_listed(extra)} too often"] * bool(extra)
    said += [f"lacks {_listed(lacking)}"] * bool(lacking)
    return f": it {' and '.join(said)}" if 0 < len(extra + lacking) <= _MOST_CHARACTERS else ""


def _listed(characters: Sequence[str]) -> str:
    return " or ".join(map(repr, characters))


def _always(texts: Texts, holds: Callable[[str, str], bool]) -> bool:
    return all(holds(got, right) for got, right in texts)


def _lines(text: str) -> list[str]:
    return text.splitlines()


def _is_shuffled(got: list[str], right: list[str]) -> bool:
    return got != right and sorted(got) == sorted(right)


def _is_within(part: str, whole: str) -> bool:
    rest = iter(whole)
    return all(character in rest for character in part)


def _without_numbers(text: str) -> list[str]:
    """A number's length can move the spaces around it."""
    return ["".join(piece.split()) for piece in _NUMBER.split(text)]


def _numbered(text: str) -> tuple[list[str], list[Decimal]]:
    numbers = [Decimal(number.replace(",", "")) for number in _NUMBER.findall(text)]
    return _without_numbers(text), numbers
