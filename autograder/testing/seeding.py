"""Make Hypothesis draw the same examples wherever a course is installed.

This is the one place that touches Hypothesis's private attributes, hence the version bound.
"""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

ALL_PHASES = (Phase.explicit, Phase.generate, Phase.shrink)


def configure(test: Any, seed: int, examples: int, phases: Sequence[Phase] = ALL_PHASES) -> None:
    """Seed a `@given` test. It draws `examples` unless it sets its own `max_examples`."""
    function = getattr(test, "__func__", test)
    if hasattr(function, "_hypothesis_internal_settings_applied"):
        examples = function._hypothesis_internal_use_settings.max_examples
    function._hypothesis_internal_use_seed = zlib.crc32(f"{seed} {function.__name__}".encode())
    function._hypothesis_internal_use_settings = settings(
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


@contextmanager
def without_local_constants() -> Iterator[None]:
    """Stop Hypothesis from mixing in numbers that it finds in imported source files."""
    original, nothing = providers._get_local_constants, Constants()
    providers._get_local_constants = lambda: nothing
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        yield
    finally:
        providers._get_local_constants = original
        providers.CONSTANTS_CACHE.cache.clear()
