"""Fork workers from a process that has the libraries loaded, and has seen no course or student."""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from autograder.worker.confine import Confinement
from autograder.worker.serve import Session

assert sys.platform == "linux"

_exit = os._exit  # A worker replaces os._exit, to report its use.


def serve_forks(settings: Mapping[str, Any]) -> None:
    """Answer `fork` and `end` requests on standard input until the grader goes, then clean up."""
    control = socket.socket(fileno=os.dup(0))
    root = tempfile.mkdtemp(prefix="autograder-", dir=settings["temp"])
    os.chmod(root, 0o711)  # A worker under another uid can reach its folder, and list no others.
    scratches: dict[int, str] = {}
    try:
        confinement = Confinement([*settings["secrets"], root], settings["memory_mb"])
        gc.freeze()  # Collecting would copy every page into every worker.
        control.send(json.dumps(confinement.available()).encode())
        while True:
            data, fds, _, _ = socket.recv_fds(control, 4096, 2)
            if not data:
                return
            request, detail = json.loads(data)
            if request == "fork":
                scratch = tempfile.mkdtemp(dir=root, prefix=os.urandom(8).hex())
                if (pid := os.fork()) == 0:
                    control.close()
                    _work(confinement, detail, scratch, fds)
                scratches[pid] = scratch
                for fd in fds:
                    os.close(fd)
                answer: Any = [pid, scratch]
            else:
                answer = _end(detail, scratches.pop(detail))
            control.send(json.dumps(answer).encode())
    except ConnectionError:
        return
    finally:
        for pid, scratch in scratches.items():
            _end(pid, scratch)
        shutil.rmtree(root, ignore_errors=True)


def _work(
    confinement: Confinement, layers: Sequence[str], scratch: str, fds: Sequence[int]
) -> NoReturn:
    pipe, log = fds
    try:
        nothing = os.open(os.devnull, os.O_RDWR)
        for fd in (0, 1, 2):
            os.dup2(nothing, fd)
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        confinement.apply(layers, scratch)
        Session(pipe, pipe, log).serve()
    except BaseException:
        os.write(log, traceback.format_exc(limit=0).encode())
    finally:
        _exit(1)


def _end(pid: int, scratch: str) -> int:
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        shutil.rmtree(scratch, ignore_errors=True)
    except RecursionError:
        os.spawnlp(os.P_WAIT, "rm", "rm", "-rf", scratch)
    return status
