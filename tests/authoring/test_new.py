"""A course around an existing solution."""

import inspect
import json
import tomllib

import pytest

from autograder.authoring import courses
from autograder.authoring.clues import candidates
from autograder.authoring.solution import Solution
from autograder.authoring.vocabulary import KINDS
from autograder.common.folders import write_folder
from autograder.course.config import load_course
from autograder.errors import InputError
from autograder.release.stubs import stub_sources

SOLUTION = '''import numpy as np


def sgd_step(w, grad, lr=0.1):
    w -= lr * grad


def smooth(signal, width):
    """
    >>> smooth(np.array([1.0, 2.0, 3.0]), 2)
    array([1.5, 2.5])
    """
    return np.convolve(signal, np.ones(width) / width, "valid")


def nearest_town(roads, start):
    return min(roads[start].items(), key=lambda road: road[1])


class Ridge:
    def __init__(self, lam=1.0):
        self.lam = lam

    def predict(self, X):
        return X @ self.w

    def fit(self, X, y):
        self.w = np.linalg.solve(X.T @ X + self.lam * np.eye(X.shape[1]), X.T @ y)


smoothed = smooth(np.ones(3), 2)
print(smoothed)
'''


def test_the_course_works_and_says_what_it_could_not_infer(run_cli, tmp_path):
    (tmp_path / "My hw-3.py").write_text(SOLUTION, "utf-8-sig", newline="\r\n")
    done = run_cli("new", "[a] course", "--from", "My hw-3.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "nearest_town: could not infer strategies for roads: no input that" in done.stdout
    assert "smooth: signal=vectors(), width=st.integers(1, 4)" in done.stdout
    assert "Error" not in done.stdout
    assert "the solution scores 4/4, without the 1 under `drop`" in done.stdout
    assert not (tmp_path / ".hypothesis").exists()
    course = load_course(tmp_path / "[a] course")
    assert course.partial_credit
    stub = stub_sources(course)["My_hw_3"]
    exec(stub, {"__name__": "stub"})
    assert stub.count("raise NotImplementedError") == 5
    assert "It sets `self.w`." in stub and "It changes `w` in place." in stub

    (tmp_path / "My_hw_3.py").write_text(SOLUTION.replace("self.lam * ", "9 * "))
    run_cli("grade", "My_hw_3.py", "--course", course.root, "--json", "r.json", cwd=tmp_path)
    rows = json.loads((tmp_path / "r.json").read_text())["tests"]
    assert [row["name"] for row in rows if row["score"] < 1] == ["My_hw_3.Ridge.fit"]


@pytest.mark.parametrize(
    ("code", "strategy"),
    [
        ("def f(X): ...", "matrices()"),
        ("def f(n_classes): ...", "st.integers(1, 4)"),
        ("def f(a: int): ...", "st.integers(1, 4)"),
        ("def f(a: 'pd.Series'): ...", "series()"),
        ("def f(rate=0.2): ...", "st.sampled_from([0.1, 0.2, 0.3])"),
        ("def f(tol=1e-9): ...", ""),
        ("def f(rng=None): ...", "generators()"),
        ("def f(C): 'C : array of shape (k, n_features)'", 'matrices("k", "d")'),
        ("def f(C): 'C (np.ndarray): a 3 x d table'", 'matrices(3, "d")'),
        ("def f(t): '`t` is an (n,) array of labels, -1 or 1'", 'labels("n", (-1, 1))'),
        ("def f(y): np.bincount(y)", "labels()"),
        ("def f(how='sum'): how == 'max'", 'st.sampled_from(["max", "sum"])'),
        ("def f(df): df.dropna()['age']", 'frames({"age": float}, missing=0.2)'),
        ("def f(df): 'Missing values are ignored.'", "frames(missing=0.2)"),
        ("def f(y): 'x is (d,), y is a number, and'", "st.integers(2, 30).map(lambda i: i / 8)"),
        ("def f(sales): sales.groupby('shop')", 'frames({"shop": ("a", "b", "c")})'),
        ("def f(sales): g(sales)\ndef g(t): t['n']", 'frames({"n": float})'),
        ("def f(df): 'With day (date) and n (int).'", 'frames({"day": "datetime", "n": int})'),
        ("def f(s): s.interpolate()", "series(missing=0.2)"),
        ("def f(t): '`t` and `r` are float Series indexed by day'", "series(dated=True)"),
        ("def f(graph): 'Of an undirected graph, not a directed one.'", "graphs()"),
        ("def f(graph): 'A directed graph, with weights.'", "graphs(directed=True, weighted=True)"),
        ("def f(edges): [u for u, v in edges]", KINDS["edges"][0]),
        ("def f(b): 'Turn the string a into b.'", KINDS["str"][0]),
        ("def f(graph): 'A graph is a dict of lists.'", "graphs()"),
        ("def f(start): 'The nodes within reach.'", KINDS["node"][0]),
        ("def f(p): 'Of an (n, d) array of positive p.'", 'matrices("n", "d", low=0)'),
        ("def f(values): 'values is an array of positive numbers.'", 'vectors("n", low=0)'),
        ("def f(alpha): '0 < alpha <= 1'", KINDS["fraction"][0]),
        ("def f(k): 'Of the classes 0 to k - 1.'", KINDS["classes"][0]),
        ("def f(seq): max('ACGT', key=seq.count)", 'st.text("ACGT", min_size=3, max_size=12)'),
        ("def f(documents): ...", KINDS["documents"][0]),
        ("def f(hop): range(0, len([]), hop)", "st.integers(1, 4)"),
        ("def f(a): np.linspace(a, 9, 5)", "st.integers(2, 30).map(lambda i: i / 8)"),
        ("def f(s): s.upper() in {'A', 'C', 'G'}", 'st.text("ACG", min_size=3, max_size=12)'),
        ("def f(df): df(1)", KINDS["function"][0]),
        ("def f(df): 'df (int): the table'", "frames()"),
        ("def f(n): 'The sum is n(n + 1) / 2.'", "st.integers(1, 4)"),
        ("def f(stop): ...", "st.integers(5, 9)"),
        ("def f(line): line.split()", KINDS["sentence"][0]),
        ("def f(stock): stock.items()", KINDS["dict"][0]),
        ("def f(u): {}.get(u)", KINDS["name"][0]),
        (
            "def f(rows): [row['n'] for row in rows]",
            'frames({"n": float}).map(lambda frame: frame.to_dict("records"))',
        ),
    ],
)
def test_the_likeliest_strategy(code, strategy):
    exec(code, names := {})
    (parameter,) = inspect.signature(names["f"]).parameters.values()
    functions = Solution("work", code).functions
    first, *_ = candidates(parameter, functions["f"], names["f"].__doc__ or "", [], "n", functions)
    assert (first.strategy, bool(first.clue)) == (strategy, True)


@pytest.mark.parametrize(
    ("code", "order"),
    [
        ("def b(x): return a(x)\ndef a(x): return _c(x)\ndef _c(x): ...\ndef load(): ...", "a b"),
        ("def b(x): return _c(x)\ndef a(x): ...\ndef _c(x): return a(x) + _c(x)", "a b"),
        ("class F:\n def get(self): return self.x\n def set(self): self.x = 1", "F.set F.get"),
        (
            "class F:\n def gap(self): return self.x\n def move(self): self.x = self.gap()",
            "F.gap F.move",
        ),
        (
            "class F:\n def gap(self): return self.x\n def way(self): return self.gap()\n"
            " def move(self): self.x = self.way()",
            "F.gap F.way F.move",
        ),
    ],
)
def test_exercises_follow_what_they_need(code, order):
    assert Solution("m", code).exercises == order.split()


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("a.py", "\ndef f(:\n", r"a\.py, line 2"),
        ("a.py", "x = 1\n", "nothing to grade"),
        ("a.ipynb", "{}", "not a .py file"),
        ("a.py", "import nowhere\ndef f(x): ...\n", "at `import nowhere`: it fails as it loads"),
    ],
)
def test_an_unusable_solution_is_refused(tmp_path, name, code, message):
    (tmp_path / name).write_text(code)
    with pytest.raises(InputError, match=message):
        courses.outline_around(tmp_path / name)


