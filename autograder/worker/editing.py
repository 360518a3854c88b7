"""Try out an edited version of one of the student's functions; see grading/repairs."""

import gc
import marshal
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, partial
from types import CodeType, FrameType, FunctionType
from typing import Any

_OUTWARD = (
    *("os.remove", "os.rename", "os.rmdir", "os.chmod", "os.kill", "shutil."),
    *("os.system", "os.exec", "os.spawn", "os.posix_spawn", "subprocess.", "socket."),
)
_CACHED = type(cache(len))
_LARGEST_MEMO = 100  # A larger dict is data.


class OutOfSteps(BaseException):
    """An edit often makes a loop endless, and a new worker costs far more than this."""


class Editor:
    def __init__(self, filenames: Collection[str]) -> None:
        self._filenames = set(filenames)
        self._originals: dict[FunctionType, CodeType] = {}
        self._resets: list[Callable[[], object]] = []
        self._lines: defaultdict[str, set[int]] = defaultdict(set)
        self._steps = self._most_steps = 0

    def edit(self, marshalled: bytes, most_steps: int) -> None:
        """Undo the last edit and make this one, if any. Steps are limited until the next test."""
        if not self._originals:
            self._start()
        for reset in self._resets:
            reset()
        new = marshal.loads(marshalled) if marshalled else None
        for function, old in self._originals.items():
            function.__code__ = new if new and _identity(new) == _identity(old) else old
        self._steps, self._most_steps = 0, most_steps
        self._lines.clear()
        sys.settrace(self._enter if most_steps else None)

    def steps(self) -> list[Any]:
        """How many there were since the last edit, and the lines that ran, by file."""
        return [self._steps, {file: list(lines) for file, lines in self._lines.items()}]

    def _start(self) -> None:
        sys.addaudithook(partial(_refuse_outward_effects, os.getcwd()))
        objects = gc.get_objects()
        self._originals = {
            each: each.__code__
            for each in objects
            if type(each) is FunctionType and each.__code__.co_filename in self._filenames
        }
        # Wrong answers that are remembered would hide every edit.
        self._resets = [each.cache_clear for each in objects if type(each) is _CACHED]
        memos = {
            id(value): value
            for function in self._originals
            for name, value in (
                *function.__globals__.items(),
                *enumerate(function.__defaults__ or ()),
            )
            if isinstance(value, dict) and len(value) < _LARGEST_MEMO and name != "__builtins__"
        }
        self._resets += [partial(_restore, memo, dict(memo)) for memo in memos.values()]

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


def _restore(memo: dict[Any, Any], items: dict[Any, Any]) -> None:
    memo.clear()
    memo.update(items)


def _refuse_outward_effects(scratch: str, event: str, details: tuple[Any, ...]) -> None:
    """Where nothing confines the worker, an edit could turn harmless code on the wrong file."""
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if event.startswith(_OUTWARD) or (
        writes and not os.path.abspath(str(details[0])).startswith(scratch)
    ):
        raise PermissionError(event)
