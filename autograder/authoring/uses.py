"""What a solution does with a parameter, and so what kind of value it may be."""

import ast
import re
from collections.abc import Mapping

from autograder.authoring.vocabulary import DESCRIPTIONS, USES
from autograder.release.reference_code import Function


def kinds_by_use(
    name: str, code: ast.AST, functions: Mapping[str, Function], about: str = ""
) -> list[str]:
    """In `code`, in what is said `about` it, and in the `functions` to which it is passed on."""
    parts = re.split(r'(?ms)^ *(?:def [^\n]*|"""(.*?)"""$)', ast.unparse(code))
    body, docs = "".join(parts[::2]), " ".join(filter(None, [*parts[1::2], about])).replace("`", "")
    mention = rf"(?<![\w.])(?:self\.)?{re.escape(name)}\b"
    rows = (
        kinds
        for table, text in ((DESCRIPTIONS, docs), (USES, body))
        for pattern, kinds in table
        if re.search(pattern.replace("@", mention), text)
    )
    found = next(rows, "").split()
    for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
        if callee := functions.get(ast.unparse(call.func)):
            others = {key: each for key, each in functions.items() if each is not callee}
            for argument, parameter in zip(call.args, callee.args.args, strict=False):
                if not found and ast.unparse(argument) == name:
                    found = kinds_by_use(parameter.arg, callee, others)
    return found
