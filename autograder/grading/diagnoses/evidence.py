"""What the rules reason from: the student's and the reference's answers to the same calls."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.testing.differences import Tolerance, as_numbers, difference

Array = NDArray[Any]
Arguments = Mapping[str, Any]
TOLERANCE = 1e-6
RESULT = "your result"


@dataclass(frozen=True)
class Response:
    """What one call did."""

    value: Any = None
    raised: str = ""  # the exception's class
    changed: tuple[str, ...] = ()  # the arguments that it should have left alone


@dataclass(frozen=True)
class Sample:
    arguments: Arguments
    got: Response
    right: Response
    origin: Any = None  # whatever it takes to make the call again
    ordinary: bool = False  # it comes from the gate
    # Arguments of an earlier method that was called several times: they are only its last call's.
    repeated: Collection[str] = ()


def alike(got: Any, wanted: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether two results agree, to a tolerance that grows with the largest entry."""
    if isinstance(wanted, tuple) and isinstance(got, tuple | list) and len(got) == len(wanted):
        return all(alike(a, b, tolerance) for a, b in zip(got, wanted, strict=True))
    array = numbers_in(wanted)
    scale = 1 if array is None else 1 + np.abs(array[np.isfinite(array)]).max(initial=0)
    return difference(got, wanted, Tolerance(tolerance * scale, tolerance), "") is None


def numbers_in(value: Any) -> Array | None:
    """A number, array or table of real numbers as a float array."""
    if hasattr(value, "select_dtypes"):
        # Columns of several dtypes would make an array of objects.
        columns = value.select_dtypes(["number", "bool"], ["complex", "timedelta"])
        value = columns.astype(float).to_numpy()
    elif hasattr(value, "to_numpy"):
        value = value.to_numpy()
    array = as_numbers(value)
    return None if array is None or array.dtype.kind == "c" else array.astype(float)


@dataclass(frozen=True)
class Pair:
    """One numeric result, or one item of it, beside the right one."""

    got: Array
    right: Array
    arguments: Arguments

    @cached_property
    def wrong(self) -> bool:
        return not alike(self.got, self.right)


