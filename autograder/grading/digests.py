"""Names for a course's content, which change whenever what is kept under them could."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from autograder.config import Course
from autograder.folders import read_folder, under

_ENGINE_PARTS = (".", "grading", "intake", "sandbox", "testing", "worker")


def course_files(course: Course) -> dict[str, bytes]:
    """The files that grading needs, by path from the course's root."""
    tops = (course.stubs / "course.toml", *sorted(course.stubs.glob("*.py")))
    files = {f"assignments/{path.name}": path.read_bytes() for path in tops}
    for folder in (course.public_tests, course.reference, course.hidden_tests):
        files |= under(folder.relative_to(course.root).as_posix(), read_folder(folder))
    return files


def course_digest(course: Course) -> str:
    """Changes whenever a result could."""
    settings = (course.title, course.assignment, course.exercises, course.all_exercises)
    rules = (course.limits, course.imports, course.follow_through)
    return digest_of([recording_key(course), repr((settings, rules))])


def recording_key(course: Course) -> str:
    files = course_files(course)
    del files["assignments/course.toml"]
    functions = [exercise.full_name for exercise in course.all_exercises]
    settings = (course.seed, course.limits.examples, sorted(course.drop), functions)
    versions = [version_of(name) for name in ("hypothesis", "numpy", *course.imports)]
    return digest_of([*files, *files.values(), repr((settings, versions)), engine_digest()])


@cache
def version_of(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""


@cache
def engine_digest() -> str:
    package = Path(__file__).parent.parent
    paths = sorted(path for part in _ENGINE_PARTS for path in (package / part).glob("*.py"))
    return digest_of(path.read_bytes() for path in paths)


def digest_of(parts: Iterable[str | bytes]) -> str:
    digest = sha256()
    for part in parts:
        digest.update(sha256(part.encode() if isinstance(part, str) else part).digest())
    return digest.hexdigest()[:32]
