"""A Result for the terminal: a table first, then what to fix. Plain text when piped."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from rich.console import Console
from rich.text import Text

from autograder.common.text import counted, for_terminal, points
from autograder.grading.result import FunctionResult, Result, Status
from autograder.outputs import feedback

_STYLES = {
    Status.PASSED: "green",
    Status.FAILED: "red",
    Status.TIMED_OUT: "red",
    Status.MISSING: "yellow",
    Status.NOT_STARTED: "dim",
}


def show(result: Result, *closing: str) -> None:
    # Never wrapped, so that a failing call can be pasted as it stands.
    console = Console(soft_wrap=True, highlight=False)
    console.print(Text("\n").join([*lines(result), *map(_text, closing)]))


def lines(result: Result) -> Iterator[Text]:
    yield _text(f"{result.title} ({result.assignment})", "bold")
    if not result.unreadable:
        yield from _table(result)
    for function in feedback.with_news(result):
        yield from _details(function)
    for notice in feedback.notices(result):
        yield Text()
        yield Text.assemble(("Note: ", "bold yellow"), _text(notice))
    yield Text()
    facts = f"  (seed {result.seed}, isolation {result.isolation})" if result.scored else ""
    yield Text.assemble((feedback.headline(result), "bold"), (facts, "dim"))


def _table(result: Result) -> Iterator[Text]:
    width = max((len(name) for f in result.functions for name in (f.name, f.module)), default=0)
    for module, group in groupby(result.functions, lambda function: function.module):
        functions = list(group)
        total = _fraction(functions) if result.scored else ""
        yield Text()
        file = feedback.file_of(result, module)
        heading = file if file.startswith(f"{module}.") else f"{module}, in {file}"
        yield _text(f"{heading:<{width + 3}} {total}".rstrip(), "bold")
        if len(functions) > 1 and feedback.stopped_by_one_error(functions):
            yield _text(f"  a syntax error stops {counted(len(functions), 'function')}", "red")
            continue
        for function in functions:
            score = f"{_fraction([function])}  " if result.scored else ""
            name = _text(f"  {function.name:<{width + 1}} {score}")
            yield Text.assemble(name, _text(feedback.outcome(function), _style(function)))


def _fraction(functions: Sequence[FunctionResult]) -> str:
    earned = sum((function.earned for function in functions), Fraction())
    possible = sum((function.points for function in functions), Fraction())
    return f"{points(earned):>5} / {points(possible):<3}"


def _details(function: FunctionResult) -> Iterator[Text]:
    yield Text()
    yield _text(f"--- {feedback.subject(function)} ---", f"bold {_style(function)}")
    if function.given:
        yield _text(feedback.verdict(function))
    yield from (_text(remark, "yellow") for remark in feedback.remarks(function))
    if function.hint:
        yield _block("Hint", function.hint, "cyan")
    for failure in function.failures:
        yield _block("Failed test", failure.title, "bold")
        yield _text(failure.reason)
        yield from (_block(label, text) for label, text in feedback.evidence(failure))
    if function.printed:
        yield _block(feedback.printed_label(function), function.printed)


def _style(function: FunctionResult) -> str:
    return "red" if function.breaches else _STYLES[function.status]


def _block(label: str, text: str, style: str = "dim") -> Text:
    block = _text(feedback.labelled(label, text))
    block.stylize(style, 0, len(label) + 1)
    return block


def _text(text: str, style: str = "") -> Text:
    return Text(for_terminal(text), style)
