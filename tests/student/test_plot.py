"""`plot` on a small course of its own, and on the real stubs."""

import shutil
import sys

import pytest
from click.testing import CliRunner

from autograder.cli import cli
from autograder.course.config import load_course
from autograder.errors import CourseError, InputError
from autograder.student.experiments import load_experiments
from autograder.student.workspace import find_handout

COURSE_FILE = """
title = "Shapes"
[assignments]
first = ["squares"]
[modules.squares]
twice = 1
perimeter = 1
[modules.cubes]
volume = 1
"""
CONTRACT = "RETURNS = dict.fromkeys(['twice', 'perimeter', 'volume'], lambda x: x.shape)"
EXPERIMENT = '''"""The {function}.

A caption.
"""
import numpy as np
from matplotlib.figure import Figure

MODULES = ("{module}",)

def compute(student):
    return student.{function}(np.arange(3.0))

def draw(values):
    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, "abcdefghij"[int(values[-1])])
    return figure
'''
RIGHT = "def perimeter(x):\n    return [4 * side for side in x]\n"


def write_given(folder):
    (folder / "experiments").mkdir(parents=True)
    (folder / "public_tests").mkdir()
    (folder / "course.toml").write_text(COURSE_FILE)
    (folder / "public_tests" / "contract.py").write_text(CONTRACT)
    (folder / "experiments" / "__init__.py").touch()
    for name, module, function in ("fence", "squares", "perimeter"), ("tank", "cubes", "volume"):
        source = EXPERIMENT.format(module=module, function=function)
        (folder / "experiments" / f"{name}.py").write_text(source)


def write_solutions(folder):
    folder.mkdir(exist_ok=True)
    (folder / "squares.py").write_text(RIGHT)
    (folder / "cubes.py").write_text("def volume(x):\n    return x**3\n")


@pytest.fixture
def handout(tmp_path, monkeypatch):
    write_given(tmp_path)
    write_solutions(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def plot(*args):
    return CliRunner().invoke(cli, ["plot", *map(str, args)], catch_exceptions=False)


def pictures(folder):
    return sorted(path.stem for path in folder.glob("*.png"))


def gallery(handout):
    return (handout / "plots" / "index.html").read_text(encoding="utf-8")


def test_it_saves_pictures_and_one_page_that_holds_them(handout):
    result = plot()
    assert result.exit_code == 0
    assert "your functions" in result.output and "2 of 2 drawn" in result.output
    assert pictures(handout / "plots") == ["fence", "tank"]
    assert (handout / "plots" / "fence.png").read_bytes().startswith(b"\x89PNG")
    assert gallery(handout).count('src="data:image/png;base64,') == 2
    assert "<p>A caption.</p>" in gallery(handout)
    assert "squares" not in sys.modules


def test_it_names_the_unwritten_function_behind_the_called_one(handout):
    (handout / "squares.py").write_text(
        "def twice(x):\n    raise NotImplementedError\ndef perimeter(x):\n    return twice(x)\n"
    )
    result = plot()
    assert result.exit_code == 0
    assert "waits for squares.twice" in result.output
    assert "waits for <code>squares.twice</code>" in gallery(handout)
    assert pictures(handout / "plots") == ["tank"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return x[7]", ["perimeter raised IndexError", "squares.py, line 2", "return x[7]"]),
        ("return (x", ["SyntaxError", "squares.py, line 2"]),
        ("return x[:, None]", ["shape (3, 1), expected shape (3,)", "squares.py, line 1"]),
        ("pass", ["It returned None"]),
        ("return iter(x)", ["It returned a 'iterator' object"]),
        ("return x / 0", ["NaN"]),
        ("x *= 4; return x", ["changed its argument x"]),
        ("raise SystemExit(5)", ["the code ended the program (5)"]),
        ("return perimeter(x)", ["RecursionError"]),
        ("return 100 * x", ["could not be drawn", "check` on squares"]),
        ("return input()", ["input() cannot be used"]),
        ("import os; os.abort()", ["crashed the Python process"]),
    ],
)
def test_a_fault_is_explained_and_stops_no_other_figure(handout, body, expected):
    (handout / "squares.py").write_text(f"def perimeter(x):\n    {body}\n")
    result = plot()
    assert result.exit_code == 1
    assert [text for text in expected if text not in result.output] == []
    assert pictures(handout / "plots") == ["tank"]


@pytest.mark.parametrize("hang", ["while True: x = x + 0", "import time; time.sleep(99)"])
def test_an_endless_loop_is_reported(handout, hang):
    (handout / "course.toml").write_text(f"{COURSE_FILE}[limits.function_seconds]\nperimeter = 0.1")
    (handout / "squares.py").write_text(f"def perimeter(x):\n    {hang}\n")
    output = plot().output
    assert "ran out of time (0.5 s)" in output and "squares.py, line 2" in output
    assert pictures(handout / "plots") == ["tank"]