def test_guessed_inputs_vary_enough_to_fail_a_shortcut(run_cli, tmp_path):
    bodies = {
        "longest(text)": ("max(text.split(), key=len)", "text.split()[0]"),
        "mean(marks)": ("sum(marks.values()) / len(marks)", "sum(marks.values()) / 3"),
        "stock(shelf, name)": ("shelf.get(name, 0)", "shelf[name]"),
        "clip(x, lo, hi)": ("x.clip(lo, hi)", "x.clip(lo)"),
    }
    for side, folder in enumerate(("right", "wrong")):
        code = "".join(f"def {head}:\n    return {both[side]}\n" for head, both in bodies.items())
        write_folder(tmp_path / folder, {"work.py": code.encode()})
    assert "scores 4/4." in run_cli("new", "made", "--from", "right/work.py", cwd=tmp_path).stdout
    assert "0 / 4 points" in run_cli("grade", "wrong", "--course", "made", cwd=tmp_path).stdout


def test_a_default_that_stands_for_a_case_is_tested(run_cli, tmp_path):
    right = "def total(x, w=None):\n    return x.sum() if w is None else x.sum() * w.sum()\n"
    write_folder(tmp_path, {"work.py": right.encode()})
    write_folder(tmp_path / "wrong", {"work.py": right.replace("x.sum() if", "0 if").encode()})
    assert "scores 1/1." in run_cli("new", "made", "--from", "work.py", cwd=tmp_path).stdout
    said = run_cli("grade", "wrong", "--course", "made", cwd=tmp_path).stdout
    assert "0.5 / 1 points" in said
    assert "total does what its docstring says: with default arguments." in said


