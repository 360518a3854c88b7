"""Strategies, as code, for the tables that a solution takes."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_GROUPS = '("a", "b", "c")'
_ABOUT_GAPS = re.compile(r"(?i)\b(fillna|dropna|isna|notna|isnull|interpolate|missing|NaNs?)\b")
_ABOUT_DATES = re.compile(
    r"DatetimeIndex|indexed by (date|day|time)|\.resample\(|\.index\.(year|month|day|week|date)"
)
_BY_WORD = {
    **dict.fromkeys(("int", "integer"), "int"),
    **dict.fromkeys(("float", "number"), "float"),
    **dict.fromkeys(("text", "str", "string"), _GROUPS),
    **dict.fromkeys(("date", "datetime", "datetime64"), '"datetime"'),
    "bool": "bool",
}
_DESCRIBED = re.compile(rf"""(\w+)['"`]? \((?:an? )?({"|".join(_BY_WORD)})\b""")
_GROUPING = ("groupby", "merge", "drop_duplicates", "pivot", "pivot_table")
_ORDERING = ("sort_values", "nlargest", "set_index")


def frames_like(table: Any, code: ast.AST) -> str:
    kinds = {"f": "float", "i": "float", "b": "bool", "M": '"datetime"'}
    columns = {
        name: kinds.get(column.dtype.kind) or repr(tuple(dict.fromkeys(map(str, column.dropna()))))
        for name, column in table.items()
    }
    return _frames(columns, bool(table.isna().any(axis=None)) or _has_gaps(code))


def frames_for(code: ast.AST, others: Sequence[ast.AST], docs: str) -> Iterator[str]:
    """With the columns that the docs describe, that `code` names, or that `others` name too."""
    # Google's style describes parameters in the same way.
    parameters = {n.arg for each in others for n in ast.walk(each) if isinstance(n, ast.arg)}
    described = {n: _BY_WORD[word] for n, word in _DESCRIBED.findall(docs) if n not in parameters}
    everywhere = {name: kind for each in (*others, code) for name, kind in _named(each).items()}
    own = {name: described.get(name, kind) for name, kind in _named(code).items()}
    gaps = _has_gaps(code)
    yield from (_frames(each, gaps) for each in (described, own, everywhere | described) if each)
    yield from (_with_gaps(columns, gaps) for columns in ("", '["x", "y"]'))


def series_for(code: ast.AST, docs: str) -> Iterator[str]:
    is_dated = bool(_ABOUT_DATES.search(f"{docs} {ast.unparse(code)}"))
    settings = ["missing=0.2"] * _has_gaps(code) + ["dated=True"] * is_dated
    yield f"series({', '.join(settings)})"


def records_for(code: ast.AST) -> Iterator[str]:
    """Lists of dicts."""
    if columns := _named(code):
        yield f'{_frames(columns, False)}.map(lambda frame: frame.to_dict("records"))'


def strings_in(node: ast.AST) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def _named(code: ast.AST) -> dict[str, str]:
    """The columns that it reads, each with the kind that its use suggests."""
    text, columns = ast.unparse(code), dict[str, str]()
    for node in ast.walk(code):
        match node:
            case ast.Subscript(slice=ast.Constant() | ast.List() as names, ctx=ast.Load()):
                columns = dict.fromkeys(strings_in(names), "float") | columns
            case ast.Call(func=ast.Attribute(attr=method), args=args) if method in _GROUPING:
                keys = [each.value for each in node.keywords if each.arg in ("by", "on", "subset")]
                for key in (*args[:1], *keys):
                    if isinstance(key, ast.Constant | ast.List):
                        columns |= dict.fromkeys(strings_in(key), _GROUPS)
            case ast.Call(func=ast.Attribute(attr=method), args=[*_, last]) if method in _ORDERING:
                columns = dict.fromkeys(strings_in(last), "float") | columns
    for name in columns:
        use = re.search(rf"\[{re.escape(repr(name))}\](\.dt\b|\.str\b| [=!]= ('\w+'))", text)
        if use:
            columns[name] = {".dt": '"datetime"', ".str": "str"}.get(use[1], f'({use[2]}, "other")')
    return columns


def _has_gaps(code: ast.AST) -> bool:
    return bool(_ABOUT_GAPS.search(ast.unparse(code)))


def _frames(columns: Mapping[Any, str], gaps: bool) -> str:
    entries = ", ".join(f"{name!r}: {kind}" for name, kind in columns.items())
    return _with_gaps(f"{{{entries}}}", gaps)


def _with_gaps(columns: str, gaps: bool) -> str:
    return f"frames({', '.join(filter(None, [columns, 'missing=0.2' * gaps]))})"
