"""Compare the class's work with itself, and with work from outside it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from autograder.batch.folder import RECORD, BatchFolder, ClassRecord, open_folder
from autograder.common.service import describe
from autograder.course.model import Course
from autograder.errors import InputError, UnreadableSubmission
from autograder.platforms.downloads import load_hand_in, read_class
from autograder.similarity import Pair, Work, read_corpus
from autograder.similarity.pairs import pairs_among
from autograder.similarity.shelf import Shelf
from autograder.submissions.submission import Submission


def read_outside(paths: Iterable[Path], course: Course, out: Path) -> dict[str, Submission]:
    """By a name that starts with its folder's, the code in each of --compare-with's folders."""
    outside: dict[str, Submission] = {}
    for path in paths:
        if path.resolve() == out.resolve():
            raise InputError(f"--compare-with {path} is this batch's own folder. Name other work.")
        found = list(_work_in(path, course, out))
        if not found:
            raise InputError(f"--compare-with {path} holds no code for this assignment.")
        for name, work in found:
            outside[f"{path.resolve().parent}/{name}" if name in outside else name] = work
    return outside


class Comparison:
    def __init__(self, folder: BatchFolder, outside: Mapping[str, Submission]) -> None:
        self._folder, self._outside = folder, outside
        self._read: set[str] = set()

    def read(self, id_: str) -> None:
        """Read a graded student's code now, so that no core idles while it is done at the end."""
        # Which member stands for a group is known only then, and a failure will repeat then.
        with suppress(Exception):
            if not self._folder.students[id_].group and (work := self._folder.submission(id_)):
                self._add(id_, work)

    def record_with_pairs(self) -> ClassRecord:
        """The folder's record with its similar pairs. The outside work that is in one is stored."""
        folder, record = self._folder, self._folder.record
        try:
            pairs = self._pairs()
        except Exception as error:  # No submission may keep the class from its grades.
            warning = f"Submissions were not compared for copying. {describe(error)}"
            return replace(record, warnings=(*record.warnings, warning))
        paired = {id_ for pair in pairs for id_ in (pair.id_a, pair.id_b)}
        kept = {n: folder.keep_work(work) for n, work in self._outside.items() if n in paired}
        return replace(record, pairs=pairs, outside=kept)

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._folder.course)

    def _add(self, id_: str, work: Submission) -> None:
        result = self._folder.result(id_)
        self._shelf.add(Work(id_, work.sources, result.functions if result else ()))
        self._read.add(id_)

    def _pairs(self) -> tuple[Pair, ...]:
        with closing(self._shelf) as shelf:
            for id_, work in _hand_ins(self._folder, self._read):
                self._add(id_, work)
            for name, work in self._outside.items():
                shelf.add(Work(name, work.sources, outside=True))
            return tuple(pairs_among(shelf, self._folder.course))


def _work_in(path: Path, course: Course, out: Path) -> Iterator[tuple[str, Submission]]:
    """It may be an earlier batch's folder, a platform's download, or loose solutions."""
    name = path.resolve().name
    if (path / RECORD).is_file():
        earlier = open_folder(path)
        yield from ((f"{name}/{id_}", work) for id_, work in _hand_ins(earlier))
        return
    export = None
    with suppress(InputError):
        export = read_class(path, out)
    if export is None or (export.platform == "folders" and path.is_dir()):
        yield from ((work.id, Submission(work.sources)) for work in read_corpus(path, course))
        return
    for entry in export.entries:
        with suppress(UnreadableSubmission):
            yield f"{name}/{entry.people[0].id}", load_hand_in(entry, course)


def _hand_ins(folder: BatchFolder, but: Iterable[str] = ()) -> Iterator[tuple[str, Submission]]:
    """A group's work comes once, under its first member."""
    passed_over = set(but)
    for id_, student in folder.students.items():
        if id_ not in passed_over and (work := folder.submission(id_)):
            passed_over.update(student.group)
            yield id_, work
