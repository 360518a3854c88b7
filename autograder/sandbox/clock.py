"""Charge a student for computing and for sleeping, but not for a busy machine."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator

import psutil

TICK = 0.05
# The wall clock only backs the real measure up, so it is generous.
_WALL_FACTOR, _WALL_EXTRA = 15, 5


class Clock:
    def __init__(self, limit: float, shortened: bool = False) -> None:
        self.limit, self.shortened = limit, shortened
        self.spent = 0.0
        self._call_limit = self._call_ends = math.inf
        self._cpu: dict[psutil.Process, float] = {}
        now = time.monotonic()
        self._next_reading = now + TICK
        self._deadline = now + _WALL_FACTOR * limit + _WALL_EXTRA

    def watch(self, process: psutil.Process) -> None:
        if process not in self._cpu:
            self._cpu[process] = _cpu_seconds(process)

    def waited_on(self, process: psutil.Process, has_answered: Callable[[], object]) -> None:
        """A whole tick passed without a word from `process`."""
        used = self.read()
        with contextlib.suppress(psutil.Error):
            # Only Linux tells a sleeping process from one that waits for a core.
            asleep = _asleep(process) if psutil.LINUX else not used
            # On a busy machine it may have answered since, and be asleep only for want of work.
            if asleep and not has_answered():
                self.spent += max(0.0, TICK - used)

    def refund(self, seconds: float) -> None:
        self.spent -= seconds
        self._deadline += _WALL_FACTOR * seconds

    def skip(self) -> None:
        """Charge nothing for the time since the last reading."""
        self.refund(self.read())

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For other work, which must not bring this clock's deadline nearer."""
        started = time.monotonic()
        yield
        self._deadline += time.monotonic() - started

    def limit_call(self, seconds: float) -> None:
        """End the next call after `seconds`, whatever is left of the whole limit."""
        self._call_limit, self._call_ends = seconds, self.spent + seconds

    def due(self) -> bool:
        return time.monotonic() >= self._next_reading

    def read(self) -> float:
        """Charge the CPU time used since the last reading, and return it."""
        used = 0.0
        for process, before in self._cpu.items():
            self._cpu[process] = max(before, _cpu_seconds(process))
            used += self._cpu[process] - before
        self.spent += used
        self._next_reading = time.monotonic() + TICK
        return used

    def expired(self) -> bool:
        return self.spent > min(self.limit, self._call_ends) or time.monotonic() > self._deadline

    def complaint(self) -> str:
        if self._call_ends < min(self.limit, self.spent):
            return f"It ran out of time ({self._call_limit:g} s for one small input)"
        why = ", shortened because other code ran out of time" * self.shortened
        return f"It ran out of time ({self.limit:g} s{why})"


def _asleep(process: psutil.Process) -> bool:
    """Whether no thread is computing, or waiting for a core or the disk."""
    return all(
        psutil.Process(thread.id).status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        for thread in process.threads()
    )


def _cpu_seconds(process: psutil.Process) -> float:
    try:
        times = process.cpu_times()
    except psutil.Error:
        return 0.0
    return times.user + times.system
