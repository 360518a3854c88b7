"""How one exercise is to be tested, and that plan as the code of a test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.authoring.clues import Candidate

DEFAULTS = "_with_default_arguments"  # ends the name of that test
_CLOSE = "atol=1e-6, rtol=1e-6, strict=True"


@dataclass(frozen=True)
class Argument:
    parameter: str
    variable: str  # its name in the test
    candidate: Candidate
    by_keyword: bool
    is_optional: bool = False


@dataclass(frozen=True)
class Step:
    """One call: of a function, of a class, or of a method on the object that the class made."""

    name: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Plan:
    exercise: str
    steps: tuple[Step, ...] = ()
    returns: bool = True  # whether it has a result to compare
    sets: tuple[str, ...] = ()  # the attributes that it sets
    changes: tuple[str, ...] = ()  # the parameters whose values it changes
    problem: str = ""  # why no strategies were found
    with_defaults: "Plan | None" = None  # the same, less the arguments that may be left out

    @property
    def arguments(self) -> list[Argument]:
        return [argument for step in self.steps for argument in step.arguments]

    @property
    def bare_steps(self) -> tuple[Step, ...]:
        """Less its own optional arguments, and those of a constructor that it follows directly."""
        kept = len(self.steps) - 1 if len(self.steps) > 2 else 0
        bare = (
            replace(step, arguments=tuple(a for a in step.arguments if not a.is_optional))
            for step in self.steps[kept:]
        )
        return (*self.steps[:kept], *bare)

    @property
    def test(self) -> str:
        return f"test_{self.exercise.replace('.', '_')}"


def code_of(plan: Plan) -> str:
    code = _test(plan, is_gate=True)
    if plan.problem:
        advice = f"# Finish this test, and take {plan.exercise} out of `drop` in course.toml."
        return "\n".join([advice, *(f"# {line}" for line in code.split("\n"))])
    if guesses := [a.variable for a in plan.arguments if not a.candidate.clue]:
        code = (
            f"# Check against the docstring: nothing told what {', '.join(guesses)} may be.\n{code}"
        )
    if plan.with_defaults:
        code += f"\n\n\n{_test(plan.with_defaults, is_gate=False)}"
    return code


def _test(plan: Plan, is_gate: bool) -> str:
    strategies = [
        f"{a.variable}={a.candidate.strategy if a.candidate.clue or not plan.problem else '...'}"
        for a in plan.arguments
    ]
    test = plan.test if is_gate else f"{plan.test}{DEFAULTS}"
    alone = len(plan.steps) <= 2 and plan.exercise.endswith(plan.steps[-1].name)
    if alone and all(argument.variable == argument.parameter for argument in plan.arguments):
        return call_code(f"{test} = matches_reference", [f'"{plan.exercise}"', *strategies])
    marks = [f'"{plan.exercise}"', *["gate=True"] * is_gate]
    marks += [f"changes={list(plan.changes)}".replace("'", '"')] if plan.changes else []
    variables = [argument.variable for argument in plan.arguments]
    case = ", on ordinary inputs" if is_gate else f":{DEFAULTS.replace('_', ' ')}"
    return "\n".join(
        [
            call_code("@checks", marks),
            *([call_code("@given", strategies)] if strategies else []),
            call_code(f"def {test}", ["student", "reference", *variables]) + ":",
            f'    """{plan.exercise} does what its docstring says{case}."""',
            *(f"    {line}" for line in _body(plan)),
        ]
    )


def _body(plan: Plan) -> Iterator[str]:
    *setup, last = plan.steps
    changed = [a for a in last.arguments if a.parameter in plan.changes]
    copied = [a for a in plan.arguments if a in changed or a.candidate.strategy == "generators()"]
    yield from (f"{a.variable}_copy = copy.deepcopy({a.variable})" for a in copied)

    def both(step: Step, mine: str, right: str) -> str:
        def call(owner: str, copies: list[Argument]) -> str:
            given = (
                f"{a.parameter}=" * a.by_keyword + a.variable + "_copy" * (a in copies)
                for a in step.arguments
            )
            return f"{owner}.{step.name}({', '.join(given)})"

        return f"{call(mine, [])}\n{call(right, copied)}"

    owners = ("mine", "right") if setup else ("student", "reference")
    if setup:
        yield "mine, right = " + both(setup[0], "student", "reference").replace("\n", ", ")
    for step in setup[1:]:
        yield from both(step, *owners).split("\n")
    if plan.returns:
        yield "actual, expected = " + both(last, *owners).replace("\n", ", ")
        yield f"assert_close(actual, expected, {_CLOSE})"
    else:
        yield from both(last, *owners).split("\n")
        yield from (f'assert_close(mine.{n}, right.{n}, what="{n}", {_CLOSE})' for n in plan.sets)
    for argument in changed:
        name = argument.variable
        yield f'assert_close({name}, {name}_copy, what="{argument.parameter} after the call")'


def call_code(head: str, arguments: list[str]) -> str:
    """On one line if it fits."""
    line = f"{head}({', '.join(arguments)})"
    return (
        line
        if len(line) < 100
        else "".join([f"{head}(\n", *(f"    {a},\n" for a in arguments), ")"])
    )
