"""Find strategies on which a solution works, by running it. This runs in a process of its own."""

import ast
import contextlib
import copy
import doctest
import functools
import importlib
import inspect
import itertools
import os
import sys
import textwrap
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import hypothesis
import numpy as np
from hypothesis import strategies as st

from autograder import testing
from autograder.authoring.clues import Candidate, candidates
from autograder.authoring.plan import Argument, Plan, Step
from autograder.authoring.solution import Solution
from autograder.authoring.vocabulary import LEFT_OUT
from autograder.errors import InputError

_MOST_TRIALS, _EXAMPLES = 150, 50
_NOTHING_SUITS = "no input that was tried suits it"
_TEST_NAMES = {"st": st, "np": np, **{name: getattr(testing, name) for name in testing.__all__}}
_TAKEN = frozenset({"student", "reference", "mine", "right", "actual", "expected", "copy"})


class _Unfit(Exception):
    """The solution runs on these inputs, but a test could not judge what it does."""


def load(solution: Solution, root: Path, origin: Path) -> None:
    """Import the solution from the course at `root`, with nothing to read or print to."""
    os.environ.update(MPLBACKEND="agg", HYPOTHESIS_STORAGE_DIRECTORY=str(root / ".hypothesis"))
    os.chdir(root / "assignments")
    sys.path.insert(0, str(root / "reference"))
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    os.dup2(sys.stdout.fileno(), 1)  # LAPACK prints its complaints past Python.
    warnings.simplefilter("ignore")
    try:
        importlib.import_module(solution.module)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", at `{f.line}`" for f in frames if Path(f.filename).stem == solution.module]
        raise InputError(
            f"{origin}{''.join(lines[:1])}: it fails as it loads ({_said(error)}). Put that right, "
            'or move trial code under `if __name__ == "__main__":`.'
        ) from None


def find_plan(solution: Solution, exercise: str, earlier: Sequence[Plan]) -> Plan:
    module = sys.modules[solution.module]
    owner = exercise.rpartition(".")[0]
    siblings = [
        p for p in earlier if owner and p.exercise.startswith(f"{owner}.") and not p.problem
    ]
    setups = [p.steps for p in siblings if p.sets][:3] + [p.steps[:1] for p in siblings[:1]]
    ways = [(setup, [exercise]) for setup in setups]
    # The inputs that suited `fit` alone may not suit `predict`, so at last all are chosen anew.
    fitting = [p.exercise for p in siblings if p.sets][:1]
    ways.append(((), [owner, *fitting, exercise] if owner else [exercise]))
    first = None
    for setup, targets in ways:
        for steps in _attempts(solution, module, setup, targets):
            try:
                return _tried(module, Plan(exercise, steps))
            except _Unfit as reason:
                if first is None or first.problem.startswith(_NOTHING_SUITS):
                    first = Plan(exercise, steps, problem=str(reason))
            except (Exception, SystemExit) as error:
                # An error on a blind guess would read as a fault of the solution.
                is_guess = not all(each.candidate.clue for each in steps[-1].arguments)
                tried = ", ".join(
                    f"{a.parameter}={a.candidate.strategy}" for a in steps[-1].arguments
                )
                detail = f" (the likeliest{tried and f', {tried},'} raises {_said(error)})"
                detail *= not is_guess
                first = first or Plan(exercise, steps, problem=_NOTHING_SUITS + detail)
    assert first is not None
    return first


def with_defaults(solution: Solution, plan: Plan) -> Plan:
    """A default such as None often stands for a case that no drawn value reaches."""
    if not plan.problem and plan.bare_steps != plan.steps:
        with contextlib.suppress(Exception, SystemExit):
            second = _tried(sys.modules[solution.module], Plan(plan.exercise, plan.bare_steps))
            if second.returns or second.sets == plan.sets:  # Only these will be documented.
                return replace(plan, with_defaults=second)
    return plan