@pytest.mark.parametrize(("factor", "warned"), [(4, False), (3, True)])
def test_a_figure_from_a_function_that_fails_its_check_comes_with_a_warning(
    handout, factor, warned
):
    (handout / "public_tests" / "test_squares.py").write_text(
        "import numpy as np\nfrom autograder.testing import checks\n"
        "@checks('perimeter')\n"
        "def test_it(student):\n    assert student.perimeter(np.ones(1))[0] == 4\n"
    )
    (handout / "squares.py").write_text(f"def perimeter(x):\n    return {factor} * x\n")
    result = plot()
    assert result.exit_code == 0 and "2 of 2 drawn" in result.output
    for text in (result.output, gallery(handout)):
        assert ("fails for perimeter." in text) == warned


def test_a_function_that_a_helper_calls_counts_as_used(handout):
    folder = handout / "experiments"
    (folder / "_shared.py").write_text("def doubled(student, x):\n    return student.twice(x)\n")
    with (folder / "fence.py").open("a") as stream:
        stream.write("from ._shared import doubled\n")
    fence, tank = load_experiments(find_handout(), folder)
    assert (fence.calls, tank.calls) == ({"perimeter", "twice"}, {"volume"})


def test_a_failing_top_level_line_stops_no_figure(handout):
    (handout / "squares.py").write_text(f"import nowhere\n{RIGHT}1 / 0\ninput()\n")
    assert "2 of 2 drawn" in plot().output


@pytest.mark.parametrize(
    "choice", ['drop = ["perimeter"]', 'assignment = "some"\nassignments.some = ["twice", "cubes"]']
)
def test_an_experiment_that_calls_a_function_outside_the_assignment_is_left_out(handout, choice):
    settings = COURSE_FILE.replace('[assignments]\nfirst = ["squares"]', choice)
    (handout / "course.toml").write_text(settings)
    assert "1 of 1 drawn" in plot().output
    assert "fence" not in gallery(handout)


def test_a_missing_file_is_named(handout):
    (handout / "squares.py").unlink()
    assert "squares.py was not handed in" in plot().output


def test_an_error_in_a_helper_points_into_the_helper(handout):
    (handout / "tools.py").write_text("import numpy as np\ndef f(x):\n    np.linalg.inv(x)\n")
    (handout / "squares.py").write_text("from tools import f as perimeter\n")
    assert "tools.py, line 3, in f" in plot().output


def test_a_students_text_stays_text(handout):
    (handout / "squares.py").write_text("def perimeter(x):\n    raise OSError('<i>\\x1b[2J')\n")
    assert "<i>\\x1b[2J" in plot().output
    assert "<i>" not in gallery(handout) and "&lt;i&gt;" in gallery(handout)


def test_the_gallery_hides_the_old_picture_of_a_figure_that_now_fails(handout):
    plot()
    (handout / "squares.py").write_text("def perimeter(x): pass")
    plot("fence")
    assert gallery(handout).count("<img") == 1
    assert "From an earlier run" in gallery(handout)


@pytest.mark.parametrize("name", ["tank", "Tank", "experiments/tank.py", "cubes", "cubes.py"])
def test_a_name_picks_an_experiment_or_a_module(handout, name):
    plot(name, "--out", "elsewhere")
    assert pictures(handout / "elsewhere") == ["tank"]


def test_an_unknown_name_gets_a_suggestion(handout):
    with pytest.raises(InputError, match=r"Did you mean fence\?.*fence, tank"):
        plot("fense")


def test_a_broken_experiment_is_the_courses_fault(handout):
    (handout / "experiments" / "tank.py").write_text("MODULES = ('cubes',)")
    with pytest.raises(CourseError, match=r"tank\.py is not a working experiment"):
        plot()


def test_instructors_draw_one_assignment_from_the_reference(tmp_path):
    write_given(tmp_path / "assignments")
    write_solutions(tmp_path / "reference")
    result = plot("--course", tmp_path, "--assignment", "first", "--out", tmp_path / "out")
    assert "the reference solution" in result.output
    assert pictures(tmp_path / "out") == ["fence"]


def test_outside_a_handout_it_says_that_it_uses_the_reference(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "the reference solution" in plot("parking").output
    assert pictures(tmp_path / "plots") == ["parking"]


def test_with_untouched_stubs_every_figure_waits(tmp_path, monkeypatch):
    shutil.copytree(load_course().stubs, tmp_path / "handout")
    monkeypatch.chdir(tmp_path / "handout")
    result = plot()
    first, *figures, last = result.output.splitlines()
    assert result.exit_code == 0
    assert "your functions" in first and last.startswith(f"0 of {len(figures)} drawn")
    assert figures and all(" waits for " in line for line in figures)


def test_the_handout_is_found_from_a_folder_inside_it(handout, monkeypatch):
    monkeypatch.chdir(handout / "experiments")
    assert find_handout().root == handout.resolve()


def test_a_courses_own_stubs_are_no_handout(monkeypatch):
    monkeypatch.chdir(load_course().stubs)
    with pytest.raises(InputError, match="not a handout"):
        find_handout()
