"""What a course's known mistakes, right alternatives and probes are written with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Label:
    kind: str  # "mistake", "alternative" or "probes"
    function: str
    hint: str = ""
    edge: bool = False


def mistake(function: str, hint: str, *, edge: bool = False) -> Callable[[Function], Function]:
    """Mark a wrong version of `function`. An `edge` mistake is right on generic inputs."""
    return _labelled(Label("mistake", function, hint, edge))


def alternative(function: str) -> Callable[[Function], Function]:
    """Mark a right version of `function` that uses another method."""
    return _labelled(Label("alternative", function))


def probes(function: str) -> Callable[[Function], Function]:
    """Mark a generator of argument tuples on which `function`'s mistakes are told apart."""
    return _labelled(Label("probes", function))


def label_of(value: object) -> Label | None:
    label = getattr(value, "autograder_label", None)
    return label if isinstance(label, Label) else None


def _labelled(label: Label) -> Callable[[Function], Function]:
    def attach(function: Function) -> Function:
        vars(function)["autograder_label"] = label
        return function

    return attach