def _attempts(
    solution: Solution, module: ModuleType, setup: tuple[Step, ...], targets: Sequence[str]
) -> Iterator[tuple[Step, ...]]:
    """Each way to call `targets` after `setup`, with the likeliest candidates first."""
    slots = []
    for target in targets:
        code = solution.definitions[target]
        owner = solution.definitions[target.partition(".")[0]]
        holders: list[Any] = [
            code,
            solution.functions.get(f"{target}.__init__"),
            owner,
            solution.tree,
        ]
        docs = "\n".join(ast.get_docstring(each) or "" for each in holders if each)
        shown = _shown_in_examples(solution, module, target)
        rows = "m" if target == targets[-1] and len(setup) + len(targets) > 2 else "n"  # new points
        slots += [
            (
                target,
                each,
                candidates(each, owner, docs, shown[each.name], rows, solution.functions),
            )
            for each in _parameters(module, target)
        ]
    for ranks in itertools.islice(_by_total([len(slot[2]) for slot in slots]), _MOST_TRIALS):
        steps = list(setup)
        taken = {*_TAKEN, *(a.variable for step in setup for a in step.arguments)}
        for target in targets:
            chosen = [
                (p, found[r]) for (t, p, found), r in zip(slots, ranks, strict=True) if t == target
            ]
            steps.append(Step(target.rpartition(".")[2], tuple(_arguments(chosen, taken))))
        yield tuple(steps)


