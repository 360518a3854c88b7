"""autograder build"""

from pathlib import Path

import click

from autograder.cli import options
from autograder.course.model import Course


@click.command("build")
@click.option("--out", type=options.FOLDER, required=True, help="The folder for both zips.")
@options.course_options
def command(course: Course, out: Path) -> None:
    """Write handout.zip for students and autograder.zip for otter and Gradescope."""
    from autograder.common.text import points
    from autograder.release.build import build
    from autograder.release.stubs import ungraded_stubs

    click.echo("Building, and grading the reference through otter...", err=True)
    handout, autograder = build(course, out)
    for stub in ungraded_stubs(course):
        click.echo(
            f"Warning: {stub} is left for students to write, but earns no points. "
            "If it should, list it in course.toml.",
            err=True,
        )
    if course.drop:
        dropped = ", ".join(sorted(course.drop))
        click.echo(f"Not graded, since course.toml has them under `drop`: {dropped}.", err=True)
    total = points(course.points)
    click.echo(f"{handout}: for students. It holds no solution or hidden test.")
    click.echo(
        f"{autograder}: keep it private. Through otter the reference scores {total}/{total}."
    )
