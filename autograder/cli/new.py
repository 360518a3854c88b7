"""autograder new"""

import shlex
from pathlib import Path

import click

from autograder.cli import options
from autograder.common.folders import Files
from autograder.common.storage import write_atomically
from autograder.common.text import points, printable
from autograder.course.config import load_course
from autograder.errors import CourseError, InputError


@click.command("new")
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option(
    "--from", "solution", type=options.FILE, help="Write it around this solution, a .py file."
)
def command(folder: Path, solution: Path | None) -> None:
    """Start another course in DIR: a small one that works, or one around your solution.

    With --from, the solution is run to find inputs on which it can be tested.
    """
    from autograder.authoring.courses import starter_course

    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new folder.")
    if solution:
        trial = _write_around(solution, folder)
    else:
        _write(starter_course(), folder)
    subject = f"around {solution}" if solution else "on standardising data"
    click.echo(printable(f"Wrote a course {subject} to {folder}. Its README.md says what to edit."))
    if solution:
        click.echo("Its inputs are guesses, so hold each against its docstring.")
        click.echo(trial)
    click.echo(printable(f"Try it: autograder audit --course {shlex.quote(str(folder))}"))


def _write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        write_atomically(folder / name, content)


def _write_around(solution: Path, folder: Path) -> str:
    """Say what was inferred, and return how the solution scores."""
    from autograder.authoring.courses import course_of, outline_around

    outline, trial = outline_around(solution), ""
    while not trial:
        files, notes = course_of(outline)
        _write(files, folder)
        try:
            trial = _trial(folder)
        except CourseError as error:
            if not (smaller := outline.without_the_test_in(error)):
                raise
            outline = smaller
    for note in notes:
        click.echo(printable(note))
    return trial


def _trial(folder: Path) -> str:
    from autograder.grading.grader import grade_path

    course = load_course(folder)
    if not course.exercises:
        return "Nothing is graded until you finish a test."
    result = grade_path(course.reference, course)
    score = f"{points(result.score)}/{points(result.points)}"
    without = f", without the {len(course.drop)} under `drop`" * bool(course.drop)
    return f"Graded as a student's work, the solution scores {score}{without}."
