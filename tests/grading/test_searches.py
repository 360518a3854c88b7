"""A search that is remembered offers what Hypothesis would, whoever was graded before."""

import pytest

from autograder.grading import searches
from autograder.grading.examples import SHRINK, Stop, explore, thaw
from autograder.grading.recording import live_key

TESTS = """
@checks("total", gate=True)
@given(x=st.lists(st.integers(0, 99), min_size=1))
def test_total(student, x):
    assert student.total(x) == sum(x)
"""
# When a function fails, and after how many calls its search is stopped.
FAULTS = [
    (lambda x: True, 60),
    (lambda x: sum(x) > 50, 4),
    (lambda x: sum(x) > 50, 60),
    (lambda x: sum(x) > 70, 60),
    (lambda x: len(x) > 2, 60),
    (lambda x: False, 60),
]


@pytest.fixture(scope="module")
def key(write_course):
    return live_key(write_course("[modules.work]\ntotal = 1", "total = lambda x: sum(x)", TESTS))


def offered(search, fails, most_calls):
    seen = []

    def passes(example):
        seen.append(thaw(example.drawn)["x"])
        if len(seen) >= most_calls:
            raise Stop
        return not fails(seen[-1])

    search(passes)
    return seen


@pytest.mark.parametrize("room", [0, 3000, 10**7])
@pytest.mark.parametrize("faults", [FAULTS, FAULTS[::-1]])
def test_each_search_is_the_one_that_hypothesis_makes(key, monkeypatch, faults, room):
    monkeypatch.setattr(searches, "_MOST_BYTES", room)
    [check], course, known = key.suite["total"], key.course, searches.Searches()

    def afresh(passes):
        explore(check, course.seed, course.limits.examples, SHRINK, passes)

    for fault in faults * 2:
        remembered = offered(lambda passes: known.run(check, course, passes), *fault)
        assert remembered == offered(afresh, *fault)


def test_a_path_is_searched_only_once(key, monkeypatch):
    [check], known = key.suite["total"], searches.Searches()

    def all_searches():
        return [offered(lambda passes: known.run(check, key.course, passes), *f) for f in FAULTS]

    first = all_searches()
    monkeypatch.delattr(searches, "explore")
    assert all_searches() == first
