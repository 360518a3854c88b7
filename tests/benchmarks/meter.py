"""Measure a command: CPU time over all its processes, wall time, and its own peak memory."""

import contextlib
import resource
import subprocess
import time
from dataclasses import astuple, dataclass
from statistics import mean

import psutil


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    own_megabytes: float


def average(costs):
    return Cost(*(mean(values) for values in zip(*map(astuple, costs), strict=True)))


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command, statuses=(0,), **options):
    """Every process of the grader is waited for by its parent, so the kernel's sum is whole."""
    cpu, started, peak = _children_cpu(), time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([str(part) for part in command], **quiet, **options) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(min(0.1, (time.perf_counter() - started) / 50))
    if process.returncode not in statuses:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Cost(_children_cpu() - cpu, time.perf_counter() - started, peak / 2**20)
