"""Try out an edited version of one of the student's functions; see grading/repairs."""

import gc
import marshal
import os
import sys
from collections import defaultdict
from collections.abc import Collection
from types import CodeType, FrameType, FunctionType
from typing import Any

_OUTWARD = (
    *("os.remove", "os.rename", "os.rmdir", "os.chmod", "os.kill", "shutil."),
    *("os.system", "os.exec", "os.spawn", "os.posix_spawn", "subprocess.", "socket."),
)


class OutOfSteps(BaseException):
    """An edit often makes a loop endless, and a new worker costs far more than this."""


class Editor:
    def __init__(self, filenames: Collection[str]) -> None:
        self._filenames = set(filenames)
        self._originals: dict[FunctionType, CodeType] = {}
        self._lines: defaultdict[str, set[int]] = defaultdict(set)
        self._steps = self._most_steps = 0

    def edit(self, marshalled: bytes, most_steps: int) -> None:
        """Undo the last edit and make this one, if any. Steps are limited until the next test."""
        if not self._originals:
            sys.addaudithook(_refuse_outward_effects)
            self._originals = {
                each: each.__code__
                for each in gc.get_objects()
                if type(each) is FunctionType and each.__code__.co_filename in self._filenames
            }
        new = marshal.loads(marshalled) if marshalled else None
        for function, old in self._originals.items():
            function.__code__ = new if new and _identity(new) == _identity(old) else old
        self._steps, self._most_steps = 0, most_steps
        self._lines.clear()
        sys.settrace(self._enter if most_steps else None)

    def steps(self) -> list[Any]:
        """How many there were since the last edit, and the lines that ran, by file."""
        return [self._steps, {file: list(lines) for file, lines in self._lines.items()}]

    def _enter(self, frame: FrameType, _event: str, _detail: Any) -> Any:
        return self._step if frame.f_code.co_filename in self._filenames else None

    def _step(self, frame: FrameType, _event: str, _detail: Any) -> Any:
        self._steps += 1
        if self._steps > self._most_steps:
            raise OutOfSteps
        self._lines[frame.f_code.co_filename].add(frame.f_lineno or 0)
        return self._step


def _identity(code: CodeType) -> tuple[Any, ...]:
    return code.co_filename, code.co_firstlineno, code.co_qualname, code.co_freevars


def _refuse_outward_effects(event: str, details: tuple[Any, ...]) -> None:
    """Where nothing confines the worker, an edit could turn harmless code on the wrong file."""
    if event.startswith(_OUTWARD) or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError(event)
