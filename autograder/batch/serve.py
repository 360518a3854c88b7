"""The program of one grading process: it keeps a Grader warm and answers jobs on a pipe.

Both ends of this pipe are trusted, so it carries pickles. Student code runs further down, in the
Grader's workers.
"""

import _thread
import contextlib
import os
import pickle
import signal
import threading
import time
from queue import SimpleQueue
from typing import Any, BinaryIO

import psutil

from autograder.batch.job import Setup, describe, fault_outcomes, result_outcomes
from autograder.errors import AutograderError, GraderFault
from autograder.grading.grader import Grader, unreadable_result

_GRACE_SECONDS = 2


def main() -> None:
    requests, replies = _take_standard_streams()
    inbox: SimpleQueue[Any] = SimpleQueue()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError), replies:
        try:
            if setup := inbox.get():
                _serve(setup, inbox, replies)
        except AutograderError as error:
            _send(error, replies)
        except Exception as error:
            _send(GraderFault(describe(error)), replies)


def _serve(setup: Setup, inbox: SimpleQueue[Any], replies: BinaryIO) -> None:
    course = setup.course
    with Grader(course, setup.recording, setup.protect, setup.require_isolation) as grader:
        _send(grader.isolation, replies)
        while job := inbox.get():
            try:
                if isinstance(job.submission, str):
                    result = unreadable_result(course, job.submission, grader.isolation)
                else:
                    result = grader.grade(job.submission)
                outcomes = result_outcomes(course, job.students, result, job.digest)
            except Exception as error:
                outcomes = fault_outcomes(course, job.students, describe(error))
            _send(outcomes, replies)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipe out of reach of `print`, pytest's capture and child processes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    return requests, replies


def _send(message: object, replies: BinaryIO) -> None:
    pickle.dump(message, replies)
    replies.flush()


def _listen(requests: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """Pass requests on. Once the other end is gone, however it went, leave nothing running."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    inbox.put(None)
    time.sleep(_GRACE_SECONDS)
    _thread.interrupt_main()  # still grading: unwind, so that the Grader clears its files
    _kill_descendants()
    time.sleep(_GRACE_SECONDS)
    _kill_descendants()
    os._exit(1)


def _kill_descendants() -> None:
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()
