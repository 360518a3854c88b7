"""The plain words in which every output tells a student what happened."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from autograder.common.text import points, printable
from autograder.grading.result import Failure, FunctionResult, Result, Status

_WITHOUT_FAILURES = {
    Status.PASSED: "All tests passed.",
    Status.FAILED: "Failed.",
    Status.NOT_STARTED: "This function is not started.",
    Status.MISSING: "This function was not found.",
    Status.TIMED_OUT: "This function ran out of time.",
}
_ISOLATION = {
    "partial": "Isolation was partial: this machine could not fully confine the submitted code.",
    "none": "Isolation was none: the submitted code ran with limits against accidents only.",
}
_NEAR_LIMIT = (
    "It used most of its time limit, and could run out of time on a slower machine. Make it faster."
)
_SYNTAX_ERROR = re.compile(r"\b(Syntax|Indentation|Tab)Error\b")


def feedback_text(function: FunctionResult) -> str:
    """The hint, each failure, and what the function printed."""
    parts = [
        verdict(function),
        *remarks(function),
        function.hint and f"Hint: {function.hint}",
        *(_failure_text(failure) for failure in function.failures),
        function.printed and labelled(printed_label(function), function.printed),
    ]
    return printable("\n\n".join(part for part in parts if part))


def printed_label(function: FunctionResult) -> str:
    """Without a failure, nothing else says which call it was."""
    return "Printed" if function.failures else "Printed in its last call"


def verdict(function: FunctionResult) -> str:
    """What the failures do not say themselves. It may be empty."""
    given = _given(function)
    if given and function.status is Status.PASSED:
        return f"This function is right, given a correct {given}."
    sentences = []
    if function.status is Status.NOT_STARTED or not (function.failures or function.breaches):
        sentences.append(_WITHOUT_FAILURES[function.status])
    if given:
        sentences.append(f"It was tested with a correct {given} in place of yours.")
    return " ".join(sentences)


def remarks(function: FunctionResult) -> list[str]:
    """What counts besides the tests: credit, rules of method and time."""
    tested, changed = function.tested, ""
    if tested is not None and tested != function.earned:
        changed = (
            f"The tests alone gave {points(tested)} of {points(function.points)} points; "
            f"it earns {points(function.earned)}."
        )
    texts = [
        function.credit and f"Partial credit: {function.credit}",
        *(f"Broken rule: {breach}" for breach in function.breaches),
        changed,
        _NEAR_LIMIT if function.near_limit else "",
    ]
    return [text for text in texts if text]


def is_done(function: FunctionResult) -> bool:
    return function.status is Status.PASSED and not function.breaches


def has_syntax_error(function: FunctionResult) -> bool:
    reasons = (failure.reason for failure in function.failures)
    return function.status is Status.MISSING and any(map(_SYNTAX_ERROR.search, reasons))


def stopped_by_one_error(functions: Sequence[FunctionResult]) -> bool:
    return all(has_syntax_error(f) and f.failures == functions[0].failures for f in functions)


def subject(function: FunctionResult) -> str:
    """What its feedback is about."""
    return function.module if has_syntax_error(function) else function.full_name


def file_of(result: Result, module: str) -> str:
    """The notebook that holds a module's work, or else the module's own file name."""
    origin = dict(result.files).get(module, "")
    is_notebook = origin.lower().endswith((".ipynb", " notebook"))  # saved, or in a kernel
    return origin.rpartition("/")[2] if is_notebook else f"{module}.py"


def outcome(function: FunctionResult) -> str:
    """A few words for a table's row."""
    if has_syntax_error(function):
        return "not run: syntax error"
    words = function.status.value
    if function.breaches:
        words = f"{words}, and breaks a rule" if function.failures else "breaks a rule"
    elif function.given and function.status is Status.PASSED:
        words = f"right, given a correct {_given(function)}"
    elif function.waits_for:
        words += f": it calls {function.waits_for}, which must work first"
    if function.credit:
        words += ", with partial credit"
    return f"{words} (near its time limit)" if function.near_limit else words


def with_news(result: Result) -> Iterator[FunctionResult]:
    """The functions that need more than a table's row, with each cause told once."""
    told = set()
    for function in result.functions:
        if function.status is Status.MISSING:
            # A missing or broken file fails all of its functions for one reason.
            if function.failures and function.failures not in told:
                yield function
            told.add(function.failures)
        elif function.waits_for and not result.scored and not function.breaches:
            continue  # Its failure would only repeat the other function's.
        elif function.failures or function.printed or remarks(function):
            yield function


def _given(function: FunctionResult) -> str:
    return " and ".join(f"`{name}`" for name in function.given)


def evidence(failure: Failure) -> list[tuple[str, str]]:
    """A failure's code and values, each with its label."""
    parts = {
        "Call": failure.call,
        "Expected": failure.expected,
        "Actual": failure.actual,
        "Traceback": failure.trace,
    }
    return [(label, text) for label, text in parts.items() if text]


def headline(result: Result) -> str:
    if result.scored:
        return f"{points(result.score)} / {points(result.points)} points"
    passed = sum(map(is_done, result.functions))
    return f"{passed} of {len(result.functions)} functions pass the public tests"


def isolation_notice(isolation: str) -> str:
    """Empty under full isolation, and when no code ran."""
    return (
        ""
        if isolation in ("full", "unused")
        else _ISOLATION.get(isolation, f"Isolation was {isolation}.")
    )


def notices(result: Result) -> list[str]:
    """All that concerns the submission as a whole."""
    isolation = isolation_notice(result.isolation) if result.scored else ""
    told = [f.failures[0] for f in result.functions if has_syntax_error(f)]
    warnings = (w for w in result.warnings if not any(_repeats(w, failure) for failure in told))
    texts = (result.unreadable, *warnings, isolation)
    return [printable(text) for text in dict.fromkeys(texts) if text]


def _repeats(warning: str, failure: Failure) -> bool:
    place, _, problem = warning.partition(": ")
    return failure.trace.partition("\n")[0] == place and problem in failure.reason


def _failure_text(failure: Failure) -> str:
    lines = [failure.reason, *(labelled(label, text) for label, text in evidence(failure))]
    return "\n".join([f"Failed test: {failure.title}", *filter(None, lines)])


def labelled(label: str, text: str) -> str:
    text = text.rstrip("\n")
    if label == "Call" and "\n" in text:
        return f"{label}:\n\n{text}\n"  # not indented, so that it can be pasted
    return f"{label}:\n{textwrap.indent(text, '  ')}" if "\n" in text else f"{label}: {text}"
