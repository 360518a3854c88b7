"""The report and the feedback pages, in a real browser."""

import os
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest
from playwright.sync_api import sync_playwright

from autograder.outputs.feedback_page import to_fault_page, to_feedback_page
from autograder.outputs.report import to_report

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("No chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, summary, result, tmp_path):
    """The report, open in a page that must raise no error or dialog and fetch nothing."""
    (tmp_path / "report.html").write_text(to_report(summary), encoding="utf-8")
    for row in summary.rows[1:3]:
        folder = tmp_path / "students" / row.student.folder
        folder.mkdir(parents=True)
        (folder / "feedback.html").write_text(to_feedback_page(result, row), encoding="utf-8")
    page = browser.new_page()
    surprises, requests = [], []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: surprises.append(message.text))
    page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    page.close()
    assert surprises == []
    assert all(url.startswith("file:") and url.endswith(".html") for url in requests)


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def test_the_report_sums_up_the_class(page):
    assert page.locator(".figures dd").all_inner_texts() == [
        "4 of 7",
        "5.58 / 10",
        "5.96 / 10",
        "4",
    ]
    counts = [int(text or 0) for text in page.locator(".histogram b").all_text_contents()]
    assert counts == [0, 0, 1, 1, 0, 0, 0, 1, 0, 1]
    rates = page.locator("#pass-rates li").all_text_contents()
    assert rates == ["area50%", "volume100%", "mass50%"]
    assert page.locator("#mistakes li").inner_text().split()[:4] == [
        "2",
        "radius",
        "not",
        "squared",
    ]
    assert "It broke." in page.locator("#look li").first.inner_text()
    assert "Sample 07" in page.locator("#missing").inner_text()


def test_the_table_sorts_by_number_with_faults_last(page):
    page.get_by_role("button", name="Score").click()
    assert column(page, 3) == ["0", "0", "2.67", "3.67", "7.5", "10", ""]
    page.get_by_role("button", name="Score").click()
    assert column(page, 3) == ["10", "7.5", "3.67", "2.67", "0", "0", ""]
    page.get_by_role("button", name="ID").click()
    assert column(page, 2)[:3] == ["007", "9", "10"]


def test_the_search_ignores_case_and_accents(page):
    page.fill("#search", "ZOE sample")
    assert column(page, 2) == ["007"]
    assert page.inner_text("#shown") == "1 of 7"
    page.fill("#search", "")
    assert len(column(page, 2)) == 7


@pytest.mark.parametrize("width", [1280, 360])
def test_markup_stays_text_and_both_pages_fit(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert fits(page)
    assert page.locator("script").count() == 1
    page.locator("#students").get_by_text("<script>alert(1)</script>").click()
    assert page.inner_text("h1").startswith("<script>alert(1)</script>")
    page.get_by_text("What it printed").click()
    assert "\\x00\\x1b[31m" in page.locator("pre").last.inner_text()
    assert page.locator("script").count() == 0
    assert fits(page)


def test_a_feedback_page_holds_one_students_results(page):
    page.locator("#students").get_by_text("Sample 03").click()
    text = page.inner_text("main")
    assert page.inner_text("#score") == "2.67"
    for expected in ("Raw score", "Square the radius.", "area(7319)", "given a correct area"):
        assert expected in text
    assert page.content().count("Sample 0") == 2  # the title and the heading
    assert page.locator("a").count() == 0


def test_a_report_needs_no_graded_student(summary):
    assert "got no score" in to_report(replace(summary, rows=summary.rows[5:]))


def test_the_report_shows_staff_marks_once_there_are_some(summary):
    marked = replace(summary.rows[0], marks=(("Question why", Fraction(13, 4)),))
    assert "Staff marks" not in to_report(summary)
    assert '"number">3.25<' in to_report(replace(summary, rows=(marked,)))


def test_a_fault_page_says_that_it_is_no_zero(summary):
    assert "not a zero" in to_fault_page("Sample", summary.rows[5])


def test_both_pages_state_weak_isolation(summary, result):
    weak = replace(summary.rows[0], isolation="partial")
    assert "Isolation was partial" in to_report(replace(summary, rows=(weak, summary.rows[3])))
    assert "Isolation was none" in to_feedback_page(replace(result, isolation="none"), weak)
