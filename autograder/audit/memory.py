"""Keep a job's outcome under a digest of everything that it depends on."""

import dataclasses
import json
import os
import platform
import re
import sys
from contextlib import suppress
from pathlib import Path

from autograder.audit.job import Job, Outcome
from autograder.cache import cache_folder
from autograder.errors import InputError
from autograder.folders import read_folder
from autograder.grading.digests import digest_of, version_of
from autograder.grading.exam import Exam
from autograder.grading.suite import load_suite
from autograder.storage import write_atomically

_ENGINE = (".", "audit", "grading", "release", "sandbox", "testing", "worker")
_SWITCHES = ("AUTOGRADER_DISABLE", "OPENBLAS_CORETYPE")


class Memory:
    def __init__(self, exam: Exam) -> None:
        course, package = exam.course, Path(__file__).parents[1]
        self._suites = (exam.suite, load_suite(course.public_tests, course))
        self._files = {
            folder / name: content
            for folder in (course.hidden_tests, course.public_tests)
            for name, content in read_folder(folder).items()
        }
        # A file of tests matters only to its own functions, unless another file mentions it.
        tests = {c.path for suite in self._suites for checks in suite.values() for c in checks}
        words = {word for text in self._files.values() for word in re.findall(rb"\w+", text)}
        self._private = {path for path in tests if path.stem.encode() not in words}
        code = [
            *(path for part in _ENGINE for path in (package / part).glob("*.py")),
            *course.reference.glob("*.py"),
            *course.stubs.glob("*.py"),
            course.stubs / "course.toml",
        ]
        libraries = [
            version_of(name) for name in ("hypothesis", "numpy", "pytest", *course.imports)
        ]
        switches = [os.environ.get(name) for name in _SWITCHES]
        setting = repr((course.limits, sys.version, platform.platform(), libraries, switches))
        self._common = digest_of([setting, *(path.read_bytes() for path in sorted(code))])

    def recall(self, job: Job) -> Outcome | None:
        with suppress(OSError, ValueError, TypeError):
            return Outcome(**json.loads(self._path(job).read_bytes()))
        return None

    def keep(self, job: Job, outcome: Outcome) -> None:
        """A function with findings is examined again each time."""
        path = self._path(job)
        with suppress(OSError, InputError):
            path.unlink(missing_ok=True)
            if not outcome.findings:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(path, json.dumps(dataclasses.asdict(outcome)).encode())

    def _path(self, job: Job) -> Path:
        own = {check.path for suite in self._suites for check in suite[job.exercise.name]}
        paths = sorted(self._files.keys() - (self._private - own))
        tests = [part for path in paths for part in (str(path), self._files[path])]
        # Workers cannot read the recordings' folder, and a mutant's key quotes the reference.
        return (
            cache_folder() / "recordings" / f"audit-{digest_of([self._common, repr(job), *tests])}"
        )
