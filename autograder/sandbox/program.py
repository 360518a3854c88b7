"""One submission's code, kept running through however many workers it takes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from autograder.config import Course
from autograder.sandbox.clock import Clock
from autograder.sandbox.host import Host
from autograder.sandbox.peer import Peer, raised_in
from autograder.sandbox.pipe import Footprint, Frame, WorkerLost
from autograder.submission import Submission
from autograder.worker.calls import Reply, Unusable

Position = tuple[str, int, int]  # file, line and column

_MAX_WARNINGS = 20
# Multiples of import_seconds: a library's import, and all top-level code before statements are
# hurried, and before a file is given up.
_LIBRARY_FACTOR, _HURRY_AFTER, _GIVE_UP_AFTER = 4, 2, 15
_HURRIED_SHARE = 0.1
# The share of a worker's memory that earlier functions may leave taken.
_LEFTOVER_SHARE = 1 / 8


@dataclass(frozen=True)
class Loaded:
    defined: Sequence[str] = ()
    problem: str = ""  # why none of the module's functions can be graded
    frames: tuple[Frame, ...] = ()


@dataclass(frozen=True)
class StandIn:
    parameters: Sequence[str]
    answer: Callable[..., Any]


class Program:
    def __init__(self, host: Host, course: Course, submission: Submission) -> None:
        self.submission = submission
        self.filenames = _display_names(submission)
        self.called: set[str] = set()
        self.warnings: dict[tuple[str, int], str] = {}
        self._host, self._course = host, course
        self._preload = host.preload_for(submission.sources.values())
        self._peer: Peer | None = None
        self._loaded: dict[str, Loaded] = {}
        self._hopeless: dict[str, Loaded] = {}
        self._skip: dict[Position, str] = {}
        self._statement: Position | None = None
        self._loading = False
        self._top_level_seconds = 0.0
        self._settled = Footprint(0, 0)

    def load(self, module: str) -> Loaded:
        """Import a module. A statement that hangs or crashes is left out of the next attempt."""
        while module not in self._hopeless:
            if module in self._loaded and self.running:
                return self._loaded[module]
            try:
                self._loaded[module] = self._try_load(self._worker(), module)
                continue
            except WorkerLost as lost:
                reason = lost.reason
            except Exception as error:
                raised = raised_in(error)
                if not raised and not isinstance(error, Unusable):
                    raise
                reason = raised.text if raised else str(error)
            self.stop()
            # A crash costs little time, but must count, or a file of them would never end.
            self._top_level_seconds += 0.1
            if self._statement is None or self._statement in self._skip or self._out_of_patience():
                self._hopeless[module] = Loaded(problem=f"The file could not be imported. {reason}")
            else:
                self._skip[self._statement] = self.warnings[self._statement[:2]] = reason
        return self._hopeless[module]

    def begin(self, function: str, clock: Clock, stand_ins: Mapping[str, StandIn]) -> None:
        """Prepare for a test of `function`, whose module is loaded."""
        assert self._peer
        self._peer.pipe.use(clock)
        self._peer.stand_ins = {name: each.answer for name, each in stand_ins.items()}
        self._peer.tell("reset", function, {name: s.parameters for name, s in stand_ins.items()})

    def drop_leftovers(self) -> None:
        """End a worker in which calls left threads or memory behind, for others to pay for."""
        if self._peer and self.running:
            now = self._peer.pipe.footprint()
            leaked_mb = (now.memory - self._settled.memory) >> 20
            allowed_mb = _LEFTOVER_SHARE * self._course.limits.memory_mb
            if leaked_mb > allowed_mb or now.threads > self._settled.threads:
                self.stop()

    def call(self, function: str, args: Sequence[Any], kwargs: Any = None) -> Reply:
        assert self._peer
        return self._peer.ask("call", function, list(args), kwargs or {})

    @property
    def running(self) -> bool:
        return self._peer is not None and self._peer.pipe.alive

    def printed(self) -> str:
        return self._peer.pipe.printed() if self._peer else ""

    def lose(self, reason: str, timed_out: bool) -> WorkerLost:
        assert self._peer
        return self._peer.pipe.lose(reason, timed_out)

    def stop(self) -> None:
        if self._peer:
            self._peer.pipe.close()

    def _worker(self) -> Peer:
        if self._peer is None or not self.running:
            self._loaded.clear()
            self._statement = None
            course = self._course
            self._peer = Peer(self._host.start_worker(self._preload), self._noted)
            setup = {
                "sources": dict(self.submission.sources),
                "data": dict(self.submission.data),
                "filenames": self.filenames,
                "modules": {module: course.functions_of(module) for module in course.all_modules},
                "packages": list(course.imports),
                "skip": [[*where, why] for where, why in self._skip.items()],
            }
            self._peer.tell("setup", setup)
        return self._peer

    def _try_load(self, peer: Peer, module: str) -> Loaded:
        self._statement, self._loading = None, True
        peer.pipe.use(Clock(self._course.limits.import_seconds * _LIBRARY_FACTOR))
        try:
            report = peer.ask("load", module).value
        finally:
            self._loading = False
            self._top_level_seconds += peer.pipe.clock.spent
        self._settled = peer.pipe.footprint()
        match report:
            case [None, list(names)]:
                return Loaded([name[:80] for name in names if isinstance(name, str)])
            case [[int(line), str(text)], _]:
                file = self.filenames.get(module, "")
                problem = f"{file} does not parse, so none of its functions can run. {text[:300]}"
                return Loaded(problem=problem, frames=((file, line, ""),))
        raise peer.pipe.garbled()

    def _noted(self, topic: str, detail: Any) -> None:
        assert self._peer
        match topic, detail:
            case "called", str(name) if len(self.called) < 1000:
                self.called.add(name[:200])
            case "warning", [str(file), int(line), str(text)]:
                if len(self.warnings) < _MAX_WARNINGS and file in self.filenames.values():
                    self.warnings.setdefault((file, line), text[:600])
            case "statement", [str(file), int(line), int(column), str(role)]:
                if self._loading and not self._out_of_patience():
                    self._statement = (file[:300], line, column)
                    self._restart_clock(self._peer, role)
            case _:
                raise self._peer.pipe.garbled()

    def _restart_clock(self, peer: Peer, role: str) -> None:
        limit = self._course.limits.import_seconds
        self._top_level_seconds += peer.pipe.clock.spent + 1e-3
        # No function uses what a script statement defines, so cutting it short costs no points.
        hurried = role == "script" and self._top_level_seconds > _HURRY_AFTER * limit
        factor = _LIBRARY_FACTOR if role == "import" else _HURRIED_SHARE if hurried else 1
        peer.pipe.use(Clock(factor * limit, hurried))

    def _out_of_patience(self) -> bool:
        return self._top_level_seconds > _GIVE_UP_AFTER * self._course.limits.import_seconds


def _display_names(submission: Submission) -> dict[str, str]:
    """Each source's file name as handed in, with its folders only where names collide."""
    paths = {
        name: submission.origins.get(name, f"{name.replace('.', '/')}.py")
        for name in submission.sources
    }
    counts = Counter(PurePosixPath(path).name for path in paths.values())
    return {
        name: path if counts[PurePosixPath(path).name] > 1 else PurePosixPath(path).name
        for name, path in paths.items()
    }
