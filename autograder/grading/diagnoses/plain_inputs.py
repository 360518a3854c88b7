"""Rules that narrow a fault down by making a text, list or dict among the arguments simpler."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from autograder.grading.diagnoses.evidence import Arguments, Evidence
from autograder.grading.diagnoses.nesting import frozen
from autograder.grading.diagnoses.parameters import right_for
from autograder.grading.diagnoses.simpler import PARTS, about_a_part, mended_results, right_when
from autograder.protocol.values import leaves

_ENOUGH = 3
_TEXTS: dict[str, Callable[[str], str]] = {
    "capital letters": str.lower,
    "spaces at either end or in a row": lambda text: "\n".join(
        " ".join(line.split()) for line in text.strip().split("\n")
    ),
    "blank lines": lambda text: re.sub(r"\n\s*\n", "\n", text),
    "digits": lambda text: re.sub(r"\d", "", text),
    "punctuation": lambda text: re.sub(r"[^\w\s]", "", text),
    "capital letters or punctuation": lambda text: re.sub(r"[^\w\s]", "", text.lower()),
}


def part_left_out(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda value: isinstance(value, list | dict | str)):
        values = [sample.arguments[name] for sample in evidence.wrong]
        for unit, (split, join) in _units(values).items():
            for words, part in PARTS.items():

                def cut(a: Arguments, n: str = name, how: Any = (split, part, join)) -> Arguments:
                    if len(pieces := how[0](a[n])) < 2:
                        raise ArithmeticError
                    return {n: how[2](pieces[how[1]])}

                if right_for(evidence, cut):
                    # Of two, to skip one is to keep only the other, so the cause is open.
                    is_open = all(len(split(value)) < 3 for value in values)
                    return about_a_part(words.partition(". ")[0] if is_open else words, unit, name)
    return ""


def right_on_plainer_text(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda value: isinstance(value, list | dict | str)):
        # Where every letter is a capital, as in DNA, small ones are no valid input.
        texts = (leaf for s in evidence.samples for leaf in leaves(s.arguments[name]))
        has_small = any(isinstance(text, str) and text != text.upper() for text in texts)
        for words, change in _TEXTS.items():
            plainer = _in_each(str, change)
            given = [sample.arguments[name] for sample in evidence.wrong]
            # Brackets with no punctuation are no plainer, but gone.
            is_left = 2 * _visible(plainer(given)) > _visible(given)
            if (
                (has_small or "capital" not in words)
                and is_left
                and _is_mended(evidence, name, plainer)
            ):
                return right_when(f"With no {words} in {name}", "check what happens to those")
    return ""


def right_on_a_plainer_list(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda value: isinstance(value, str) and "\n" not in value):
        if _is_mended(evidence, name, lambda text: " ".join(_distinct(text.split(" ")))):
            return right_when(f"With no repeated words in {name}", "check what happens to those")
    for name in evidence.names_of(lambda value: isinstance(value, list | dict)):
        if _is_mended(evidence, name, _in_each(list, _distinct)):
            return right_when(
                f"With no repeats in {name}", "check what happens to an item that recurs"
            )
        if _is_mended(evidence, name, _in_each(list, _sorted)):
            return right_when(f"With {name} sorted beforehand", "check where you rely on its order")
    return ""


def _is_mended(evidence: Evidence, name: str, change: Callable[[Any], Any]) -> bool:
    results = mended_results(evidence, lambda arguments: {name: change(arguments[name])})
    is_filled = (str, list, dict, set)
    varied = {frozen(new) for new, _ in results if isinstance(new, is_filled) and new}
    # A fault at an edge shows in only a call or two.
    is_at_an_edge = not any(sample.ordinary for sample in evidence.wrong)
    return len(varied) >= (1 if is_at_an_edge else _ENOUGH)


def _in_each(kind: type, change: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def changed(value: Any) -> Any:
        if isinstance(value, Mapping):
            value = {key: changed(item) for key, item in value.items()}
        elif type(value) in (list, tuple):
            value = type(value)(map(changed, value))
        return change(value) if isinstance(value, kind) else value

    return changed


def _visible(value: Any) -> int:
    return sum(len("".join(text.split())) for text in leaves(value) if isinstance(text, str))


def _distinct(items: list[Any]) -> list[Any]:
    return list({frozen(item): item for item in items}.values())


def _sorted(items: list[Any]) -> list[Any]:
    return (
        sorted(items) if len({*map(type, items)}) == 1 and type(items[0]) in (str, int) else items
    )


def _units(values: list[Any]) -> dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]]:
    """How to take these apart and put them together again, by what a part is called."""
    if all(isinstance(value, list) for value in values):
        return {"item": (list, list)}
    if all(isinstance(value, dict) for value in values):
        return {"key": (lambda table: list(table.items()), dict)}
    if not all(isinstance(value, str) for value in values):
        return {}
    if any("\n" in value for value in values):
        return {"line": (lambda text: text.splitlines(keepends=True), "".join)}
    if any(" " in value for value in values):
        return {"word": (str.split, " ".join)}
    return {"character": (list, "".join)}
