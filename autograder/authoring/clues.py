"""Strategies, as code, that a parameter's docstring, annotation, default and name suggest."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.authoring.tables import frames_for, frames_like, records_for, series_for, strings_in
from autograder.authoring.uses import kinds_by_use
from autograder.authoring.vocabulary import ANNOTATIONS, KINDS, LABELS, LAST_RESORT, LEFT_OUT, NAMES
from autograder.release.reference_code import Function

_SHAPE = re.compile(
    r"[(\[] ?(\w+) ?(?:, ?(\w+)|,) ?[)\]]|\b([a-zA-Z\d])(?: ?[x×] ?|-by-| by )([a-zA-Z\d])\b"
)
_POSITIVE = r"\bpositive `?@\b|\b@`? (is|holds|has) [^.;]*(?<!not )positive(?![ -](semi|definite))"
_SIZES = {"n_samples": "n", "n_points": "n", "N": "n", "n_features": "d", "D": "d"}
_CLASSIFIES = re.compile(r"(?i)classif|logistic|perceptron|bincount|unique|Counter")


@dataclass(frozen=True)
class Candidate:
    strategy: str
    clue: str  # "" for a guess


def candidates(
    parameter: inspect.Parameter,
    code: ast.AST,
    docs: str,
    shown: Sequence[Any],
    rows: str,
    functions: Mapping[str, Function],
) -> list[Candidate]:
    """Likeliest first. `shown` holds its values in examples, and `rows` names the sample size."""
    annotation = re.sub(r"^(typing\.)?Optional\[", "", _annotation(parameter))
    annotated = _first(ANNOTATIONS, annotation, re.search)
    described = _description(parameter.name, docs)
    named = _first(NAMES, parameter.name, re.fullmatch)
    if parameter.name.startswith("y") and _CLASSIFIES.search(f"{ast.unparse(code)} {docs}"):
        named = ["labels", *named]
    if "node" in named and re.search(r"(?i)\b(graph|node)s?\b", docs):
        named = ["node"]
    used = kinds_by_use(parameter.name, code, functions, docs)
    used = ["graph", *used] if "graph" in named and "dict" in used else used
    typed = annotated or _first(ANNOTATIONS, described, re.search)
    has_default = parameter.default is not parameter.empty
    letters = _over_its_letters([code, *functions.values()])

    by_kind = {
        **KINDS,
        "frame": [*frames_for(code, list(functions.values()), docs)],
        "series": [*series_for(code, docs)],
        "graph": _graphs(docs),
        "records": [*records_for(code)],
        "sentence": [*letters, *KINDS["sentence"]],
        "str": [*letters, *KINDS["str"]],
    }

    def of(kinds: Sequence[str]) -> Iterator[str]:
        return (each.replace("{n}", f'"{rows}"') for kind in kinds for each in by_kind[kind])

    is_scalar = bool(set(annotated) & {"float", "int", "bool", "str"})
    shaped = [] if is_scalar else _shaped(described, named, rows)
    examples = [each for value in shown for each in _like(value, code, named, rows)]
    if any(isinstance(value, str) and value.isupper() for value in shown):
        examples = [*letters, *examples]
    clues = {
        "its default": [LEFT_OUT] if has_default and "setting" in named else [],
        "its choices": _choices(parameter, code, annotation, shown),
        "its docstring": shaped,
        "an example": examples,
        "its annotation" if annotated else "its description": [
            *of([kind for kind in named if kind in typed]),
            *of(typed if not has_default or not is_scalar else []),
        ],
        "its default value": _near(parameter.default) if has_default else [],
        "its use": [] if is_scalar else list(of(used)),
        "its name": [] if typed else [each for each in of(named) if each or has_default],
        "its type": list(of(typed)),
        "having a default": [LEFT_OUT] if has_default else [],
        "": [] if has_default or typed else [*_fixed_widths(docs), *of(LAST_RESORT.split())],
    }
    is_positive = re.search(_POSITIVE.replace("@", parameter.name), docs)
    found: dict[str, Candidate] = {}
    for clue, strategies in clues.items():
        for strategy in strategies:
            strategy = _positive(strategy) if is_positive else strategy
            found.setdefault(strategy, Candidate(_tidied(strategy), clue))
    return list(found.values())


def _positive(strategy: str) -> str:
    return re.sub(r"^((?:vectors|matrices)\([^=()]+)\)(?!.*@)", r"\1, low=0)", strategy)


def _first(rows: Sequence[tuple[str, str]], text: str, match: Any) -> list[str]:
    return next((kinds.split() for pattern, kinds in rows if match(pattern, text)), [])


def _annotation(parameter: inspect.Parameter) -> str:
    given = parameter.annotation
    if given is parameter.empty:
        return ""
    return given if isinstance(given, str) else inspect.formatannotation(given)


def _description(name: str, docs: str) -> str:
    """What numpydoc, Google's or Sphinx's style, or a sentence, says just after the name."""
    entry = re.search(
        rf"(?m)^\s*(?::param |[-*] )?(?:\w+, )*`?{name}`?(?:, \w+)* ?(?::|--?|(?=\()) *(.+)", docs
    )
    sentence = re.search(rf"\b{name}`?,? (?:(?:is|has|of|with)\b[\w `]{{0,30}})?([(\[].*)", docs)
    noun = r"(?:(?:array|matrix|vector)(?: of(?: \w+)?)?|\w{3,}s)"
    before = re.search(rf"(\([\w, ]+\))`? {noun}\s+`?{name}\b", docs)
    if said := re.search(
        rf"\b{name}`? is an? (?:\w+ )?(number|scalar|float|integer)(?=[,.;)]|$| and)", docs, re.M
    ):
        return "int" if re.search("integer|whole", said[0]) else "float"
    return next((found[1] for found in (entry, sentence, before) if found), "")


def _shaped(described: str, named: Sequence[str], rows: str) -> list[str]:
    shape = _SHAPE.search(described)
    if shape is None:
        return []
    names = [_SIZES.get(size, size) for size in shape.groups() if size]
    sizes = ", ".join(n if n.isdigit() else f'"{rows if n == "n" else n}"' for n in names)
    make = "vectors" if len(names) == 1 else "matrices"
    found = [f"{make}({sizes}{bounds})" for bounds in ("", ", low=0", ", low=0, high=1")]
    if len(names) == 2:
        square = [
            f"matrices({sizes}, low=0).map(lambda A: A + A.T)",
            f"{found[0]}.map(lambda A: A @ A.T)",
        ]
        square = square[:: -1 if "definite" in described else 1] if names[0] == names[1] else []
        return (
            [*square, *found] if re.search("symmetric|definite", described) else [*found, *square]
        )
    classes = [each.replace("{n}", sizes) for each in LABELS]
    if "labels" in named or re.search(r"(?i)label|class|\bint", described):
        first = (
            2
            if re.search(r"-1|±1", described)
            else 1
            if re.search(r"0 (or|and) 1|\{0, ?1\}|binary", described)
            else 0
        )
        return [classes[first], *classes, *found]
    return [*found, *classes]


def _fixed_widths(docs: str) -> Iterator[str]:
    """A shape such as (n, 2) may be given once, for several parameters."""
    return (f'matrices("n", {width})' for width in re.findall(r"\([a-zA-Z], ?([2-9])\)", docs))


def _graphs(docs: str) -> list[str]:
    """The function's own docstring comes first in `docs`, and so decides."""
    said = re.search(r"(?i)\b(?:(acyclic|DAG)|(directed)|undirected)\b", docs)
    way = "acyclic=True" if said and said[1] else "directed=True" if said and said[2] else ""
    ways = dict.fromkeys([way, "acyclic=True" if way else ""])
    forms = ("", "weighted=True")[:: -1 if re.search(r"(?i)(?<!un)weight", docs) else 1]
    return [f"graphs({', '.join(filter(None, [w, form]))})" for form in forms for w in ways]


