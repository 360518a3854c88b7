"""Weigh the evidence that two hand-ins have one origin. docs/similarity.md gives the method."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from autograder.course.model import Course
from autograder.similarity.fingerprints import Fingerprint, Fingerprinter
from autograder.similarity.model import Match, Pair, SharedBug, Span, Work

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Hashes = NDArray[np.uint32]

# A small class says little about what is rare, so it is taken as part of one a little larger.
_UNSEEN_STUDENTS = 10
_CANDIDATES, _MOST_HOLDERS, _SPARE_PAIRS = 5, 100, 200
# Shares of two functions' weight: up to the first they differ, and from the second they match.
_UNLIKE, _ALIKE = 0.3, 0.6
# A match is worth at most so many bits for each hash, which is why a short one says little.
_BITS_A_HASH, _BITS_A_RARE_HASH = 0.4, 0.3
# What share of a module's functions a copier is supposed to take.
_COPIED_SHARE = 0.95
_MARGIN_BITS = 7
_RARE_BUG_SHARE = 0.02


def find_pairs(works: Iterable[Work], course: Course) -> list[Pair]:
    """Most alike first. No source is kept, so `works` may be read as they are needed."""
    return pairs_among(map(Fingerprinter(course).of, works), course)


def pairs_among(fingerprints: Iterable[Fingerprint], course: Course) -> list[Pair]:
    """It uses the fingerprints up."""
    prints = sorted(fingerprints, key=lambda each: (each.outside, each.id))
    if len(prints) < 2:
        return []
    index = _Index(prints, course)
    weighed = [(round(index.bits(a, b), 6), a, b) for a, b in sorted(set(index.candidates()))]
    weighed.sort(key=lambda found: -found[0])
    # Chance reaches this many bits in fewer than one class in a hundred, were students independent.
    threshold = math.log2(math.comb(len(prints), 2)) + _MARGIN_BITS
    return [
        Pair(
            prints[a].id,
            prints[b].id,
            round(bits / (bits + threshold), 4),
            bits >= threshold,
            tuple(index.matches(a, b)),
            tuple(index.shared_bugs(a, b)),
        )
        for bits, a, b in weighed[: _SPARE_PAIRS + len(prints)]
        if bits > 0
    ]


class _Index:
    """Who holds each hash and each bug. Hand-ins are known by their position in `prints`.

    It takes their hashes over, and numbers them from 0.
    """

    def __init__(self, prints: Sequence[Fingerprint], course: Course) -> None:
        self._prints = prints
        self._modules = np.array([course.modules.index(e.module) for e in course.exercises], int)
        distinct, self._counts = _counted([each.hashes for each in prints])
        self._numbers = [each.hashes for each in prints]
        for hashes in self._numbers:  # In place, since they are most of a large class's memory.
            hashes[:] = distinct.searchsorted(hashes)
        self._starts = np.cumsum(self._counts) - self._counts
        self._holders = np.empty(self._counts.sum(), np.min_scalar_type(len(prints)))
        free = self._starts.copy()
        for a, numbers in enumerate(self._numbers):
            self._holders[free[numbers]] = a
            free[numbers] += 1
        self._weights = np.log2((len(prints) + _UNSEEN_STUDENTS) / self._counts)
        self._totals = [self._by_exercise(a, slice(None)) for a in range(len(prints))]
        self._class_size = sum(not each.outside for each in prints)
        self._bugs: dict[tuple[str, str], list[int]] = defaultdict(list)
        for a, each in enumerate(prints):
            for bug in each.bugs:
                self._bugs[bug].append(a)
        self._few = max(3, _RARE_BUG_SHARE * len(prints))

    def candidates(self) -> Iterator[tuple[int, int]]:
        """For each student, the few who share most that is rare, so the work grows linearly."""
        size = len(self._prints)
        for a, each in enumerate(self._prints[: self._class_size]):
            is_rare = self._counts[self._numbers[a]] <= _MOST_HOLDERS
            rare, modules = (
                self._numbers[a][is_rare],
                self._modules[each.exercises[each.owners[is_rare]]],
            )
            counts = self._counts[rare]
            steps = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
            others = self._holders[np.repeat(self._starts[rare], counts) + steps]
            votes = np.repeat(np.round(self._weights[rare] ** 2), counts)
            cells = np.repeat(modules, counts) * size + others
            shared = np.bincount(cells, votes, (self._modules.max() + 1) * size).reshape(-1, size)
            shared[:, a] = 0
            # A copy of one module would be lost in the sum.
            nearest = np.argsort(-shared.sum(axis=0), kind="stable")[:_CANDIDATES]
            for b in (*nearest.tolist(), *shared.argmax(axis=1).tolist()):
                if shared[:, b].any():
                    yield min(a, b), max(a, b)
        for holders in self._bugs.values():
            if len(holders) <= min(self._few, 2 * _CANDIDATES):
                yield from (pair for pair in combinations(holders, 2) if pair[0] < self._class_size)

    def bits(self, a: int, b: int) -> float:
        """The logarithm of how much likelier the likeness is by copying than by chance."""
        ratios = self._ratios(a, self._shared(a, b)[0], b)
        both_wrote = (self._totals[a] > 0) & (self._totals[b] > 0)
        bits = np.log2(1 - _COPIED_SHARE + _COPIED_SHARE * ratios) * both_wrote
        # Each module is copied or not, at even odds.
        total = float((np.logaddexp2(0, np.bincount(self._modules, bits)) - 1).sum())
        size = len(self._prints) + _UNSEEN_STUDENTS
        # A mistake that the catalogue foresaw is one that people make by themselves.
        bugs = (
            math.log2(size / g.students) / (2 if g.mistake else 1) for g in self.shared_bugs(a, b)
        )
        return max(total, 0) + sum(bugs)

    def shared_bugs(self, a: int, b: int) -> Iterator[SharedBug]:
        for bug, mistake in self._prints[a].bugs.items():
            students = len(self._bugs[bug])
            if bug in self._prints[b].bugs and students <= self._few:
                yield SharedBug(bug[0], mistake, students)

    def matches(self, a: int, b: int) -> Iterator[Match]:
        """The parts that count as evidence, in the order of the exercises."""
        left, right = self._prints[a], self._prints[b]
        in_a, in_b = self._shared(a, b)
        telling = (self._ratios(a, in_a, b) > 1)[left.exercises[left.owners[in_a]]]
        in_a, in_b = in_a[telling], in_b[telling]
        owners = Counter(zip(left.owners[in_a].tolist(), right.owners[in_b].tolist(), strict=True))
        for (one, other), count in sorted(owners.items()):
            if count > 2:
                part = (left.owners[in_a] == one) & (right.owners[in_b] == other)
                yield Match(_span(left, one, in_a[part]), _span(right, other, in_b[part]))

    def _shared(self, a: int, b: int) -> tuple[Indices, Indices]:
        _, in_a, in_b = np.intersect1d(self._numbers[a], self._numbers[b], True, True)
        return in_a, in_b

    def _by_exercise(self, a: int, part: Indices | slice, values: Floats | None = None) -> Floats:
        """Sums of `values`, or else of weights, over some of a hand-in's hashes."""
        each = self._prints[a]
        values = self._weights[self._numbers[a][part]] if values is None else values
        sums = np.bincount(each.exercises[each.owners[part]], values, len(self._modules))
        return sums.astype(float)

    def _ratios(self, a: int, shared: Indices, b: int) -> Floats:
        """For each exercise, the odds of its likeness if copied against those by chance."""
        each, numbers = self._prints[a], self._numbers[a][shared]
        overlap = self._by_exercise(a, shared) / (np.sqrt(self._totals[a] * self._totals[b]) + 1e-9)
        likeness = np.clip((overlap - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1)
        # A function's hashes come together, so it is only as rare as the rarest of them.
        rarest = np.zeros(len(self._modules))
        np.maximum.at(rarest, each.exercises[each.owners[shared]], self._weights[numbers])
        length = self._by_exercise(a, shared, np.ones(len(shared)))
        rare = self._by_exercise(a, shared, (self._counts[numbers] <= 3).astype(float))
        bits = np.minimum(rarest + _BITS_A_RARE_HASH * rare, _BITS_A_HASH * length)
        return likeness * np.exp2(likeness * np.minimum(bits, 60))


def _counted(arrays: Sequence[Hashes]) -> tuple[Hashes, Indices]:
    """The distinct values and their counts, in far less memory than `np.unique` takes."""
    every = np.concatenate(arrays)
    every.sort()
    distinct = np.append(every[:1], every[1:][every[1:] != every[:-1]])
    return distinct, every.searchsorted(distinct, "right") - every.searchsorted(distinct)


def _span(work: Fingerprint, owner: int, hashes: Indices) -> Span:
    lines = work.lines[hashes]
    return Span(*work.definitions[owner], int(lines.min()), int(lines.max()))
