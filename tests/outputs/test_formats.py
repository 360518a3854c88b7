import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from autograder.gradebook.final_score import Adjustment
from autograder.gradebook.late import Lateness
from autograder.grading.result import Failure, Status
from autograder.outputs.feedback import feedback_text
from autograder.outputs.gradescope import fault_json, from_gradescope, json_text, to_gradescope
from autograder.outputs.junit import to_junit
from autograder.outputs.markdown import to_markdown


def public_run(result):
    functions = tuple(
        replace(f, earned=Fraction(0), status=Status.PASSED, failures=(), printed="", hint="")
        for f in result.functions
    )
    return replace(result, functions=functions, scored=False, warnings=("Renamed a file.",))


def test_feedback_gives_the_hint_then_the_failure_then_the_output(result):
    text = feedback_text(result.functions[0])
    order = [
        "Square the",
        "Areas scale",
        "is wrong",
        "area(7319)",
        "Expected: 4",
        "line 3",
        "Printed",
    ]
    assert sorted(order, key=text.index) == order


def test_what_a_passing_function_printed_is_said_to_be_from_its_last_call(result):
    function = replace(public_run(result).functions[0], printed="step 9")
    assert "Printed in its last call: step 9" in feedback_text(function)


def test_feedback_explains_stubs_and_follow_through(result):
    area, volume, mass = result.functions
    assert "right, given a correct `area`" in feedback_text(volume)
    assert "tested with a correct `pi`" in feedback_text(replace(area, given=("pi",)))
    assert "not started" in feedback_text(mass)


def test_json_has_one_scored_row_a_function(result):
    document = to_gradescope(result)
    assert document["score"] == pytest.approx(11 / 3)
    assert [(row["name"], row["max_score"], row["status"]) for row in document["tests"]] == [
        ("shapes.area", 2, "failed"),
        ("shapes.volume", 3, "passed"),
        ("solids.mass", 5, "failed"),
    ]
    assert {"format_version", "seed", "isolation", "warnings"} <= set(document["extra_data"])


def test_json_round_trips_exactly_and_holds_nothing_a_parser_refuses(result):
    late = Lateness(1, Fraction(10), result.score)
    document = json.loads(json_text(to_gradescope(result, "hidden", public_run(result), late)))
    assert from_gradescope(document) == replace(result, seed=0)
    assert b"\\u0000" not in json.dumps(document, ensure_ascii=False).encode().replace(b"\\\\", b"")


@pytest.mark.parametrize(
    "document", [{}, [], fault_json("x"), {"extra_data": {"format_version": 2}}]
)
def test_other_documents_are_refused(document):
    with pytest.raises(ValueError):
        from_gradescope(document)


def test_what_is_visible_at_once_reveals_no_hidden_input_or_score(result):
    late = Lateness(2, Fraction(20), result.score)
    document = to_gradescope(result, "after_published", public_run(result), late)
    visible = [row for row in document["tests"] if row["visibility"] == "visible"]
    assert visible == document["tests"][:4]
    shown = json.dumps([document["output"], visible])
    for secret in ("7319", "A warning about", "3.67", "2.93", '"score"', "max_score"):
        assert secret not in shown
    for news in ("hw/Shapes.py", "Missing solids.py", "Renamed a file", "still to come", "2 days"):
        assert news in visible[0]["output"]


def test_a_penalty_and_an_adjustment_move_only_the_top_score(result):
    late = Lateness(2, Fraction(25), result.score)
    document = to_gradescope(result, lateness=late, adjustment=Adjustment(Fraction(1), "Regrade"))
    *scored, last = document["tests"]
    assert document["score"] == 3.75
    assert scored == to_gradescope(result)["tests"]
    assert "score" not in last
    assert last["output"].splitlines() == [
        "Raw score: 3.67",
        "2 days late (25% off): -0.92",
        "Adjustment (Regrade): +1",
        "Final score: 3.75",
    ]


def test_a_fault_has_no_score():
    document = fault_json("The disk broke.")
    assert "score" not in document
    assert "The disk broke." in document["output"]


@pytest.mark.parametrize("write", [to_junit, to_markdown, lambda r: to_gradescope(r)["output"]])
def test_weak_isolation_and_unreadable_files_are_stated(result, write):
    assert "Isolation was" not in write(result)
    text = write(replace(result, isolation="partial", unreadable="Hand in a zip."))
    assert "Isolation was partial" in text
    assert "Hand in a zip." in text


def test_junit_parses_and_keeps_markup_as_text(result):
    root = ElementTree.fromstring(to_junit(result).encode())
    assert (root.get("tests"), root.get("failures")) == ("3", "2")
    assert [case.get("name") for case in root.iter("testcase")] == ["area", "volume", "mass"]
    assert "<script>alert(1)</script> ]]>" in root.find(".//failure").text
    assert root.find(".//script") is None


def test_markdown_keeps_markup_as_text(result):
    html = MarkdownIt("commonmark").enable("table").render(to_markdown(result))
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "<h1>" not in html
    assert html.count("<tr>") == 4


def test_markdown_fits_a_job_summary(result):
    loud = replace(result.functions[0], failures=(Failure("Title", "𝕏" * 50_000),))
    text = to_markdown(replace(result, functions=(loud,) * 100, isolation="none"))
    assert len(text.encode()) < 2**20
    assert "no room" in text
    assert "Isolation was none" in text


@pytest.mark.parametrize("write", [to_junit, to_markdown])
def test_public_results_show_no_points(result, write):
    text = write(public_run(result))
    assert "3 of 3 functions pass the public tests" in text
    assert "points" not in text.lower()


def test_the_handouts_outputs_need_only_the_standard_library():
    code = "import autograder.outputs.junit, autograder.outputs.markdown"
    root = __file__.rpartition("tests")[0]
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=root).returncode == 0