def _by_total(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every choice of one rank a slot, in order of the ranks' sum."""

    def summing_to(total: int, rest: Sequence[int]) -> Iterator[tuple[int, ...]]:
        if not rest and not total:
            yield ()
        for rank in range(min(total + 1, rest[0]) if rest else 0):
            yield from ((rank, *tail) for tail in summing_to(total - rank, rest[1:]))

    return (ranks for total in range(sum(sizes) + 1) for ranks in summing_to(total, sizes))


def _arguments(
    chosen: Sequence[tuple[inspect.Parameter, Candidate]], taken: set[str]
) -> Iterator[Argument]:
    skipped = False
    for parameter, candidate in chosen:
        if candidate.strategy == LEFT_OUT:
            skipped = True
            continue
        names = (parameter.name, *(f"{parameter.name}{n}" for n in range(2, len(taken) + 3)))
        variable = next(name for name in names if name not in taken)
        taken.add(variable)
        by_keyword = skipped or parameter.kind is parameter.KEYWORD_ONLY
        is_optional = parameter.default is not parameter.empty
        yield Argument(parameter.name, variable, candidate, by_keyword, is_optional)


def _signature(module: ModuleType, target: str) -> inspect.Signature:
    found = functools.reduce(getattr, target.split("."), module)
    return inspect.signature(found)  # type: ignore[arg-type]


def _parameters(module: ModuleType, target: str) -> list[inspect.Parameter]:
    parameters = _signature(module, target).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return [each for each in named if each.name != "self"]


def _shown_in_examples(solution: Solution, module: ModuleType, target: str) -> dict[str, list[Any]]:
    """By parameter, the values with which the docstrings' examples call `target`."""
    path = target.split(".")
    if isinstance(solution.definitions[target], ast.ClassDef):
        path.append("__init__")
    holder, shown = functools.reduce(getattr, path[:-1], module), defaultdict(list)
    real: Callable[..., Any] = getattr(holder, path[-1])

    def watched(*args: Any, **kwargs: Any) -> Any:
        for name, value in inspect.signature(real).bind(*args, **kwargs).arguments.items():
            shown[name].append(copy.deepcopy(value))
        return real(*args, **kwargs)

    holders: list[Any] = [
        solution.definitions[target],
        solution.definitions[path[0]],
        solution.tree,
    ]
    with mock.patch.object(holder, path[-1], watched), contextlib.suppress(ValueError):
        for docstring in dict.fromkeys(filter(None, map(ast.get_docstring, holders))):
            names = {"np": np, **vars(module)}
            for example in doctest.DocTestParser().get_examples(docstring):
                with contextlib.suppress(Exception):
                    exec(example.source, names)
    return shown


def _tried(module: ModuleType, plan: Plan) -> Plan:
    """The plan with what the solution was seen to do. Raises if it is no fair test."""
    outcomes: list[dict[str, Any]] = []
    strategies = {a.variable: eval(a.candidate.strategy, dict(_TEST_NAMES)) for a in plan.arguments}

    @hypothesis.settings(
        max_examples=_EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.fixed_dictionaries(strategies))
    def draw(values: dict[str, Any]) -> None:
        if not failures:
            try:
                outcomes.append(_outcome(module, plan, values))
                if not _same(outcomes[-1], _outcome(module, plan, values)):
                    raise _Unfit("it gives another answer on each call; let it take a Generator")
            except (Exception, SystemExit) as error:
                failures.append(error)
        if failures:
            raise failures[0]

    failures: list[BaseException] = []
    with contextlib.suppress(Exception):
        draw()
    if failures or not outcomes:
        raise failures[0] if failures else _Unfit("no input could be drawn")
    seen = list(dict.fromkeys(key for outcome in outcomes for key in outcome))
    sets = [key[1:] for key in seen if key.startswith(".") and all(key in o for o in outcomes)]
    changes = tuple(key for key in seen if key.isidentifier())
    if not ("" in seen or sets or changes):
        raise _Unfit("it returns nothing and changes nothing, and tests do not see what is printed")
    if plan.arguments and all(_same(outcomes[0], each) for each in outcomes):
        raise _Unfit("it gives the same result on every input that was tried")
    public = [name for name in sets if not name.startswith("_")]
    return replace(plan, returns="" in seen, sets=tuple(public or sets), changes=changes)


def _outcome(module: ModuleType, plan: Plan, values: dict[str, Any]) -> dict[str, Any]:
    """The last step's result under "", attributes under ".name", and changed arguments."""
    given, holder = copy.deepcopy(values), module
    for step in plan.steps:
        before = {} if holder is module else copy.deepcopy(vars(holder))
        args = [given[a.variable] for a in step.arguments if not a.by_keyword]
        kwargs = {a.parameter: given[a.variable] for a in step.arguments if a.by_keyword}
        result = getattr(holder, step.name)(*args, **kwargs)
        if holder is module and len(plan.steps) > 1:
            holder = result
    if isinstance(result, Iterator) and holder is module:
        result = list(itertools.islice(result, _EXAMPLES))
    outcome = {} if result is None or result is holder else {"": result}
    if outcome and not _is_plain(result):
        is_data = _is_plain(result, must_be_finite=False)
        said = "holds NaN or infinity" if is_data else f"of type {type(result).__name__} is no data"
        raise _Unfit(f"its result {said}, on the inputs that were tried")
    for name, value in () if holder is module else vars(holder).items():
        if _is_plain(value) and not (name in before and _same(before[name], value)):
            outcome[f".{name}"] = value
    for argument in step.arguments:
        value = values[argument.variable]
        if _is_plain(value) and not _same(value, given[argument.variable]):
            outcome[argument.parameter] = given[argument.variable]
    return outcome


def _is_plain(value: Any, must_be_finite: bool = True) -> bool:
    if isinstance(value, list | tuple | set | frozenset | dict):
        items = value.values() if isinstance(value, dict) else value
        return all(_is_plain(item, must_be_finite) for item in items)
    if isinstance(value, np.ndarray | np.generic | float | complex):
        kind = np.asarray(value).dtype.kind
        return bool(np.isfinite(value).all()) if kind in "fc" and must_be_finite else kind != "O"
    library = type(value).__module__.partition(".")[0]
    return (
        value is None
        or isinstance(value, int | str)
        or (library in ("pandas", "scipy") and hasattr(value, "shape"))
    )


def _same(first: Any, second: Any) -> bool:
    try:
        testing.assert_close(first, second, strict=True)
    except AssertionError:
        return False
    return True


def _said(error: BaseException) -> str:
    text = textwrap.shorten(str(error), 120, placeholder=" …")
    return f"{type(error).__name__}: {text}".rstrip(":. ")