@dataclass(frozen=True, eq=False)
class Evidence:
    samples: Sequence[Sample]
    # Repeat a sample's call with other arguments, where that is possible.
    ask_student: Callable[[Sample, Arguments], Response] | None = None
    ask_reference: Callable[[Sample, Arguments], Response] | None = None
    # Whether a result is as good as the right one for these arguments.
    agrees: Callable[[Any, Any, Arguments], bool] = lambda got, right, _: alike(got, right)
    # False if right answers vary, so that a difference from the reference's may mean nothing.
    unique: bool = True

    @cached_property
    def answered(self) -> list[Sample]:
        """The samples on which both returned."""
        return [s for s in self.samples if not s.got.raised and not s.right.raised]

    @cached_property
    def wrong(self) -> list[Sample]:
        """Those of them on which the result is wrong."""
        return [
            s for s in self.answered if not self.agrees(s.got.value, s.right.value, s.arguments)
        ]

    @cached_property
    def comparable(self) -> list[Sample]:
        """The answered ones, in one form: tests look at a method's result, its object or both."""
        forms = {_form(s.right.value) for s in self.wrong}
        if len(forms) > 1:
            return [replace(s, got=_result(s.got), right=_result(s.right)) for s in self.answered]
        return [s for s in self.answered if {_form(s.right.value)} == forms]

    @cached_property
    def is_at_an_edge(self) -> bool:
        """Whether there are ordinary samples, and all of them are right."""
        return any(s.ordinary for s in self.samples) and not any(s.ordinary for s in self.wrong)

    @cached_property
    def has_labels(self) -> bool:
        """Whether each result is a yes, a no or a text, which often stays the same by chance."""
        return all(isinstance(s.got.value, str | bool | np.bool_) for s in self.answered)

    @cached_property
    def has_tables(self) -> bool:
        """`parts` has only their numeric columns, so a position among those would mislead."""
        return any(hasattr(s.right.value, "columns") for s in self.wrong)

    @cached_property
    def names(self) -> list[str]:
        """The parameters that every call is given."""
        first = self.samples[0].arguments if self.samples else ()
        return [name for name in first if all(name in s.arguments for s in self.samples)]

    @cached_property
    def piecemeal(self) -> set[str]:
        """The parameters whose value is mostly one of several, so that it may rightly not count."""
        counts = Counter(name for sample in self.samples for name in sample.repeated)
        return {name for name, count in counts.items() if 2 * count > len(self.samples)}

    @cached_property
    def reals(self) -> list[str]:
        """The parameters that are real numbers, not counts, if some result is wrong."""
        numbers = self.names_of(lambda value: isinstance(value, int | float))
        return [n for n in numbers if any(isinstance(s.arguments[n], float) for s in self.answered)]

    @cached_property
    def arrays(self) -> list[str]:
        """The parameters that are arrays of integers or floats, if some result is wrong."""
        return self.names_of(lambda v: isinstance(v, np.ndarray) and v.dtype.kind in "if")

    @cached_property
    def parts(self) -> list[tuple[str, list[Pair]]]:
        """The result, or each item of a tuple, if it is numeric and ever wrong, with its name."""
        found = []
        for subject, values in self._items() if self.comparable else ():
            arrays = [(numbers_in(got), numbers_in(right)) for got, right in values]
            pairs = [
                Pair(got, right, sample.arguments)
                for (got, right), sample in zip(arrays, self.comparable, strict=True)
                if got is not None and right is not None
            ]
            nothing = sum(got is None and right is None for got, right in values)
            if len(pairs) + nothing == len(values) and any(pair.wrong for pair in pairs):
                found.append((subject, pairs))
        return found

    def names_of(self, suits: Callable[[Any], bool]) -> list[str]:
        """The parameters whose every value suits, if some result is wrong."""
        samples = self.answered if self.wrong else []
        return [n for n in self.names if samples and all(suits(s.arguments[n]) for s in samples)]

    def _items(self) -> Iterator[tuple[str, list[tuple[Any, Any]]]]:
        values = [(s.got.value, s.right.value) for s in self.comparable]
        first = values[0][1]
        if len(columns := _wrong_columns(values)) == 1:
            (name,) = columns
            yield f"column {name!r} of your result", [(a[name], b[name]) for a, b in values]
            return
        if not isinstance(first, tuple | dict):
            yield RESULT, values
            return
        kinds = dict if isinstance(first, dict) else (tuple, list)
        keys = {*keys_of(first)}
        if all(isinstance(v, kinds) and {*keys_of(v)} == keys for pair in values for v in pair):
            for key in sorted(keys, key=str):
                subject = key if is_named_parts(first) else f"item {key!r} of your result"
                yield subject, [(got[key], right[key]) for got, right in values]


def is_named_parts(value: Any) -> bool:
    """See `responses.response_of`. Its dict has no type of its own, since it is stored as data."""
    is_dict = isinstance(value, dict) and bool(value)
    return is_dict and all(str(key).startswith("your ") for key in value)


def _form(value: Any) -> frozenset[str]:
    return frozenset(value if is_named_parts(value) else ())


def _result(response: Response) -> Response:
    value = response.value
    return replace(response, value=value.get(RESULT)) if is_named_parts(value) else response


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _wrong_columns(values: Sequence[tuple[Any, Any]]) -> list[Any]:
    """Empty unless all are DataFrames with the same columns, and several of them."""
    labels = {tuple(getattr(value, "columns", ())) for pair in values for value in pair}
    names = labels.pop()
    if labels or len(names) < 2:
        return []
    return [name for name in names if not all(alike(a[name], b[name]) for a, b in values)]


def keys_of(value: Any) -> list[Any]:
    """A dict's keys, or a sequence's positions."""
    return list(value if isinstance(value, Mapping) else range(len(value)))
