"""autograder new"""

import shlex
from pathlib import Path

import click

from autograder.cli import options
from autograder.common.storage import write_atomically
from autograder.common.text import points, printable
from autograder.course.config import load_course
from autograder.errors import InputError


@click.command("new")
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option(
    "--from", "solution", type=options.FILE, help="Write it around this solution, a .py file."
)
def command(folder: Path, solution: Path | None) -> None:
    """Start another course in DIR: a small one that works, or one around your solution.

    With --from, the solution is run to find inputs on which it can be tested.
    """
    from autograder.authoring.courses import course_around, starter_course

    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new folder.")
    files, notes = course_around(solution) if solution else (starter_course(), [])
    for name, content in files.items():
        write_atomically(folder / name, content)
    for note in notes:
        click.echo(printable(note))
    subject = f"around {solution}" if solution else "on standardising data"
    click.echo(printable(f"Wrote a course {subject} to {folder}. Its README.md says what to edit."))
    if solution:
        click.echo("Its inputs are guesses, so hold each against its docstring.")
        click.echo(_trial(folder))
    click.echo(printable(f"Try it: autograder audit --course {shlex.quote(str(folder))}"))


def _trial(folder: Path) -> str:
    from autograder.grading.grader import grade_path

    course = load_course(folder)
    if not course.exercises:
        return "Nothing is graded until you finish a test."
    result = grade_path(course.reference, course)
    score = f"{points(result.score)}/{points(result.points)}"
    without = f", without the {len(course.drop)} under `drop`" * bool(course.drop)
    return f"Graded as a student's work, the solution scores {score}{without}."
