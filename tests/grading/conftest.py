import contextlib
import textwrap

import pytest

from autograder.course.config import load_course
from autograder.grading.grader import Grader
from autograder.submissions.submission import Submission


@pytest.fixture(scope="session")
def write_course(tmp_path_factory):
    """A course of course.toml, a reference module `work`, one test file and any other `files`."""

    def write(toml, reference, tests, files=None):
        root = tmp_path_factory.mktemp("course")
        header = (
            "import numpy as np\nimport pytest\nfrom hypothesis import given, strategies as st\n"
            "from autograder.testing import *\n"
        )
        texts = {
            "assignments/course.toml": f'title = "Sample"\n{textwrap.dedent(toml)}',
            "reference/work.py": textwrap.dedent(reference),
            "tests/hidden/test_work.py": header + textwrap.dedent(tests),
            **(files or {}),
        }
        for name, text in texts.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return load_course(root)

    return write


@pytest.fixture(scope="module")
def changed_reference(write_course):
    """For a course, `lost(old, new, ...)`: the functions that lose points after those edits."""

    def start(toml, reference, tests):
        grader = graders.enter_context(Grader(write_course(toml, reference, tests)))

        def lost(*changes):
            source = reference
            for old, new in zip(changes[::2], changes[1::2], strict=True):
                assert old in source
                source = source.replace(old, new)
            functions = grader.grade(Submission.of({"work": source})).functions
            return {f.name: f for f in functions if f.earned < f.points}

        return lost

    with contextlib.ExitStack() as graders:
        yield start