def test_a_slow_default_costs_only_its_own_test_and_a_series_brings_pandas(tmp_path, monkeypatch):
    monkeypatch.setattr(courses, "_SECONDS_FOR_DEFAULTS", 0.5)
    code = "def f(s, n_steps=None):\n    while not n_steps: pass\n    return s.shift(n_steps)\n"
    (tmp_path / "work.py").write_text(code)
    files, notes = courses.course_of(courses.outline_around(tmp_path / "work.py"))
    settings = tomllib.loads(files["assignments/course.toml"].decode())
    assert settings["drop"] == [] and "pandas" in settings["imports"]
    assert "no test uses its defaults" in notes[-1]


def test_a_test_that_fails_its_own_solution_is_left_to_the_author(run_cli, tmp_path):
    code = "def double(x):\n    return 2 * x\n\ndef distinct(words):\n    return list(set(words))\n"
    (tmp_path / "work.py").write_text(code)
    done = run_cli("new", "made", "--from", "work.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "A set of text has another order in each process" in done.stdout
    assert "scores 1/1, without the 1 under `drop`" in done.stdout


def test_a_blind_guess_is_marked_and_a_nan_is_named(tmp_path):
    code = "def f(thing):\n    return thing * 2\n\ndef g(x):\n    return float('nan')\n"
    (tmp_path / "work.py").write_text(code)
    files, notes = courses.course_of(courses.outline_around(tmp_path / "work.py"))
    assert b"nothing told what thing may be.\ntest_f" in files["tests/hidden/test_work.py"]
    assert "its result holds NaN or infinity" in notes[-1]


def test_a_docstrings_one_example_makes_no_test(tmp_path):
    code = (
        "def f(code):\n    '''\n    >>> f('ab-1')\n    '''\n    return int(code.split('b-')[1])\n"
    )
    (tmp_path / "work.py").write_text(code)
    _, notes = courses.course_of(courses.outline_around(tmp_path / "work.py"))
    assert "It is under `drop`" in notes[0]


def test_a_function_that_only_prints_is_left_to_its_author(tmp_path):
    code = 'def greet(key):\n    """>>> greet(\'a\')"""\n    print({\'a\': 1}[key])\n'
    (tmp_path / "work.py").write_text(code)
    _, (note,) = courses.course_of(courses.outline_around(tmp_path / "work.py"))
    assert "tests do not see what is printed" in note


def test_the_starter_gives_partial_credit(tmp_path):
    write_folder(tmp_path, courses.starter_course())
    assert load_course(tmp_path).partial_credit
