"""Where no rule names a fault, the hint names the line on which a small edit mends it."""

import ast
import json
import marshal
import time
from itertools import count
from types import SimpleNamespace

import pytest

from autograder.grading.budget import MOST_SEARCHES, TimeBudget
from autograder.grading.grader import Grader
from autograder.grading.repairs import trials
from autograder.grading.repairs.drafts import Target
from autograder.grading.repairs.edits import LIKELY, UNLIKELY, edits_of
from autograder.submissions.reading import read_submission
from autograder.submissions.source import SourceFile
from autograder.submissions.submission import Submission

TOML = """
[modules.work]
steps = 1
longest_run = 1
"Tally.add" = 1
has_gap = 1
[imports]
numpy = []
"""
REFERENCE = """\
def steps(n):
    count = 0
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        count += 1
    return "even" if count % 2 == 0 else str(count)

def longest_run(rows):
    best = ""
    for row in rows:
        run = ""
        for letter in row:
            run = run + letter if run.endswith(letter) else letter
            best = longer(best, run)
    return best

def longer(first, second):
    return second if len(second) > len(first) else first

class Base:
    def start(self):
        return 0

class Tally(Base):
    def __init__(self):
        self.__best = super().start()

    def add(self, number):
        self.__best = max(self.__best, number + super().start())
        return "abcdefghij"[self.__best]

def has_gap(numbers):
    for a, b in zip(numbers, numbers[1:]):
        if b - a > 20 or b > 99:
            return True
    return False
"""
TESTS = """
rows = st.lists(st.text("ab", min_size=2, max_size=5), min_size=2, max_size=4)
test_steps = matches_reference("steps", n=st.integers(2, 30))
test_longest_run = matches_reference("longest_run", rows=rows)

@checks("Tally.add")
@given(numbers=st.lists(st.integers(0, 9), min_size=3, max_size=5))
def test_add(student, reference, numbers):
    got, right = student.Tally(), reference.Tally()
    assert [got.add(n) for n in numbers] == [right.add(n) for n in numbers]

@checks("has_gap", gate=True)
@given(numbers=st.lists(st.integers(0, 60), min_size=2, max_size=4))
def test_has_gap(student, reference, numbers):
    assert student.has_gap(numbers) == reference.has_gap(numbers)

@checks("has_gap")
def test_a_large_number(student):
    assert student.has_gap([99, 100])
"""
NO_RESET = '    for row in rows:\n        run = ""\n', '    run = ""\n    for row in rows:\n'
TRIED_OUT = "    return False\n\ngap = has_gap([1, 2])\n"
TOO_STRICT = "len(second) > len(first)", "len(second) > len(first) + 1"


@pytest.fixture(scope="module")
def lost(changed_reference):
    return changed_reference(TOML, REFERENCE, TESTS)


def test_the_line_and_its_part_are_named_but_not_the_edit(lost):
    (result,) = lost("count % 2 == 0", "count % 3 == 0").values()
    assert result.earned == 0
    assert result.hint == (
        'Look again at line 6, `return "even" if count % 3 == 0 else str(count)`. With one small '
        "change at `3`, your function would pass every test."
    )


def test_a_statement_in_the_wrong_place(lost):
    hint = lost(*NO_RESET)["longest_run"].hint
    assert 'line 10, `run = ""`. With that statement in another place' in hint


def test_a_missing_statement(lost):
    at_its_end = "if not run.endswith(letter):\n                best = longer(best, run)"
    grows = "run = run + letter if run.endswith(letter) else letter"
    late = f"{grows}\n            best = longer(best, run)", f"{at_its_end}\n            {grows}"
    hint = lost(*late)["longest_run"].hint
    assert "line 12, `for letter in row:`. With one more statement in that loop" in hint


def test_of_two_faults_the_one_on_ordinary_inputs_is_placed(lost):
    hint = lost(" or b > 99", "", "numbers[1:]", "numbers[2:]")["has_gap"].hint
    assert "Look again at line 33," in hint
    assert hint.endswith("right on ordinary inputs, though not yet in every special case.")


def test_a_fault_in_a_helper(lost):
    hint = lost(*TOO_STRICT)["longest_run"].hint
    assert "Look again at line 18," in hint
    assert hint.endswith("check instead how longest_run uses it.")


def test_a_later_exercise_that_it_calls_may_be_to_blame(lost):
    hint = lost("count % 2 == 0", "has_gap([0, 1]) or count % 3 == 0")["steps"].hint
    assert hint.endswith("The tests also ran has_gap, so make sure of that first.")


