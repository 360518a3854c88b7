import os
import shutil
import subprocess
import sys
from pathlib import Path

# Before NumPy loads: the problems are tiny, so BLAS threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from autograder.config_file import load_course

ROOT = Path(__file__).parent.parent
# One cache for all tests and their subprocesses, apart from the user's own.
os.environ.setdefault("AUTOGRADER_CACHE", str(ROOT / ".test-cache"))


def _grader(root):
    from autograder.grading.grader import Grader

    return Grader(load_course(root))


@pytest.fixture(scope="session")
def starter_grader():
    with _grader(ROOT / "starter") as grader:
        yield grader


@pytest.fixture(scope="session")
def builtin_grader():
    with _grader(ROOT) as grader:
        yield grader


@pytest.fixture
def starter_copy(tmp_path):
    """The starter course, in a folder that the test may change."""
    return shutil.copytree(ROOT / "starter", tmp_path / "course")


@pytest.fixture(scope="session")
def run_cli():
    """Run `autograder` as a user would."""

    def run(*args, cwd=None, env=None, python=sys.executable):
        return subprocess.run(
            [python, "-m", "autograder", *map(str, args)],
            cwd=cwd,
            env={**os.environ, "AUTOGRADER_DEBUG": "", **(env or {})},
            capture_output=True,
            text=True,
        )

    return run
