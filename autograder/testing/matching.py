"""A whole test in one line: the student's function against the reference, over strategies."""

import ast
import inspect
import itertools
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.common.decoding import decode
from autograder.errors import CourseError
from autograder.protocol.calls import Call, observe
from autograder.protocol.messages import error_class, error_kind
from autograder.protocol.objects import describe
from autograder.protocol.values import copied, fingerprint, is_data
from autograder.submissions.source import SourceFile
from autograder.testing.comparisons import assert_close
from autograder.testing.marks import Mark, marked
from autograder.testing.modules import course_of
from autograder.testing.student import StudentCode, allow_changes, contract_of

# Wide enough for any sound method in float64, and for a small guard such as `+ 1e-8`.
ATOL, RTOL = 1e-6, 1e-6
_MOST_ITEMS = 200
# These say that the strategies do not suit the function, and not that it refuses its input.
_ACCIDENTS = (TypeError, AttributeError, NameError, IndexError, OSError, NotImplementedError)


def matches_reference(function: str, /, *joint: Any, **strategies: Any) -> Callable[..., None]:
    """A test that `function` gives the reference's answers.

    It is the gate if it is the function's only such test, or the one named `test_<function>`.

    Each keyword gives a parameter a strategy, or one fixed value. A strategy without a keyword
    draws several arguments that belong together: a dict by name, or a tuple in order.

    For a method, the object is made from the arguments that its constructor names, and each
    earlier graded method whose arguments are all given is called first.
    """
    by_name = {
        name: each if isinstance(each, st.SearchStrategy) else st.just(each)
        for name, each in strategies.items()
    }

    def test(student: StudentCode, reference: Any, together: Any, named: dict[str, Any]) -> None:
        __tracebackhide__ = True
        _compare(function, student, reference, together, named)

    test.__name__ = f"test_{function}".replace(".", "_")  # The name seeds the examples.
    test.__doc__ = f"{function} does what its docstring says, on ordinary inputs."
    drawing = given(together=st.tuples(*joint), named=st.fixed_dictionaries(by_name))(test)
    caller = sys._getframe(1)
    mark = Mark(function, Fraction(1), False, line=caller.f_lineno)
    return marked(drawing, mark, caller.f_globals)


def _compare(
    function: str, student: StudentCode, reference: Any, together: Any, named: dict[str, Any]
) -> None:
    __tracebackhide__ = True
    owner, _, method = function.partition(".")
    mine, right = getattr(student, owner), getattr(reference, owner)
    order = contract_of(student).functions
    earlier = [
        f.partition(".")[2] for f in order[: order.index(function)] if f.startswith(f"{owner}.")
    ]
    methods = [name for name in (*earlier, method) if name not in ("", "__init__")]
    steps = [
        _parameters(right),
        *(_parameters(getattr(right, name), right, name) for name in methods),
    ]
    values = _by_name(function, steps, together, named)
    if not method:
        _compare_call(student, mine, right, values, steps[0])
        return
    made, model = (_call(cls, copied(values), steps[0]) for cls in (mine, right))
    before = {name: fingerprint(value) for name, value in vars(model).items()} if methods else {}
    has_result = bool(methods)
    for name, parameters in zip(methods, steps[1:], strict=True):
        if isinstance(inspect.getattr_static(right, name), property):
            if name == method:
                _compare_values(getattr(made, name), getattr(model, name), f"its {name}")
        elif name == method:
            before = {name: fingerprint(value) for name, value in vars(model).items()}
            has_result = _compare_call(
                student, getattr(made, name), getattr(model, name), values, parameters
            )
        elif all(p.name in values for p in parameters.values() if p.default is p.empty):
            _call(getattr(model, name), copied(values), parameters)
            _call(getattr(made, name), copied(values), parameters)
    was_set = [
        name
        for name, value in vars(model).items()
        if name[0] != "_" and is_data(value) and before.get(name, ...) != fingerprint(value)
    ]
    for name in _documented(function, reference, was_set, required=not has_result):
        _compare_values(getattr(made, name), getattr(model, name), f"the attribute {name}")


