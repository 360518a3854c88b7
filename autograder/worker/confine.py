"""Take a newly forked worker's powers away, before it sees any student code."""

import ctypes
import os
import pwd
import resource
import signal
import struct
import sys
from collections.abc import Collection, Sequence

from autograder.worker import landlock, syscalls

assert sys.platform == "linux"

_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38
_CAPABILITY_VERSION = 0x20080522
_MB = 1 << 20

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    def __init__(self, secrets: Sequence[str], memory_mb: int) -> None:
        self._memory = memory_mb * _MB
        self._rules = landlock.library_rules(secrets) if landlock.version() else None
        self._uid = _unused_uid() if os.geteuid() == 0 else None
        try:
            self._filter: syscalls.Filter | None = syscalls.Filter()
        except (ImportError, OSError, RuntimeError):
            self._filter = None

    def available(self) -> list[str]:
        layers = {"landlock": self._rules, "uid": self._uid, "seccomp": self._filter}
        return [name for name, layer in layers.items() if layer]

    def apply(self, layers: Collection[str], scratch: str) -> None:
        with open("/proc/self/statm") as sizes:
            size = int(sizes.read().split()[0]) * resource.getpagesize()
        if "uid" in layers and self._uid:
            os.chown(scratch, self._uid, self._uid)
            os.setgroups([])
            os.setresgid(self._uid, self._uid, self._uid)
            os.setresuid(self._uid, self._uid, self._uid)
        _libc.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        _libc.prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        if "landlock" in layers and self._rules:
            landlock.restrict(self._rules, scratch)
        if _libc.capset(struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24)) and layers:
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        if "seccomp" in layers and self._filter:
            self._filter.load()
        _limit(resource.RLIMIT_AS, size + self._memory)
        _limit(resource.RLIMIT_FSIZE, 64 * _MB)
        _limit(resource.RLIMIT_NOFILE, 128)
        _limit(resource.RLIMIT_CORE, 0)


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _unused_uid() -> int:
    used = {number for user in pwd.getpwall() for number in (user.pw_uid, user.pw_gid)}
    return next(uid for uid in range(60_578, 65_534) if uid not in used)
