"""The system calls that a worker may make: enough to compute, import and use threads."""

import errno
import fcntl
import os
import socket
import sys
import termios
from typing import Any

assert sys.platform == "linux"

_ALWAYS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate
    fsync fdatasync sendfile sendto recvfrom getsockname getsockopt
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind
    futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall alarm setitimer getitimer pause nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    getpid getppid gettid getuid geteuid getgid getegid getcpu uname sysinfo exit exit_group
"""
_CLONE_THREAD = 0x10000
_FCNTL = (fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTL = (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD)


class Filter:
    """Built once in the fork server, and loaded by each worker."""

    def __init__(self) -> None:
        import pyseccomp  # Raises unless the host has libseccomp.

        self._seccomp = pyseccomp
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
        for name in _ALWAYS.split():
            self._allow(name)
        # clone3 hides its flags from a filter. This answer makes libc fall back on clone.
        self._add(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
        self._allow("clone", self._bits(0, _CLONE_THREAD, _CLONE_THREAD))
        self._allow("prlimit64", self._equal(0, 0))
        # asyncio needs a connected pair. A datagram socket could still write to other addresses.
        self._allow("socketpair", self._bits(1, 0xF, socket.SOCK_STREAM))
        for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
            for command in commands:
                self._allow(name, self._equal(1, command))
        # Early Landlock lets a read-only open truncate a file.
        for name, flags in (("open", 1), ("openat", 2)):
            self._allow(name, self._bits(flags, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                self._allow(name, self._bits(flags, os.O_ACCMODE, mode))

    def load(self) -> None:
        for name in ("kill", "tgkill"):
            self._allow(name, self._equal(0, os.getpid()))
        self._filter.load()

    def _allow(self, name: str, *conditions: Any) -> None:
        self._add(self._seccomp.ALLOW, name, *conditions)

    def _add(self, action: int, name: str, *conditions: Any) -> None:
        # Each processor and each libseccomp knows only some of these names.
        if self._seccomp.resolve_syscall(self._seccomp.system_arch(), name) >= 0:
            self._filter.add_rule(action, name, *conditions)

    def _equal(self, position: int, value: int) -> Any:
        return self._seccomp.Arg(position, self._seccomp.EQ, value)

    def _bits(self, position: int, mask: int, value: int) -> Any:
        return self._seccomp.Arg(position, self._seccomp.MASKED_EQ, mask, value)
