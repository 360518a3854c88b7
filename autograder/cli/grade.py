"""autograder grade"""

import dataclasses
import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from pathlib import Path

import click

from autograder.cli import options
from autograder.common.text import points
from autograder.course.model import Course
from autograder.errors import GraderFault, InputError, UnreadableSubmission


@click.command("grade")
@click.argument("submission", type=click.Path(path_type=Path))
@click.option("--json", "json_file", type=options.FILE, help="Write Gradescope's JSON here.")
@options.junit_option
@options.markdown_option
@click.option("--fail-under", type=float, metavar="POINTS", help="Exit with 1 below this score.")
@click.option("--seed", type=int, help="Draw other examples than the course's seed does.")
@click.option("--live", is_flag=True, help="Let Hypothesis draw now instead of replaying.")
@options.require_isolation_option
@options.course_options
def command(
    course: Course,
    submission: Path,
    json_file: Path | None,
    junit: Path | None,
    markdown: Path | None,
    fail_under: float | None,
    seed: int | None,
    live: bool,
    require_isolation: bool,
) -> int:
    """Grade SUBMISSION, a folder, an archive or one file, with the hidden tests."""
    from autograder.cli.reports import write_reports
    from autograder.common.storage import write_atomically
    from autograder.grading.grader import Grader, unreadable_result
    from autograder.grading.result import Result
    from autograder.outputs.gradescope import fault_json, json_text, to_gradescope
    from autograder.outputs.terminal import show
    from autograder.platforms.downloads import describe_class
    from autograder.student.checking import with_note
    from autograder.submissions.reading import read_submission
    from autograder.submissions.submission import Answer

    def save(result: Result, answers: Mapping[str, Answer]) -> None:
        if json_file:
            document = to_gradescope(result, questions=course.questions, answers=answers)
            write_atomically(json_file, json_text(document))
        write_reports(result, junit, markdown)

    if fail_under is not None and not math.isfinite(fail_under):
        raise click.BadParameter("it must be a number of points", param_hint="--fail-under")
    if seed is not None:
        course = dataclasses.replace(course, seed=seed)
    # Whatever stops this run, an earlier run's score must not be taken for its own.
    for earlier in filter(None, (json_file, junit, markdown)):
        if earlier.is_file() and not earlier.is_symlink():
            write_atomically(earlier, "")
    if whole_class := describe_class(submission, course):
        raise InputError(
            f"{submission} is {whole_class}, and `grade` takes one student's work. "
            "Use `autograder batch` for a class."
        )
    try:
        work = read_submission(submission, course)
        with Grader(course, require_isolation=require_isolation, live=live, first=work) as grader:
            result = with_note(grader.grade(work), _pending(course, work.answers))
    except UnreadableSubmission as error:
        save(unreadable_result(course, str(error), "unused"), {})
        raise
    except GraderFault as fault:
        if json_file:
            write_atomically(json_file, json_text(fault_json(str(fault))))
        raise
    show(result)
    save(result, work.answers)
    if fail_under is None or result.score >= Fraction(str(fail_under)):
        return 0
    click.echo(f"That is below the {fail_under:g} points of --fail-under.", err=True)
    return 1


def _pending(course: Course, answered: Collection[str]) -> str:
    listed = ", ".join(
        question.name + ("" if question.name in answered else " (no answer found)")
        for question in course.questions
    )
    worth = f"{points(course.total_points - course.points)} more points"
    return listed and f"Written questions are pending until staff mark them ({worth}): {listed}."
