"""The files of a new course."""

import ast
import keyword
import multiprocessing
import re
import sys
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import tomli_w

from autograder.authoring import trials
from autograder.authoring.clues import Candidate
from autograder.authoring.plan import DEFAULTS, Argument, Plan, Step, call_code, code_of
from autograder.authoring.solution import Solution
from autograder.common.decoding import decode
from autograder.common.folders import Files, read_folder, under, write_folder
from autograder.course.config import STARTER
from autograder.errors import CourseError, InputError, disk_fault
from autograder.submissions.source import SourceFile
from autograder.testing import __all__ as testing_names

SECONDS_A_FUNCTION, _SECONDS_FOR_DEFAULTS = 60, 10
_README = """\
# {title}

Keep this folder private: it holds the solution and the hidden tests.

| edit | for |
| --- | --- |
| `assignments/course.toml` | points, rules and the deadline |
| `reference/{module}.py` | the solution; its signatures and docstrings become the students' stub |
| `tests/hidden/test_{module}.py` | the scored tests; add one for each edge that a docstring names |

```sh
autograder audit --course .              # do the tests catch wrong code?
autograder build --course . --out dist   # handout.zip and autograder.zip
```
"""


def starter_course() -> Files:
    files = read_folder(STARTER)
    del files["assignments/README.md"]  # the default says more
    settings = "assignments/course.toml"
    files[settings] = re.sub(rb"(?m)^seed = .*$", rb"\g<0>\npartial_credit = true", files[settings])
    return files


@dataclass(frozen=True)
class Outline:
    solution: Solution
    plans: Sequence[Plan]
    files: Files  # the solution's own modules and data
    was_guarded: bool

    def without_the_test_in(self, error: CourseError) -> "Outline | None":
        """The grader draws other examples than were tried. None if it blames none of the tests."""
        if not (blamed := re.search(r"\b(test_\w+) (fails on|passes in)", str(error))):
            return None
        for at, plan in enumerate(self.plans):
            if blamed[1] == f"{plan.test}{DEFAULTS}" and plan.with_defaults:
                plan = replace(plan, with_defaults=None)
            elif blamed[1] == plan.test and not plan.problem:
                said = " ".join(str(error)[blamed.end(1) :].split()).rstrip(".")
                plan = replace(plan, problem=f"the test {said}")
            else:
                continue
            return replace(self, plans=[*self.plans[:at], plan, *self.plans[at + 1 :]])
        return None


def outline_around(path: Path) -> Outline:
    """Of a course whose reference is the solution at `path`."""
    original = _read(path)
    solution = original.with_trials_guarded()
    files = _beside(path, solution)
    plans = _plans(solution, files | _reference(solution), path)
    return Outline(solution, plans, files, solution is not original)


def _reference(solution: Solution) -> Files:
    return {f"reference/{solution.module}.py": solution.text.encode()}


def course_of(outline: Outline) -> tuple[Files, list[str]]:
    """Its files, and what its author should know."""
    solution, plans = outline.solution, outline.plans
    notes = [note for plan in plans for note in _notes(solution, plan)]
    if outline.was_guarded:
        notes.append('Moved the top-level trial code under `if __name__ == "__main__":`.')
    for plan in plans:
        if not plan.problem and (sentence := _undocumented(solution, plan)):
            solution = solution.with_sentence(plan.exercise, sentence)
            notes.append(
                f"{plan.exercise}: its test demands this, which was added to its docstring: "
                + sentence
                + " To leave attributes free, test it through a later method." * bool(plan.sets)
            )
    files = outline.files | _reference(solution)
    tests = _test_file(plans)
    title = solution.module.replace("_", " ").capitalize()
    texts = {
        "README.md": _README.format(title=title, module=solution.module),
        "assignments/course.toml": _settings(
            title,
            solution,
            plans,
            files,
            any(re.search(r"\b(frames|series)\(", code_of(p)) for p in plans if not p.problem),
        ),
        f"tests/hidden/test_{solution.module}.py": tests,
    }
    return files | {name: text.encode() for name, text in texts.items()}, notes