def _over_its_letters(codes: Sequence[ast.AST]) -> list[str]:
    """Code that names a few letters, singly or as in "ACGT", may take no others."""
    texts = [text for code in codes for text in strings_in(code) if text.isalpha()]
    letters = {s for s in texts if len(s) == 1}
    letters = letters or {*"".join(s for s in texts if s.isupper() and list(s) == sorted({*s}))}
    return [f'st.text("{"".join(sorted(letters))}", min_size=3, max_size=12)'] * (len(letters) > 2)


def _like(value: Any, code: ast.AST, named: Sequence[str], rows: str) -> list[str]:
    """Strategies for values of the same kind as one in an example."""
    if type(value).__name__ == "DataFrame":
        return [frames_like(value, code)]
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return [f"st.just({value!r})"] if "columns" in named else list(KINDS["words"])
    if isinstance(value, np.ndarray | list) and np.ndim(array := _as_array(value)) in (1, 2):
        alike = ["matrix", "points"] if array.ndim == 2 else ["vector"]
        alike = [
            kind for kind in named if kind in ("labels", "weights", "chances") and array.ndim == 1
        ] + alike
        plain = ".map(np.ndarray.tolist)" if isinstance(value, list) else ""
        return [s.replace("{n}", f'"{rows}"') + plain for kind in alike for s in KINDS[kind]]
    if isinstance(value, str):
        kinds = ("sentence", "str") if " " in value else ("str",)
        is_a_label = bool(set(named) & {"column", "key"})
        free = [] if is_a_label else [each for kind in kinds for each in KINDS[kind]]
        return [*free, f"st.just({value!r})"]
    return _near(value)


def _as_array(value: Any) -> Any:
    try:
        return np.asarray(value, float)
    except (TypeError, ValueError):
        return np.zeros(())


def _near(value: Any) -> list[str]:
    if isinstance(value, bool):
        return list(KINDS["bool"])
    if isinstance(value, int):
        return [
            f"st.integers({max(value - 2, min(value, 1))}, {most})"
            for most in (value + 2, value + 1, value)
        ]
    if isinstance(value, float) and np.isfinite(value):
        values = [value / 2, value, value * 1.5] if value else [0.0, 0.25, 0.5]
        return [f"st.sampled_from([{', '.join(repr(float(f'{each:.4g}')) for each in values)}])"]
    return []


def _choices(
    parameter: inspect.Parameter, code: ast.AST, annotation: str, shown: Sequence[Any]
) -> list[str]:
    """The words that the code compares the parameter with."""
    words = re.findall(r"""['"](\w+)['"]""", annotation) if "Literal" in annotation else []
    for node in ast.walk(code):
        if isinstance(node, ast.Compare) and _is_named(node.left, parameter.name):
            words += strings_in(node.comparators[0])
    if words:
        words += [value for value in (parameter.default, *shown) if isinstance(value, str)]
    return [f"st.sampled_from({list(dict.fromkeys(words))!r})"] if words else []


def _is_named(node: ast.AST, name: str) -> bool:
    return ast.unparse(node) in (name, f"self.{name}")


def _tidied(strategy: str) -> str:
    """Without the sizes that are the defaults."""
    return (
        re.sub(r'\("n"(, "d")?\)', "()", strategy).replace("'", '"')
        if "\\" not in strategy
        else strategy
    )
