"""A student's work, in memory and under the names that the course expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Submission:
    """Plain data, so that it can go to a worker or to another machine."""

    # Python text by dotted import name: the course's modules ("shapes") and the student's
    # own files ("helpers", "lib.tools", and "lib" for lib/__init__.py). Lines end in "\n".
    sources: Mapping[str, str]
    # For each import name, the path as it was handed in.
    origins: Mapping[str, str] = field(default_factory=dict)
    # Small files of other kinds, by safe relative path, that the code may want to open.
    data: Mapping[str, bytes] = field(default_factory=dict)
    # What the student should know about how the files were read.
    warnings: tuple[str, ...] = ()