def test_what_top_level_code_tries_out_is_not_blamed(lost):
    results = lost("count % 2 == 0", "count % 3 == 0", "    return False\n", TRIED_OUT)
    assert results["steps"].hint.endswith("your function would pass every test.")


def test_a_print_that_changes_something(lost):
    spoils = "    best, rows = '', list(rows)\n    print(rows.remove(max(rows)))\n"
    hint = lost('    best = ""\n', spoils)["longest_run"].hint
    assert "Look again at line 10, `print(rows.remove(max(rows)))`" in hint


def test_an_expression_over_several_lines(lost):
    rows = "for row in [\n        r for r in rows\n        if 'aa' not in r\n    ]:"
    assert "line 10 and the 3 lines after it" in lost("for row in rows:", rows)["longest_run"].hint


@pytest.mark.parametrize(
    "start",
    [
        "import functools\n@functools.cache\ndef steps(n):",
        "def steps(n, memo={1: 'even'}):\n    if n in memo:\n        return memo[n]",
        "def steps(n):\n    open('debug.txt', 'a').close()",
    ],
)
def test_remembered_answers_and_a_debugging_file_hide_no_edit(lost, start):
    remembered = (
        'return "even"',
        'memo[given] = "even"',
        "str(count)",
        "str(count); return memo[given]",
    )
    changes = ("    count = 0", "    count, given = 0, n", *remembered) if "memo" in start else ()
    result = lost("def steps(n):", start, "% 2 == 0", "% 3 == 0", *changes)["steps"]
    assert "With one small change at `3`" in result.hint


def test_a_search_on_a_busy_machine_is_no_time_out_of_the_students(lost, monkeypatch):
    delay, settled = [0], []

    def slow_search(*_):
        delay[0] += 1000
        return "Searched."

    now = SimpleNamespace(monotonic=lambda: time.monotonic() + delay[0])
    monkeypatch.setattr("autograder.sandbox.clock.time", now)
    monkeypatch.setattr("autograder.grading.advice.about_a_repair", slow_search)
    monkeypatch.setattr(TimeBudget, "settle", lambda _, clock: settled.append(clock.expired()))
    assert lost("count % 2 == 0", "count % 3 == 0")["steps"].hint == "Searched."
    assert settled and not any(settled)


def test_the_graders_own_time_ends_a_search(lost, monkeypatch):
    monkeypatch.setattr(trials, "time", SimpleNamespace(thread_time=count().__next__))
    assert "Look again" not in lost("count % 2 == 0", "count % 3 == 0")["steps"].hint


def test_a_method_with_private_names_and_super(lost):
    hint = lost("max(self.__best, number + super().start())", "number + super().start()")
    assert "Look again at line 29," in hint["Tally.add"].hint


def test_no_line_is_named_where_one_edit_is_not_enough(lost):
    assert "Look again" not in lost(*TOO_STRICT, *NO_RESET)["longest_run"].hint


def test_a_yes_or_no_at_one_edge_is_not_fitted_by_a_far_fetched_edit(lost):
    assert "Look again at line 34," in lost("b > 99", "b > 100")["has_gap"].hint
    result = lost(
        " or b > 99", "", "    return False", "    big = b > 99\n    no = False\n    return no"
    )
    assert "Look again" not in result["has_gap"].hint
    assert "only the value" not in result["has_gap"].hint


def test_an_edit_that_fits_only_the_scored_examples_is_not_believed(changed_reference):
    reference = "def size(n):\n    return 'large' if n > 500 else 'small'\n"
    tests = 'test_size = matches_reference("size", n=st.integers(0, 1000))'
    toml = "[modules.work]\nsize = 1\n[limits]\nexamples = 4"
    lost = changed_reference(toml, reference, tests)
    assert "Look again" in lost("n > 500", "n < 500")["size"].hint
    assert "Look again" not in lost("n > 500", "n < 450")["size"].hint


def test_edits_leave_no_trace_on_later_functions(lost):
    # Without its last statement, or with another value there, it would spoil `longest_run`.
    shared = "def steps(n):\n", 'START = [""]\ndef steps(n):\n    START[0] = "x"\n'
    restored = '    return "even"', '    START[0] = ""\n    return "odd"'
    assert list(lost(*shared, *restored, 'best = ""', "best = START[0]")) == ["steps"]