def _read(path: Path) -> Solution:
    if path.suffix.lower() != ".py":
        raise InputError(f"{path} is not a .py file. Save the solution's code as one.")
    try:
        text = decode(path.read_bytes())
        ast.parse(text)
    except OSError as error:
        raise disk_fault(path, error) from None
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None
    plain = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode()
    module = re.sub(r"\W+", "_", plain).strip("_")
    taken = {*sys.stdlib_module_names, *SourceFile(text).packages, "autograder", "numpy", "pytest"}
    if not module.isidentifier() or keyword.iskeyword(module) or module in taken:
        module = f"homework_{module}".rstrip("_")
    solution = Solution(module, text)
    if not solution.exercises:
        raise InputError(
            f"{path} has nothing to grade: no public method, or function with parameters."
        )
    return solution


def _beside(path: Path, solution: Solution) -> Files:
    """The modules that it imports from its own folder, which stay secret, and its data."""
    files: Files = {}
    texts = [solution.text]
    for text in texts:
        for name in sorted(SourceFile(text).packages):
            if (
                other := path.with_name(f"{name}.py")
            ).is_file() and f"reference/{name}.py" not in files:
                files[f"reference/{name}.py"] = other.read_bytes()
                texts.append(decode(other.read_bytes()))
    data = read_folder(path.with_name("data"))
    named = {n: d for n, d in data.items() if any(n.rpartition("/")[2] in text for text in texts)}
    return files | under("assignments/data", named)


def _plans(solution: Solution, files: Files, origin: Path) -> list[Plan]:
    """The solution runs in another process, which is replaced if it hangs or dies."""
    plans: list[Plan] = []
    with tempfile.TemporaryDirectory(prefix="autograder-new-") as scratch:
        write_folder(Path(scratch), files | {"assignments/course.toml": b""})
        while len(plans) < len(solution.exercises):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                try:
                    loading = pool.apply_async(trials.load, (solution, Path(scratch), origin))
                    loading.get(SECONDS_A_FUNCTION)
                except multiprocessing.TimeoutError:
                    raise InputError(f"{origin} did not load in {SECONDS_A_FUNCTION} s.") from None
                for name in solution.exercises[len(plans) :]:
                    try:
                        search = pool.apply_async(trials.find_plan, (solution, name, plans))
                        plans.append(search.get(SECONDS_A_FUNCTION))
                    except multiprocessing.TimeoutError:
                        plans.append(_unplanned(solution, name))
                        break
                    try:
                        search = pool.apply_async(trials.with_defaults, (solution, plans[-1]))
                        plans[-1] = search.get(_SECONDS_FOR_DEFAULTS)
                    except multiprocessing.TimeoutError:
                        break
    return [_made_visible(plan, plans) for plan in plans]


def _made_visible(plan: Plan, plans: Sequence[Plan]) -> Plan:
    """A method that sets only private attributes shows its work through a later one."""
    if plan.problem or plan.returns or plan.changes or not plan.sets[0].startswith("_"):
        return plan
    for later in plans:
        if later.returns and not later.problem and _names(later)[:-1] == _names(plan):
            return replace(later, exercise=plan.exercise, with_defaults=None)
    return replace(plan, problem="it returns nothing, and sets no public attribute")


def _names(plan: Plan) -> list[str]:
    return [step.name for step in plan.steps]


def _unplanned(solution: Solution, name: str) -> Plan:
    *owner, own = name.split(".")
    parameters = [a.arg for a in solution.functions[name].args.args if a.arg != "self"]
    arguments = tuple(Argument(each, each, Candidate("...", ""), False) for each in parameters)
    steps = (*(Step(each, ()) for each in owner), Step(own, arguments))
    return Plan(name, steps, problem=f"it did not finish in {SECONDS_A_FUNCTION} s")


