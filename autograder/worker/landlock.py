"""Limit a process to an allow-list of files, with Linux's Landlock."""

import ctypes
import os
import struct
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE, _READ, _LIST = 1 << 1, 1 << 2, 1 << 3
_REMOVE, _MAKE = 1 << 4 | 1 << 5, 1 << 7 | 1 << 8
_MOVE, _TRUNCATE = 1 << 13, 1 << 14
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom"),
    *("/proc/cpuinfo", "/sys/devices/system/cpu"),
)
Rule = tuple[str, int]

_libc = ctypes.CDLL(None, use_errno=True)


def version() -> int:
    """The kernel's Landlock version, or 0 if it has none."""
    return max(0, int(_libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def library_rules(secrets: Iterable[str]) -> list[Rule]:
    """Read access to Python and its libraries, less any secrets that lie among them."""
    places = [*sys.path, *_SYSTEM, f"{sys.base_prefix}/lib", sysconfig.get_config_var("LIBDIR")]
    places += os.environ.get("LD_LIBRARY_PATH", "").split(":")
    # os.path's checks, unlike pathlib's, take a place that this user may not enter for absent.
    roots = {Path(p).resolve() for p in places if p and os.path.isabs(p) and os.path.exists(p)}
    # Any installed copy of this package carries the built-in course.
    copies = ("autograder", "*-packages/autograder", "python3*/*-packages/autograder")
    hidden = {Path(secret).resolve() for secret in secrets}
    hidden |= {copy.resolve() for root in roots for where in copies for copy in root.glob(where)}
    rules = {rule for root in roots for rule in _around(root, hidden)}
    return [*sorted(rules), (os.devnull, _READ | _WRITE | _TRUNCATE)]


def _around(path: Path, hidden: Collection[Path]) -> Iterator[Rule]:
    """Landlock has no rule that denies, so allow a secret's siblings one by one."""
    if path in hidden:
        return
    inside = [secret for secret in hidden if path in secret.parents]
    if not inside:
        yield str(path), _READ | _LIST if os.path.isdir(path) else _READ
        return
    yield str(path), _LIST
    for child in path.iterdir() if os.access(path, os.R_OK | os.X_OK) else ():
        if not child.is_symlink():
            yield from _around(child, inside)
            continue
        target = child.resolve()
        related = any(target.is_relative_to(s) or s.is_relative_to(target) for s in hidden)
        if os.path.exists(target) and not related:
            yield from _around(target, ())


def restrict(rules: Iterable[Rule], scratch: str) -> None:
    handled = (1 << _RIGHTS_BY_VERSION.get(version(), 16)) - 1
    ruleset = _checked(_CREATE_RULESET, struct.pack("Q", handled), ctypes.c_size_t(8), 0)
    own = _READ | _LIST | _WRITE | _REMOVE | _MAKE | _MOVE | _TRUNCATE
    for path, rights in (*rules, (scratch, own)):
        try:
            fd = os.open(path, os.O_PATH)
        except OSError:
            continue
        _checked(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, fd), 0)
        os.close(fd)
    _checked(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _checked(number: int, *args: object) -> int:
    result = int(_libc.syscall(number, *args))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
