"""The handout as a student uses it: unzipped, and without this package installed."""

import ast
import os
import queue
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import pytest

from autograder.common.folders import unzipped, write_folder
from autograder.course.config import load_course
from autograder.errors import CourseError
from autograder.grading.recording import hidden_key
from autograder.release.handout import handout_files
from autograder.release.leaks import check_handout
from autograder.release.public_tests import public_test_files
from autograder.release.stubs import ungraded_stubs

ROOT = Path(__file__).parents[2]


def files_for(course):
    return handout_files(course, public_test_files(hidden_key(course)))


@pytest.fixture(scope="module")
def files():
    return files_for(load_course(assignment="linear-models"))


@pytest.fixture
def handout(files, tmp_path):
    write_folder(tmp_path / "handout", files)
    return tmp_path / "handout"


def start(folder, *args, **variables):
    # Without `site` the editable install is out of reach, and only the libraries are on the path.
    return subprocess.Popen(
        [sys.executable, "-S", "-m", *args],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": sysconfig.get_path("purelib"), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(folder, *args, **variables):
    with start(folder, *args, **variables) as process:
        return process.stdout.read(), process.wait()


def solve(folder, module, extra=""):
    source = (ROOT / "reference" / f"{module}.py").read_text()
    (folder / f"{module}.py").write_text(source + extra)


def test_it_holds_the_assignment_and_nothing_secret(files):
    check_handout(load_course(assignment="linear-models"), files)
    tops = {name for name in files if "/" not in name and name.endswith(".py")}
    assert tops == {"least_squares.py", "feature_maps.py", "sign_classifier.py"}
    assert "guides/least_squares.html" in files
    assert not [name for name in files if "test_laplacian" in name or "audit" in name]
    assert str(load_course().seed).encode() not in files["course.toml"]
    assert b"otter" not in files["requirements.txt"]


def test_its_engine_imports_only_what_it_carries(files):
    needed = {
        node.module
        for name, content in files.items()
        if name.endswith(".py")
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("autograder.")
    }
    paths = {module.replace(".", "/") for module in needed}
    assert {p for p in paths if not {f"{p}.py", f"{p}/__init__.py"} & set(files)} == set()


@pytest.mark.parametrize(
    ("place", "source", "wrap"),
    [
        ("guides/scaling.md", "reference/scaling.py", "Like this:\n```python\n{}```\n"),
        ("experiments/given.py", "reference/mistakes/scaling_mistakes.py", "{}"),
        ("public_tests/test_more.py", "tests/hidden/test_scaling.py", "{}"),
    ],
)
def test_the_build_refuses_secret_code(place, source, wrap):
    text = wrap.format((ROOT / "autograder" / "starter" / source).read_text())
    with pytest.raises(CourseError, match=f"{place} holds the code of"):
        check_handout(load_course(ROOT / "autograder" / "starter"), {place: text.encode()})


def test_the_build_refuses_a_solved_stub(starter_copy):
    shutil.copy(starter_copy / "reference" / "scaling.py", starter_copy / "assignments")
    with pytest.raises(CourseError, match=r"scaling\.py, line \d+: center is not a stub"):
        check_handout(load_course(starter_copy), {})


def test_the_build_warns_of_work_that_earns_nothing(starter_copy, run_cli):
    settings = starter_copy / "assignments/course.toml"
    settings.write_text(f'drop = ["spread"]\n{settings.read_text()}')
    abstract = "\n\nclass Scaler:\n    def scale(self, x):\n        raise NotImplementedError\n"
    for folder, body in (("reference", "return 0"), ("assignments", "raise NotImplementedError")):
        with (starter_copy / folder / "scaling.py").open("a") as file:
            file.write(f"{abstract}\n\ndef skew(x):\n    {body}\n")
    done = run_cli("build", "--course", starter_copy, "--out", starter_copy / "dist")
    assert done.returncode == 0
    (warning,) = (line for line in done.stderr.split("\n") if line.startswith("Warning"))
    assert re.search(r"scaling\.py, line \d+: skew is left for students to write", warning)
    assert "under `drop`: spread." in done.stderr


@pytest.mark.parametrize("assignment", ["all", "lab-linear-models"])
def test_a_stub_of_another_assignment_is_no_cause_for_warning(assignment):
    assert list(ungraded_stubs(load_course(assignment=assignment))) == []


def test_check_starts_at_the_first_function(handout):
    out, status = run(handout, "autograder", "check")
    assert status == 1
    assert out.count("not started") == 19
    assert "Next: write augment in least_squares.py" in out
    assert "Hidden tests give the score" in out


@pytest.mark.parametrize("disabled", ["", "fork"])
def test_check_gives_hints_and_prints_and_does_not_wait_for_a_loop(handout, disabled):
    mistakes = """
def square_loss(predictions, y):
    print("my own print")
    return (predictions - y) ** 2 / 2

def absolute_loss(predictions, y):
    while True: pass
"""
    solve(handout, "least_squares", mistakes)
    (handout / "random.py").write_text("raise SystemExit")
    toml = handout / "course.toml"
    toml.write_text(toml.read_text().replace("\nseconds = 4", "\nseconds = 1"))
    reports = ("--junit", "r.xml", "--markdown", "r.md")
    out, status = run(
        handout, "autograder", "check", "least_squares", *reports, AUTOGRADER_DISABLE=disabled
    )
    assert status == 1
    for text in ("Hint: ", "my own print", "ran out of time", "while True: pass", "4 of 6"):
        assert text in out
    assert "square_loss" in (handout / "r.xml").read_text()
    assert "4 of 6" in (handout / "r.md").read_text()


def test_check_points_first_to_what_is_broken(handout):
    solve(handout, "least_squares")
    (handout / "sign_classifier.py").write_text("\n\ndef classify(:\n")
    out, _ = run(handout, "autograder", "check")
    assert "Next: fix sign_classifier.py, line 3" in out


def test_check_suggests_a_near_name(handout):
    out, status = run(handout, "autograder", "check", "augmnet")
    assert (status, "Did you mean augment?" in out) == (2, True)


def test_right_work_passes_check_and_pytest_and_packs(handout):
    for module in ("least_squares", "feature_maps", "sign_classifier"):
        solve(handout, module, "\nimport helpers\n")
    (handout / "helpers.py").write_text("")
    out, status = run(handout, "autograder", "check")
    assert (status, "19 of 19" in out) == (0, True)
    # As the `pytest` command starts: without the current folder on the path.
    out, status = run(handout, "pytest", "-q", PYTHONSAFEPATH="1")
    assert status == 0, out
    out, status = run(handout, "autograder", "pack")
    assert (status, "Warning" in out) == (0, False)
    packed = unzipped((handout / "submission.zip").read_bytes())
    assert packed == {path.name: path.read_bytes() for path in handout.glob("*.py")}


def test_pack_warns_of_syntax_errors_and_stubs(handout):
    (handout / "feature_maps.py").write_text("\ndef apply_basis(:\n")
    (handout / "helpers.py").write_text("import os, helper\nfrom pandas.io import x\n")
    out, _ = run(handout, "autograder", "pack")
    assert "helpers.py, line 1: helper is not" in out
    assert "helpers.py, line 2: pandas is not" in out
    assert " os is not" not in out
    assert "feature_maps.py, line 2: syntax error" in out
    assert "least_squares.py: not started: augment" in out


def test_watch_checks_again_on_save(handout):
    lines = queue.Queue()

    def next_report():
        return "".join(
            iter(lambda: lines.get(timeout=120), "Watching for saves. Press Ctrl-C to stop.\n")
        )

    with start(handout, "autograder", "check", "augment", "--watch") as process:
        threading.Thread(target=lambda: list(map(lines.put, process.stdout)), daemon=True).start()
        try:
            assert "not started" in next_report()
            solve(handout, "least_squares")
            assert "1 of 1" in next_report()
        finally:
            process.terminate()
