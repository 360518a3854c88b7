"""How much wrong results can tell: a long fraction is seldom met by chance, and a yes often."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Sample
from autograder.protocol.values import leaves

_MOST_VALUES = 200  # of one array or table
_FRACTION_BITS, _PLAIN_BITS = 10, 2


def bits_in(samples: Sequence[Sample]) -> int:
    """Roughly. What a result shares with the right one, or with another result, counts for none."""
    telling: set[Any] = set()
    for sample in samples:
        got, right = (list(_values(each.value)) for each in (sample.got, sample.right))
        # With no new value, what tells is which ones it has, and in what order.
        telling |= {*got} - {*right} or {(*got[:_MOST_VALUES], len(got))}
    return sum(map(_bits, telling))


def _bits(value: Any) -> int:
    if isinstance(value, float) and np.isfinite(value):
        return _PLAIN_BITS if value == round(value, 2) else _FRACTION_BITS
    size = len(value) if isinstance(value, str | tuple) else 0
    return min(_FRACTION_BITS, max(_PLAIN_BITS, size))


def _values(value: Any) -> Iterator[Any]:
    for leaf in leaves(value):
        is_many = hasattr(leaf, "shape") or isinstance(leaf, set | frozenset)
        items = sorted(leaf, key=repr) if isinstance(leaf, set | frozenset) else leaf
        for item in np.ravel(items)[:_MOST_VALUES].tolist() if is_many else [leaf]:
            is_number = isinstance(item, int | float) and item == item
            yield float(f"{item:.6g}") if is_number else str(item)