def test_edited_code_changes_no_file_even_where_nothing_confines_it(
    write_course, tmp_path, monkeypatch
):
    monkeypatch.setenv("AUTOGRADER_DISABLE", "fork")
    (kept := tmp_path / "kept.txt").write_text("kept")
    tidy = f"    count = 0\n    n < 0 and __import__('os').remove({str(kept)!r})\n"
    source = REFERENCE.replace("    count = 0\n", tidy).replace("% 2 == 0", "% 3 == 0")
    with Grader(write_course(TOML, REFERENCE, TESTS)) as grader:
        assert grader.isolation == "none"
        result = grader.grade(Submission.of({"work": source})).functions[0]
    assert "Look again at line 7," in result.hint
    assert kept.read_text() == "kept"


def test_a_line_is_named_as_its_author_sees_it(write_course, tmp_path):
    course = write_course(TOML, REFERENCE, TESTS)
    first, helper, rest = REFERENCE.replace(*TOO_STRICT).partition("def longer")
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": text}
        for text in (first, helper + rest)
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    handed_in = {
        "cell 2, line 2,": {"work.ipynb": json.dumps(notebook)},
        "line 2 of tools.py,": {
            "work.py": f"from tools import *\n{first}",
            "tools.py": helper + rest,
        },
    }
    with Grader(course) as grader:
        for number, (place, files) in enumerate(handed_in.items()):
            (folder := tmp_path / str(number)).mkdir()
            for name, text in files.items():
                (folder / name).write_text(text)
            assert place in grader.grade(read_submission(folder, course)).functions[1].hint


def test_a_submission_gets_only_so_many_searches(changed_reference):
    names = [f"word{n}" for n in range(MOST_SEARCHES + 1)]
    lost = changed_reference(
        "[modules.work]\n" + "".join(f"{name} = 1\n" for name in names),
        "".join(f"def {name}(n):\n    return 'abc'[n % 3]\n" for name in names),
        "".join(f"test_{n} = matches_reference({n!r}, n=st.integers(0, 50))\n" for n in names),
    )
    found = ["Look again" in result.hint for result in lost("% 3", "% 2").values()]
    assert found == [True] * MOST_SEARCHES + [False]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("return x - y / 2", "return (x - y) / 2"),
        ("return x[y]", "return x[y - 1]"),
        ("return x.sum()", "return x.sum(axis=0)"),
        ("return x.mean()", "return x.median()"),
        ("return g(x, y)", "return g(y, x)"),
        ("return g(x)", "return g(y)"),
        ("return sum(x)", "return sum(x) / len(y)"),
        ("return 1 if not x else y", "return 1 if x is None else y"),
        ("return x.isalpha and y", "return x.isalpha() and y"),
        ("return x == 1 or 2", "return x == 1 or x == 2"),
        ("x[0] == y", "x[0] = y"),
        ("sorted(x)\nreturn x", "x = sorted(x)\nreturn x"),
        ("if x: x = g(x)\nreturn x", "while x: x = g(x)\nreturn x"),
        ("for a in x:\n y += a\n return y", "for a in x:\n y += a\nreturn y"),
        ("for a in x: y = a\nreturn y", "for a in x: y = max(y, a)\nreturn y"),
        ("for a in range(y): x.pop()", "for a in range(1, y + 1): x.pop()"),
        ("return x[0] >= y and x[1] <= y and y", "return x[0] > y and x[1] < y and y"),
        ("return x.replace(y, '')", "return x.replace(y, ' ')"),
        ("return x.merge(y, how='inner')", "return x.merge(y, how='left')"),
        ("return x.drop_duplicates(y)", "return x.drop_duplicates(y, keep='last')"),
        ("return 3 * x", "return y * x"),
        ("return x[y]", "return x[y].reset_index(drop=True)"),
        ("t = 0\nfor a in x:\n g(t)", "t = 0\nfor a in x:\n g(t)\n t += y"),
        ("for a in x:\n if a: g(y)\nreturn y", "for a in x:\n if a: g(y)\ng(y)\nreturn y"),
    ],
)
def test_common_slips_are_among_the_edits(wrong, right):
    def text(body):
        return "def f(x, y):\n " + body.replace("\n", "\n ")

    def steps(code):
        return code.co_code, code.co_consts, code.co_names

    source = SourceFile(text(wrong))
    before = ast.dump(source.tree)
    edits = edits_of(Target(source, "work.py", "f", range(9)), (*LIKELY, *UNLIKELY))
    made = [steps(marshal.loads(edit.code)) for edit in edits]
    assert steps(compile(text(right), "work.py", "exec").co_consts[0]) in made
    assert ast.dump(source.tree) == before