def _notes(solution: Solution, plan: Plan) -> Iterator[str]:
    # A constructor's arguments are told with each method that follows it directly.
    name, own = plan.exercise, plan.arguments if len(plan.steps) == 2 else plan.steps[-1].arguments
    if plan.problem:
        unknown = [a.parameter for a in own if not a.candidate.clue] or [a.parameter for a in own]
        yield (
            f"{name}: could not infer strategies for {', '.join(unknown) or 'its object'}: "
            f"{plan.problem}. It is under `drop` until you finish its test."
        )
        return
    if not name.endswith(last := plan.steps[-1].name):
        yield f"{name}: it sets no public attribute, so it is judged through {last}."
        return
    inferred = [f"{a.parameter}={a.candidate.strategy}" for a in own if a.candidate.clue]
    if inferred or not own:
        yield f"{name}: {', '.join(inferred) or 'it takes no arguments'}"
    for argument in (a for a in own if not a.candidate.clue):
        guess = f"It runs on {argument.candidate.strategy}, a guess: check that."
        yield f"{name}: could not infer a strategy for {argument.parameter}. {guess}"
    if plan.bare_steps != plan.steps and not plan.with_defaults:
        yield f"{name}: no test uses its defaults, with which it failed, varied or was slow."
    code = ast.unparse(solution.functions[name])
    if re.search(r"\b(eigh?|eigsh|svd|qr)\(", code):
        yield f"{name}: right answers may differ in sign or order. If so, test a property instead."
    if any(a.candidate.strategy == "generators()" for a in own) or re.search(
        "default_rng|seed", code
    ):
        yield f"{name}: its test demands the same random draws. Say which in the docstring."


def _undocumented(solution: Solution, plan: Plan) -> str:
    """A test may demand only what the docstring says."""
    holders = [solution.definitions[n] for n in (plan.exercise, plan.exercise.partition(".")[0])]
    docs = " ".join(ast.get_docstring(node) or "" for node in holders)  # type: ignore[arg-type]
    unsaid = [n for n in plan.sets if not plan.returns and not re.search(rf"\b{n}\b", docs)]
    sentences = [f"It sets `self.{'`, `self.'.join(unsaid)}`."] if unsaid else []
    if plan.changes and not re.search(r"(?i)in.place", docs):
        sentences.append(f"It changes `{'`, `'.join(plan.changes)}` in place.")
    return " ".join(sentences)


def _test_file(plans: Sequence[Plan]) -> str:
    tests = "\n\n\n".join(map(code_of, plans))
    used = [name for name in sorted(testing_names) if re.search(rf"\b{name}\(", tests)]
    imports = {
        "copy.deepcopy": "import copy\n",
        "np.": "import numpy as np",
        "@given": "from hypothesis import given",
        "st.": "from hypothesis import strategies as st",
    }
    lines = [line for use, line in imports.items() if re.search(rf"(?<!\w){re.escape(use)}", tests)]
    ours = f"from autograder.testing import {', '.join(used)}"
    lines += ["", ours if len(ours) < 100 else call_code("from autograder.testing import ", used)]
    return "\n".join(lines).lstrip() + f"\n\n\n{tests}\n"


def _settings(
    title: str, solution: Solution, plans: Sequence[Plan], files: Files, frames: bool
) -> str:
    code = {name: decode(text) for name, text in files.items() if name.startswith("reference/")}
    packages = {package for text in code.values() for package in SourceFile(text).packages}
    packages -= {*sys.stdlib_module_names, *(Path(name).stem for name in code)}
    return tomli_w.dumps(
        {
            "title": title,
            # As secret as the solution, and the same each time.
            "seed": int(sha256(solution.text.encode()).hexdigest()[:7], 16),
            "partial_credit": True,
            "drop": [plan.exercise for plan in plans if plan.problem],
            "modules": {solution.module: {plan.exercise: 1 for plan in plans}},
            "imports": {name: [] for name in sorted({"numpy", *packages, *["pandas"] * frames})},
        }
    )
