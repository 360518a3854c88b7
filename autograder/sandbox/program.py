"""One submission's code, kept running through however many workers it takes."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from autograder.course.model import Course
from autograder.protocol.arrays import NotPlainData
from autograder.protocol.calls import Call, Reply
from autograder.protocol.messages import Frame, raised_in
from autograder.sandbox.clock import Clock
from autograder.sandbox.connection import Connection
from autograder.sandbox.host import Host
from autograder.sandbox.pipe import Footprint, WorkerLost
from autograder.submissions.source import SourceFile
from autograder.submissions.submission import Submission
from autograder.worker import watching

Position = tuple[str, int, int]  # file, line and column

_MAX_WARNINGS = 20
# Multiples of import_seconds: a library's import, and all top-level code before statements are
# shortened, and before a file is given up.
_LIBRARY_FACTOR, _SHORTEN_AFTER, _GIVE_UP_AFTER = 4, 2, 15
_SHORTENED_SHARE = 0.1
# The share of a worker's memory that earlier functions may leave taken.
_LEFTOVER_SHARE = 1 / 8
_DISCARD_SECONDS = 0.5


@dataclass(frozen=True)
class Loaded:
    defined: Sequence[str] = ()
    problem: str = ""  # why none of the module's functions can be graded
    frames: tuple[Frame, ...] = ()


@dataclass(frozen=True)
class StandIn:
    terms: watching.StandIn  # what the worker is told
    answer: Callable[[Call], Reply]


class Program:
    def __init__(
        self, host: Host, course: Course, submission: Submission, trusted: bool = False
    ) -> None:
        handed_in = submission.sources.values()
        # The course's own copies of its modules count, whatever was handed in under their names.
        submission = replace(submission, sources={**submission.sources, **host.provided_code})
        self.submission = submission
        self._shown = _shown_names(submission)
        uses = Counter(self._shown.values())
        # What the worker compiles each source under. One notebook may give several of them.
        self.filenames = {
            name: shown if uses[shown] == 1 else f"{shown} [{name}]"
            for name, shown in self._shown.items()
        }
        self.called: set[str] = set()
        self.earlier: list[str] = []  # the exercises before the one under test
        self.reads_ahead = True  # until a worker is lost with calls sent ahead
        self.warnings: dict[tuple[str, int], str] = {}
        self.loading_seconds = 0.0  # of top-level code, in all its workers
        self._host, self._course, self._trusted = host, course, trusted
        self._crashes: Counter[Position | str] = Counter()
        self._preload = host.preload_for(handed_in)
        self._connection: Connection | None = None
        self._loaded: dict[str, Loaded] = {}
        self._hopeless: dict[str, Loaded] = {}
        self._skip: dict[Position, str] = {}
        self._statement: Position | None = None
        self._loading = False
        self._settled = Footprint(0, 0)

    def spare(self) -> "Program":
        """The same code with workers of its own, so that what is done to it costs no points."""
        spare = Program(self._host, self._course, self.submission)
        spare._skip, spare._preload = dict(self._skip), self._preload
        return spare

    def load(self, module: str) -> Loaded:
        """Import a module. A statement that hangs or crashes is left out of the next attempt."""
        while module not in self._hopeless:
            if module in self._loaded and self.running:
                return self._loaded[module]
            try:
                self._loaded[module] = self._try_load(self._worker(), module)
                continue
            except WorkerLost as lost:
                reason, tries = lost.reason, 1 if lost.timed_out else tries_for(lost)
            except Exception as error:
                raised = raised_in(error)
                if not raised and not isinstance(error, NotPlainData):
                    raise
                reason = raised.text if raised else str(error)
                tries = 1
            self.stop()
            # A crash costs little time, but must count, or a file of them would never end.
            self.loading_seconds += 0.1
            self._crashes[self._statement or module] += 1
            if self._crashes[self._statement or module] < tries:
                continue
            if self._statement is None or self._statement in self._skip or self._out_of_patience():
                self._hopeless[module] = Loaded(problem=f"The file could not be imported. {reason}")
            else:
                self._skip[self._statement] = self.warnings[self._statement[:2]] = reason
        return self._hopeless[module]

    def begin(self, function: str, clock: Clock, stand_ins: Mapping[str, StandIn]) -> None:
        """Prepare for a test of `function`, whose module is loaded."""
        assert self._connection
        self._connection.pipe.use(clock)
        names = [exercise.name for exercise in self._course.all_exercises]
        self.earlier = names[: names.index(function)] if function else names
        self._connection.withheld = names[len(self.earlier) :]
        self._connection.stand_ins = {name: each.answer for name, each in stand_ins.items()}
        terms = {name: tuple(each.terms) for name, each in stand_ins.items()}
        self._connection.tell("reset", function, terms, self.earlier if terms else [])

    def drop_leftovers(self) -> None:
        """End a worker in which calls left threads or memory behind, for others to pay for."""
        if self._connection and self.running:
            now = self._connection.pipe.footprint()
            leaked_mb = (now.memory - self._settled.memory) >> 20
            allowed_mb = _LEFTOVER_SHARE * self._course.limits.memory_mb
            if leaked_mb > allowed_mb or now.threads > self._settled.threads:
                self.stop()

    @property
    def connection(self) -> Connection:
        assert self._connection
        return self._connection

    def call(self, call: Call) -> Reply:
        return self.connection.call(call)

    def edit(self, code: bytes, most_steps: int = 0) -> None:
        """See worker/editing.py."""
        self.connection.tell("edit", code, most_steps)

    def steps_taken(self) -> tuple[int, dict[str, set[int]]]:
        """Since the last `edit`, with the lines of the student's own files that have run."""
        match self.connection.ask("steps"):
            case [int(steps), dict(lines)]:
                own = (n for n in self.filenames if n not in self._host.provided_code)
                files = (self.filenames[name] for name in own)
                return steps, {file: set(lines[file]) for file in files if file in lines}
        raise self.connection.pipe.garbled()

    def discard_replies(self) -> None:
        """Wait out the calls that were sent ahead in vain. They cost the student nothing."""
        connection = self.connection
        if not (connection.awaited and self.running):
            return
        clock, called, stand_ins = connection.pipe.clock, set(self.called), connection.stand_ins
        connection.stand_ins = dict.fromkeys(stand_ins, _refuse)
        connection.pipe.use(Clock(_DISCARD_SECONDS))
        while connection.awaited and self.running:
            try:
                connection.next_reply()
            except WorkerLost:
                self.reads_ahead = False
        clock.skip()
        connection.pipe.clock, self.called, connection.stand_ins = clock, called, stand_ins

    def answer_for(self, student: "Program") -> None:
        """That program chooses this one's arguments, so it must not widen the callbacks' bound."""
        self.connection.bound_by = student.connection

    def forget(self) -> None:
        """Let go of the objects of the last example."""
        if self._connection:
            self._connection.forget()

    def source_of(self, filename: str) -> SourceFile | None:
        names = (name for name, shown in self.filenames.items() if shown == filename)
        return self.submission.sources.get(next(names, ""))

    def own_frames(self, frames: Sequence[Frame]) -> tuple[Frame, ...]:
        return tuple(frame for frame in frames if frame[0] in self.filenames.values())

    def translated(self, text: str) -> str:
        """With each "FILE, line N" in it as the student sees that place, such as in a cell."""
        for name, filename in self.filenames.items():
            if filename in text:
                shown, source = self._shown[name], self.submission.sources[name]
                text = re.sub(
                    rf"(?<![\w.]){re.escape(filename)}(?:, line (\d{{1,9}}))?",
                    partial(_place, shown, source),
                    text,
                )
        return text

    @property
    def running(self) -> bool:
        return self._connection is not None and self._connection.pipe.alive

    def printed(self) -> str:
        # A call that prints is the last of those sent ahead.
        is_latest = self._connection and not self._connection.awaited
        return self.connection.pipe.printed() if is_latest else ""

    def lose(self, reason: str, timed_out: bool) -> WorkerLost:
        return self.connection.pipe.lose(reason, timed_out)

    def stop(self) -> None:
        if self._connection:
            self._connection.pipe.close()

    def _worker(self) -> Connection:
        if self._connection is None or not self.running:
            self._loaded.clear()
            self._statement = None
            course = self._course
            self._connection = Connection(
                self._host.start_worker(self._preload),
                self._noted,
                course.limits.max_values,
                self._trusted,
            )
            setup = {
                "sources": self.submission.texts,
                "data": dict(self.submission.data),
                "provided": self._host.provided,
                "max_values": course.limits.max_values,
                "filenames": self.filenames,
                "modules": {module: course.functions_of(module) for module in course.all_modules},
                "packages": list(course.imports),
                "skip": [[*where, why] for where, why in self._skip.items()],
            }
            self._connection.tell("setup", setup)
        return self._connection

    def _try_load(self, connection: Connection, module: str) -> Loaded:
        self._statement, self._loading = None, True
        connection.pipe.use(Clock(self._course.limits.import_seconds * _LIBRARY_FACTOR))
        try:
            report = connection.ask("load", module)
        finally:
            self._loading = False
            self.loading_seconds += connection.pipe.clock.spent
        self._settled = connection.pipe.footprint()
        match report:
            case [None, list(names)]:
                return Loaded([name[:80] for name in names if isinstance(name, str)])
            case [[int(line), str(text)], _]:
                file = self.filenames.get(module, "")
                problem = f"{file} does not parse, so none of its functions can run. {text[:300]}"
                return Loaded(problem=problem, frames=((file, line, ""),))
        raise connection.pipe.garbled()

    def _noted(self, topic: str, detail: Any) -> None:
        assert self._connection
        match topic, detail:
            case "called", str(name) if len(self.called) < 1000:
                if not self._loading:  # What top-level code tries out is no part of any test.
                    self.called.add(name[:200])
            case "warning", [str(file), int(line), str(text)]:
                if len(self.warnings) < _MAX_WARNINGS and file in self.filenames.values():
                    self.warnings.setdefault((file, line), text[:600])
            case "statement", [str(file), int(line), int(column), str(role)]:
                if self._loading and not self._out_of_patience():
                    self._statement = (file[:300], line, column)
                    self._restart_clock(self._connection, role)
            case _:
                raise self._connection.pipe.garbled()

    def _restart_clock(self, connection: Connection, role: str) -> None:
        limit = self._course.limits.import_seconds
        self.loading_seconds += connection.pipe.clock.spent + 1e-3
        # No function uses what a script statement defines, so cutting it short costs no points.
        shortened = role == "script" and self.loading_seconds > _SHORTEN_AFTER * limit
        factor = _LIBRARY_FACTOR if role == "import" else _SHORTENED_SHARE if shortened else 1
        connection.pipe.use(Clock(factor * limit, shortened))

    def _out_of_patience(self) -> bool:
        return self.loading_seconds > _GIVE_UP_AFTER * self._course.limits.import_seconds


def tries_for(lost: WorkerLost) -> int:
    """How often the same code must lose a new worker before it is to blame."""
    return 3 if lost.killed else 2


def _refuse(_call: Call) -> Reply:
    raise RuntimeError


def _place(shown: str, source: SourceFile, match: re.Match[str]) -> str:
    return f"{shown}, {source.place(int(match[1]))}" if match[1] else shown


def _shown_names(submission: Submission) -> dict[str, str]:
    """Each source's file name as handed in, with its folders only where names collide."""
    paths = {name: PurePosixPath(source.origin) for name, source in submission.sources.items()}
    counts = Counter(path.name for path in set(paths.values()))
    return {name: str(path) if counts[path.name] > 1 else path.name for name, path in paths.items()}
