"""Copies are found through their disguises, and what many students write is no evidence."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from autograder.course.config import load_course
from autograder.errors import InputError
from autograder.grading.result import FunctionResult, Status
from autograder.similarity import Match, SharedBug, Span, Work, find_pairs, read_corpus
from autograder.submissions.reading import read_submission
from autograder.submissions.submission import Submission

ORIGINAL = """\
import numpy as np


def _clip(value):
    return np.where(value > 1e-9, value, abs(value) / 3)


def area(a, b):
    total = 0
    for step in range(int(b * 7)):
        total += _clip(a) / 7
    return round(total, 6)


def perimeter(a, b):
    long = max(a, b)
    short = min(a, b)
    return sum(np.array([long, short, long, short]).tolist()[::-1])
"""
DISGUISED = """\
import numpy
from numpy import array as make

def perimeter(width: float, height: float):
    '''Mine.'''
    s = min(width, height)  # first
    m = max(width, height)
    sides = make([m, s, m, s])
    return sum(sides.tolist()[::-1])

def area(width, height):
    n = int(7 * height)
    result = 0.0
    for i in range(n):
        result = positive(width) / 7 + result
    return round(result, 6)

def positive(x):
    return numpy.where(1e-9 < x, x, abs(x) / 3)
"""
USUAL = "def area(a, b):\n    return a * b\n\ndef perimeter(a, b):\n    return 2 * (a + b)\n"


def work(name, text, **more):
    return Work(name, Submission.of({"shapes": text}).sources, **more)


def others(text=USUAL, count=20):
    return [work(f"other {n}", text) for n in range(count)]


def suspicious(works, course):
    return [(p.id_a, p.id_b) for p in find_pairs(iter(works), course) if p.suspicious]


def test_a_disguised_copy_is_found_with_its_lines(course):
    first, *rest = find_pairs([*others(), work("b", DISGUISED), work("a", ORIGINAL)], course)
    assert (first.id_a, first.id_b, first.suspicious) == ("a", "b", True)
    assert not any(pair.suspicious for pair in rest)
    assert first.matches == (
        Match(Span("shapes", "area", 10, 12), Span("shapes", "area", 12, 16)),
        Match(Span("shapes", "_clip", 5, 5), Span("shapes", "positive", 19, 19)),
        Match(Span("shapes", "perimeter", 16, 18), Span("shapes", "perimeter", 6, 9)),
    )
    verbatim = find_pairs([*others(), work("b", ORIGINAL), work("a", ORIGINAL)], course)[0]
    assert first.score == verbatim.score


def test_a_notebook_or_a_syntax_error_hides_nothing(course, samples, tmp_path):
    notebook = samples.notebook("!ls", *DISGUISED.split("\n\n"))
    sources = read_submission(samples.write(tmp_path, {"hw.ipynb": notebook}), course).sources
    works = [work("a", ORIGINAL + "\ndef (:\n"), Work("b", sources), *others()]
    assert suspicious(works, course) == [("a", "b")]


@pytest.mark.parametrize(("text", "count"), [(USUAL, 2), (USUAL, 30), (ORIGINAL, 30), ("", 3)])
def test_short_or_common_answers_are_no_evidence(course, text, count):
    assert suspicious(others(text, count), course) == []


def test_the_handouts_code_is_ignored(course, samples, tmp_path):
    given = replace(course, root=samples.write(tmp_path, {"assignments/shapes.py": ORIGINAL}))
    pairs = find_pairs([work("a", ORIGINAL), work("b", ORIGINAL), *others()], given)
    assert ("a", "b") not in [(pair.id_a, pair.id_b) for pair in pairs]


def test_methods_are_compared_whatever_their_attributes_are_called(course):
    body = ORIGINAL.partition("def perimeter")[2].replace("(a, b):", "(self, a, b):")
    text = "class Box:\n  def fit" + re.sub(r"\b(long|short)\b", r"self.\1", body)
    exercise = replace(course.exercises[0], name="Box.fit")
    works = [work("a", text), work("b", text.replace("long", "big")), work("c", text)]
    pairs = find_pairs(works, replace(course, all_exercises=(exercise,)))
    assert len({pair.score for pair in pairs}) == 1
    assert [pair.matches[0].a.name for pair in pairs] == ["Box.fit"] * 3


def test_a_rare_bug_is_evidence_and_a_common_one_is_not(course):
    def failing(name, behaviour):
        result = FunctionResult("shapes", "area", Fraction(1), Fraction(), Status.FAILED)
        return work(name, USUAL, functions=[replace(result, behaviour=behaviour)])

    works = [failing(f"other {n}", "common") for n in range(20)]
    [first] = find_pairs([*works, failing("y", "rare"), failing("z", "rare")], course)
    assert (first.id_a, first.id_b, first.shared_bugs) == ("y", "z", (SharedBug("area", "", 2),))


def test_two_independent_solutions_of_the_built_in_course_are_not_suspicious():
    course, other = load_course(), Path(__file__).parent.parent / "samples" / "other_style"
    one, two = (read_submission(folder, course).sources for folder in (course.reference, other))
    assert suspicious([Work("a", one), Work("b", two), Work("c", two)], course) == [("b", "c")]


def test_outside_work_is_paired_only_with_the_class(course, samples, tmp_path):
    files = {"one/shapes.py": ORIGINAL, "two.py": ORIGINAL, "shapes.py": USUAL, "notes.txt": ""}
    corpus = list(read_corpus(samples.write(tmp_path / "last", files), course))
    assert [each.id for each in corpus] == ["last/one", "last/two.py", "last"]
    pairs = suspicious([*corpus, work("z", DISGUISED), *others()], course)
    assert pairs == [("z", "last/one"), ("z", "last/two.py")]
    with pytest.raises(InputError, match="no solution"):
        list(read_corpus(samples.write(tmp_path / "empty", {"a.txt": ""}), course))


def test_a_class_that_is_read_in_parts_gives_the_same_pairs(course, monkeypatch):
    works = [*others(), work("b", DISGUISED), work("a", ORIGINAL)]
    at_once = find_pairs(works, course)
    monkeypatch.setattr("autograder.similarity.pairs._AT_A_TIME", 2)
    assert find_pairs(works[::-1], course) == at_once != []
