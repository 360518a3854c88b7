"""Rules for a DataFrame or Series whose labels are not the right ones."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from autograder.grading.diagnoses.evidence import Evidence, alike
from autograder.grading.diagnoses.nesting import MOST_VALUES, frozen

_SLIPS: dict[str, Callable[[Any, Any], bool]] = {
    "has the right rows in another order": lambda a, b: _reordered(a, b, 0),
    "has the right columns in another order": lambda a, b: b.ndim == 2 and _reordered(a, b, 1),
    "has the right values, but not the right row labels": lambda a, b: (
        len(a) == len(b) and alike(a.set_axis(b.index), b)
    ),
    "has the right values, but not the right column names": lambda a, b: (
        b.ndim == 2 and a.shape == b.shape and alike(a.set_axis(b.columns, axis=1), b)
    ),
    "is right in the rows that it should have, but keeps others too": lambda a, b: _part(b, a, 0),
    "is right in the rows that it has, but lacks others": lambda a, b: _part(a, b, 0),
    "is right in the columns that it should have, but has others too": lambda a, b: _part(b, a, 1),
    "is right in the columns that it has, but lacks others": lambda a, b: _part(a, b, 1),
    "is right, except that it has values where they should be missing": lambda a, b: (
        _same_labels(a, b) and alike(a.mask(b.isna().to_numpy()), b)
    ),
    "is right, except that some values are missing that should not be": lambda a, b: (
        _same_labels(a, b) and alike(a, b.mask(a.isna().to_numpy()))
    ),
}


def labels(evidence: Evidence) -> str:
    values = [(sample.got.value, sample.right.value) for sample in evidence.wrong]
    if not (values and evidence.unique and all(hasattr(right, "axes") for _, right in values)):
        return ""
    if all(type(got) is type(right) for got, right in values):
        for words, holds in _SLIPS.items():
            if all(holds(got, right) for got, right in values):
                return f"Your result {words}."
    elif all(alike(_bare(got), _bare(right)) for got, right in values):
        got, right = (type(value).__name__ for value in values[0])
        return f"Your values are right, but they must be in a {right} with its labels, not a {got}."
    return ""


def other_rows(evidence: Evidence) -> str:
    """Where rows are numbered afresh, only their contents show which they are."""
    values = [(sample.got.value, sample.right.value) for sample in evidence.wrong]
    if not (values and evidence.unique and all(_are_numbered(*pair) for pair in values)):
        return ""
    rows = [(_rows(got), _rows(right)) for got, right in values]
    counts = [(Counter(got), Counter(right)) for got, right in rows]
    if all(right < got for got, right in counts):
        return "Your result has all the right rows, and others too."
    if all(got and got < right for got, right in counts):
        return "Your result has only right rows, but not all of them."
    is_shuffled = all(got != right and sorted(got) == sorted(right) for got, right in rows)
    return "Your result has the right rows in another order." * is_shuffled


def only_some_columns(evidence: Evidence) -> str:
    values = [(sample.got.value, sample.right.value) for sample in evidence.wrong]
    are_frames = all(hasattr(side, "columns") for pair in values for side in pair)
    if not (values and evidence.unique and are_frames):
        return ""
    # A wrong column that the rows are sorted by moves them too.
    moved = [_is_shuffled(got.index, right.index) for got, right in values]
    values = [(a.loc[b.index] if m else a, b) for (a, b), m in zip(values, moved, strict=True)]
    if not all(_same_labels(*pair) for pair in values):
        return ""
    wrong = {name: 0 for a, b in values for name in b.columns if not alike(a[name], b[name])}
    if not 0 < len(wrong) < min(right.shape[1] for _, right in values):
        return ""
    places = [*(f"column {name!r}" for name in wrong), *["the order of its rows"] * any(moved)]
    return f"Your result is wrong only in {' and '.join(places)}."


def _is_shuffled(got: Any, right: Any) -> bool:
    return bool(got.is_unique and not got.equals(right) and set(got) == set(right))


def _are_numbered(got: Any, right: Any) -> bool:
    are_tables = type(got) is type(right) and hasattr(right, "axes")
    is_small = are_tables and max(got.size, right.size) <= MOST_VALUES
    return is_small and list(right.index) == list(range(len(right)))


def _rows(table: Any) -> list[str]:
    frame = table if table.ndim == 2 else table.to_frame(0)
    return [*map(frozen, frame.to_dict("records"))]


def _bare(value: Any) -> Any:
    array = value.to_numpy() if hasattr(value, "to_numpy") else value
    return array.squeeze() if hasattr(array, "squeeze") else array


def _same_labels(got: Any, right: Any) -> bool:
    return all(a.equals(b) for a, b in zip(got.axes, right.axes, strict=True))


def _reordered(got: Any, right: Any, axis: int) -> bool:
    return bool(got.shape == right.shape) and _contains(got, right, axis)


def _part(part: Any, whole: Any, axis: int) -> bool:
    return (
        axis < part.ndim
        and 0 < part.shape[axis] < whole.shape[axis]
        and _contains(whole, part, axis)
    )


def _contains(whole: Any, part: Any, axis: int) -> bool:
    ours, theirs = whole.axes[axis], part.axes[axis]
    if not (ours.is_unique and ours.nlevels == theirs.nlevels and theirs.isin(ours).all()):
        return False
    return alike(whole.take(ours.get_indexer(theirs), axis=axis), part)