def _documented(function: str, reference: Any, attributes: list[str], required: bool) -> list[str]:
    """A student cannot be asked for an attribute that no docstring names."""
    owner, _, method = function.partition(".")
    cls, course = getattr(reference, owner), course_of(reference)
    texts = [cls.__doc__ or "", getattr(cls, method).__doc__ or ""]
    for path in course.stubs.glob(f"{cls.__module__}.py"):
        stub = SourceFile(decode(path.read_bytes())).definitions
        texts += [ast.get_docstring(stub[name]) or "" for name in (owner, function) if name in stub]
    words = set(re.findall(r"\w+", " ".join(texts)))
    if method == "__init__":  # Keeping each argument under its own name goes without saying.
        words |= set(_parameters(cls))
    named = [name for name in attributes if name in words]
    if required and not named:
        raise CourseError(
            f"{function} returns no value, and its docstring names no attribute that it sets "
            f"({', '.join(attributes) or 'it sets no public one'}). Name those that students must "
            "set, or write a test with @checks"
        )
    return named


Parameters = Mapping[str, inspect.Parameter]


def _parameters(function: Any, owner: Any = None, name: str = "") -> Parameters:
    if isinstance(function, property):
        return {}
    found = list(inspect.signature(function).parameters.values())
    takes_self = owner and inspect.isfunction(inspect.getattr_static(owner, name))
    named = (
        p for p in found[bool(takes_self) :] if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    )
    return {parameter.name: parameter for parameter in named}


def _by_name(
    function: str, steps: Sequence[Parameters], together: Any, named: dict[str, Any]
) -> dict[str, Any]:
    values = dict(named)
    # The methods' parameters come before the constructor's, which are mostly settings.
    names = list(dict.fromkeys(name for step in (*steps[1:], steps[0]) for name in step))
    for part in together:
        free = [name for name in names if name not in values]
        items = part if isinstance(part, tuple) else (part,)
        values |= part if isinstance(part, dict) else dict(zip(free, items, strict=False))
    if unknown := [name for name in values if name not in names]:
        raise CourseError(
            f"{function} has no parameter {unknown[0]}. Its parameters are: {', '.join(names)}"
        )
    for parameter in (*steps[0].values(), *steps[-1].values()):
        if parameter.default is parameter.empty and parameter.name not in values:
            raise CourseError(f"{function} needs a strategy for its parameter {parameter.name}")
    return values


def _arguments(values: Mapping[str, Any], parameters: Parameters) -> Call:
    """By position as far as can be, so that a student who renames a parameter loses nothing."""
    leading = itertools.takewhile(
        lambda p: p.name in values and p.kind is not p.KEYWORD_ONLY, parameters.values()
    )
    args = [values[parameter.name] for parameter in leading]
    return Call("", args, {n: values[n] for n in list(parameters)[len(args) :] if n in values})


def _call(function: Any, values: Mapping[str, Any], parameters: Parameters) -> Any:
    __tracebackhide__ = True
    call = _arguments(values, parameters)
    return function(*call.args, **call.kwargs)


def _compare_call(
    student: StudentCode, mine: Any, right: Any, values: Mapping[str, Any], parameters: Parameters
) -> bool:
    """Whether there was anything to compare: a result, an exception or a changed argument."""
    __tracebackhide__ = True
    ours, theirs = copied(values), copied(values)
    try:
        expected = observe(right, _arguments(ours, parameters))
    except _ACCIDENTS:
        raise
    except Exception as error:
        with pytest.raises(error_class(error_kind(error))):
            _call(mine, theirs, parameters)
        return True
    changed = [list(parameters)[key] if isinstance(key, int) else key for key in expected.changed]
    allow_changes(student, changed)
    result = _call(mine, theirs, parameters)
    for name in changed:
        _compare_values(theirs[name], ours[name], f"{name}, after the call")
    # A method may return its own object or nothing, and so may a function that works in place.
    is_self = expected.value is getattr(right, "__self__", object())
    if is_self or (expected.value is None and (changed or inspect.ismethod(right))):
        return bool(changed)
    _compare_values(result, expected.value, "the result")
    return True


def _compare_values(actual: Any, expected: Any, what: str) -> None:
    __tracebackhide__ = True
    if isinstance(expected, Iterator):
        assert hasattr(type(actual), "__iter__"), f"{what} must be something to loop over"
        items = itertools.zip_longest(actual, expected, fillvalue=(end := object()))
        for number, (got, wanted) in enumerate(itertools.islice(items, _MOST_ITEMS)):
            assert got is not end, f"{what} ends after {number} items, which is too soon"
            assert wanted is not end, f"{what} goes on after {number} items, where it should end"
            _compare_values(got, wanted, f"item {number} of {what}")
    elif is_data(expected):
        assert_close(actual, expected, ATOL, RTOL, what, strict=True)
    else:
        raise CourseError(
            f"the reference returns a {describe(expected)[0]}, which cannot be compared as a "
            "value. Write a test with @checks that uses it"
        )
