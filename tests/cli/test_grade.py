import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from autograder.authoring.courses import starter_course
from autograder.common.folders import read_folder, zipped

ROOT = Path(__file__).parents[2]
STARTER = ROOT / "autograder" / "starter"


@pytest.fixture
def partly_right(tmp_path):
    """The spread divides by n - 1."""
    source = (STARTER / "reference" / "scaling.py").read_text()
    wrong = source.replace("np.sqrt(np.mean(center(x) ** 2))", "np.std(x, ddof=1)")
    assert wrong != source
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "scaling.py").write_text(wrong)
    return tmp_path / "work"


@pytest.mark.parametrize(
    ("folder", "score"),
    [("reference", 100), ("assignments", 0), ("tests/samples/other_style", 100)],
)
def test_the_built_in_course(run_cli, tmp_path, folder, score):
    done = run_cli("grade", ROOT / folder, "--json", tmp_path / "out.json")
    results = json.loads((tmp_path / "out.json").read_text())
    assert (done.returncode, results["score"]) == (0, score)
    assert len(results["tests"]) == 40
    assert results["tests"][0]["name"] == "laplacian.pairwise_distances"
    assert done.stdout.count("not started") == (0 if score else 40)


def test_an_assignment_grades_only_its_modules(run_cli, tmp_path):
    (tmp_path / "work.zip").write_bytes(zipped(read_folder(ROOT / "reference")))
    done = run_cli("grade", tmp_path / "work.zip", "--assignment", "eigenmaps")
    assert "22 / 22 points" in done.stdout
    assert "least_squares" not in done.stdout


def test_the_readme_shows_real_feedback(run_cli, tmp_path):
    work = shutil.copytree(ROOT / "reference", tmp_path / "work")
    source = (work / "prototypes.py").read_text("utf-8")
    (work / "prototypes.py").write_text(source.replace("/ sigma**2", "/ (2 * sigma**2)"), "utf-8")
    excerpt = (ROOT / "README.md").read_text("utf-8").partition("```text")[2].partition("```")[0]
    assert "Hint:" in excerpt
    assert set(excerpt.splitlines()) <= set(run_cli("grade", work).stdout.splitlines())


def test_feedback_names_the_mistake_and_its_call_can_be_pasted(run_cli, partly_right, tmp_path):
    out = run_cli("grade", partly_right, "--course", STARTER).stdout
    assert "7 / 10 points" in out
    assert "Hint: You divide by n - 1." in out
    assert "right, given a correct `spread`" in out
    assert "\x1b" not in out
    call = out.partition("Call:")[2].partition("Expected:")[0]
    *setup, last = call.strip().replace("from scaling import spread", "").split("\n")
    names = {}
    exec((partly_right / "scaling.py").read_text() + "\n".join(setup), names)
    assert names["x"].shape == (3,), "the smallest size that the strategy draws"
    assert f"The result is {eval(last, names):.6g}, expected {names['x'].std():.6g}" in out


def test_reports_agree_and_repeat_exactly(run_cli, partly_right, tmp_path):
    def reports(name, *flags):
        files = [tmp_path / name / file for file in ("r.json", "r.xml", "r.md")]
        options = ("--json", files[0], "--junit", files[1], "--markdown", files[2])
        run_cli("grade", partly_right, "--course", STARTER, *options, *flags)
        return [file.read_text() for file in files]

    first = reports("first")
    assert reports("again") == first
    assert len(ElementTree.fromstring(first[1]).findall(".//failure")) == 1
    assert "7 / 10" in first[2]
    live = json.loads(reports("live", "--live", "--seed", "5")[0])
    assert (live["score"], live["extra_data"]["seed"]) == (7, 5)


@pytest.mark.parametrize(("threshold", "status"), [("7", 0), ("7.01", 1), ("nan", 2)])
def test_fail_under(run_cli, partly_right, threshold, status):
    done = run_cli("grade", partly_right, "--course", STARTER, "--fail-under", threshold)
    assert done.returncode == status
    assert ("below the 7.01 points" in done.stderr) == (status == 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere"),
        ([".", "--assignment", "typo"], "eigenmaps"),
        ([".", "--course", "."], "course.toml"),
        (["notes.pdf"], "laplacian.py"),
        (["--no-such-flag"], "--no-such-flag"),
    ],
)
def test_bad_input_is_status_2_with_its_cause(run_cli, tmp_path, arguments, message):
    (tmp_path / "notes.pdf").write_bytes(b"%PDF-1.7")
    done = run_cli("grade", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_fault_is_status_3_and_replaces_an_old_score(run_cli, starter_copy, tmp_path):
    (starter_copy / "tests/hidden/test_broken.py").write_text("\n\nimport nothing_at_all\n")
    (tmp_path / "r.json").write_text('{"score": 10}')
    options = ("--course", starter_copy, "--json", tmp_path / "r.json")
    done = run_cli("grade", STARTER / "reference", *options)
    assert done.returncode == 3
    assert "test_broken.py, line 3" in done.stderr
    assert "score" not in json.loads((tmp_path / "r.json").read_text())


def test_a_failed_run_leaves_no_earlier_report(run_cli, tmp_path):
    reports = {"--json": tmp_path / "j", "--junit": tmp_path / "x", "--markdown": tmp_path / "m"}
    for path in reports.values():
        path.write_text("10 / 10")
    done = run_cli(
        "grade", tmp_path / "nowhere", *(part for pair in reports.items() for part in pair)
    )
    assert (done.returncode, [path.read_text() for path in reports.values()]) == (2, [""] * 3)


def test_a_report_is_written_through_a_link(run_cli, partly_right, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real.json")
    run_cli("grade", partly_right, "--course", STARTER, "--json", tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert json.loads((tmp_path / "real.json").read_text())["score"] == 7


def test_new_writes_the_starter_and_never_overwrites(run_cli, tmp_path):
    assert run_cli("new", tmp_path / "mine").returncode == 0
    assert read_folder(tmp_path / "mine") == starter_course()
    (tmp_path / "mine" / "README.md").write_text("edited")
    assert run_cli("new", tmp_path / "mine").returncode == 2
    assert (tmp_path / "mine" / "README.md").read_text() == "edited"


def test_demo_builds_both_zips_and_grades_twenty(run_cli, tmp_path):
    shutil.copytree(STARTER, tmp_path / "course")
    done = run_cli("demo", "--course", "course", cwd=tmp_path)
    out = tmp_path / "demo-output"
    assert done.returncode == 0, done.stderr
    assert "report.html" in done.stdout
    assert {path.name for path in out.glob("*.zip")} == {"handout.zip", "autograder.zip"}
    results = [json.loads(path.read_text()) for path in out.glob("grades/students/*/results.json")]
    assert len(results) == 20
    assert {0, 10} < {each["score"] for each in results}


@pytest.mark.parametrize("given", [[], ["--course", ROOT]])
def test_a_course_in_the_current_folder_is_not_passed_over_silently(run_cli, tmp_path, given):
    (tmp_path / "assignments").mkdir()
    (tmp_path / "assignments" / "course.toml").touch()
    done = run_cli("grade", "nothing-here", *given, cwd=tmp_path)
    assert ("give `--course .`" in done.stderr) == (not given)
