"""Interrupt Python code that runs too long, on every system: Windows has no alarm signal."""

import ctypes
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an Exception, so that a loop's own `except Exception` does not swallow it."""


class Watchdog(threading.Thread):
    """Guards the thread that made it. One serves every call, since threads are slow to start."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._guarded = ctypes.c_ulong(threading.get_ident())
        self._deadline = math.inf
        self._closed = threading.Event()
        self.start()

    def run(self) -> None:
        while not self._closed.wait(0.1):
            if time.monotonic() > self._deadline:
                self._deadline = math.inf
                ctypes.pythonapi.PyThreadState_SetAsyncExc(self._guarded, ctypes.py_object(TimeUp))

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        outer = self._deadline
        self._deadline = min(outer, time.monotonic() + seconds)
        try:
            yield
        finally:
            self._deadline = outer

    def close(self) -> None:
        self._closed.set()
        self.join()
