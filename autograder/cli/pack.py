"""python -m autograder pack"""

from pathlib import Path

import click

from autograder.cli import options


@click.command("pack")
@click.option("--out", type=options.FILE, help="Where to write it. [default: submission.zip]")
def command(out: Path | None) -> None:
    """Write the zip to hand in, with your helper files."""
    from autograder.folders import zipped
    from autograder.intake.clutter import PACKED_NAME
    from autograder.intake.files import read_submission
    from autograder.outputs.text import printable
    from autograder.storage import write_atomically
    from autograder.student.packing import concerns, files_to_hand_in
    from autograder.student.workspace import find_handout

    course = find_handout()
    submission = read_submission(course.root, course)
    files = files_to_hand_in(submission)
    out = out or course.root / PACKED_NAME
    write_atomically(out, zipped(files))
    click.echo(printable(f"Packed {', '.join(sorted(files))}."))
    for concern in concerns(course, submission):
        click.echo(printable(f"Warning: {concern}"))
    click.echo(f"Hand in {out}")
