"""The `student` that a test calls, wherever the code really runs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from autograder.errors import CourseError
from autograder.protocol.calls import GET, Call, Reply, advances, function_for, observe
from autograder.protocol.codec import decode, encode, not_data
from autograder.protocol.objects import ALWAYS_OPEN, ObjectTable, Proxy, handle_of, proxy_for
from autograder.protocol.values import check_size, copied, fingerprint, mapped
from autograder.sandbox.lending import NotLendable, check_lendable
from autograder.testing.contract import ChangedArgument, Contract

Backend = Callable[[Call], Reply]


@dataclass
class Exchange:
    """One call that a test made, and what came of it."""

    function: str  # as course.toml would name it, such as "Ridge.fit"
    call: Call  # with the arguments as they were before it
    reply: Reply | None = None
    error: Exception | None = None  # what the code raised instead
    value: Any = None  # as the test received it
    updated: dict[int | str, Any] = field(default_factory=dict)  # the test's changed arguments
    # The fingerprints of those and, under None, of the value, before anything could change them.
    as_received: dict[int | str | None, Any] = field(default_factory=dict)

    @property
    def has_changed_since(self) -> bool:
        return bool(self.as_received) and fingerprint(self.value) != self.as_received[None]


@dataclass
class StudentCode:
    """Offers the checked function, its class and earlier functions, and holds each to the contract.

    With no checked function it offers them all.
    """

    _function: str
    _backend: Backend
    _contract: Contract
    _changes: Collection[str] = ()
    # The methods of the object that the reference gives for such a call, or None if it gives data.
    _expected: Callable[[Call], frozenset[str] | None] | None = None
    _keeps_history: bool = False  # for a test that goes on to change what it passed or got
    _calls: list[Exchange] = field(default_factory=list)
    _proxies: dict[int, Proxy] = field(default_factory=dict)
    _classes: dict[int, str] = field(default_factory=dict)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__") or (first := self._contract.top_names.get(name)) is None:
            raise AttributeError(f"course.toml has no function or class {name}")
        functions = self._contract.functions
        if self._function and first > functions.index(self._function):
            raise CourseError(
                f"a test of {self._function} may not call student.{name}, which comes later in "
                f"course.toml: a bug there would cost both. Call reference.{name} instead"
            )
        function = self._caller(name)
        if name not in functions:
            own = (each for each in functions if each.startswith(f"{name}."))
            vars(function).update({each.partition(".")[2]: self._caller(each) for each in own})
        return function

    def _caller(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            return self._perform(Call(name, args, kwargs))

        return call

    def _perform(self, call: Call) -> Any:
        __tracebackhide__ = True
        contract, function = self._contract, self._name_of(call)
        shape = contract.shape_of(function, call)
        arguments = call.arguments
        may_change = self._keeps_history or self._changes or any(map(advances, arguments.values()))
        logged = Call(call.target, copied(call.args), copied(call.kwargs)) if may_change else call
        self._calls.append(exchange := Exchange(function, logged))
        try:
            reply = exchange.reply = self._backend(call)
        except NotLendable as error:
            raise CourseError(
                f"the test passes {error} to {function}, which cannot reach a student's process. "
                "Pass numbers, text, arrays, frames, containers of them, functions, iterators, or "
                "objects of the course's own classes"
            ) from None
        except Exception as error:
            exchange.error = error
            raise
        for key in reply.changed:
            if (name := contract.parameter(function, key)) not in self._changes:
                raise ChangedArgument(f"It changed its argument {name}")
        value = contract.conform(function, shape, reply.apply_to(call))
        exchange.updated = {key: arguments[key] for key in reply.changed if key in arguments}
        exchange.value = (
            value if shape is not None else mapped(value, partial(self._own_proxy, call))
        )
        if self._keeps_history:
            exchange.as_received = fingerprint({None: exchange.value, **exchange.updated})
        if isinstance(call.target, str) and (handle := handle_of(value)) and handle.is_open:
            # The student's class may go by another name.
            is_class = call.target not in contract.functions
            self._classes.setdefault(handle.number, call.target if is_class else handle.type_name)
        return exchange.value

    def _name_of(self, call: Call) -> str:
        if isinstance(call.target, str):
            return call.target
        handle = call.target[0]
        return f"{self._classes.get(handle.number, handle.type_name)}.{member_of(call)}"

    def _own_proxy(self, call: Call, value: Any) -> Any:
        """Whatever the test does with one of the student's objects must pass through here too."""
        if (handle := handle_of(value)) is None:
            return value
        if handle.number not in self._proxies:
            # An object in place of data could answer `==` or `.equals` as it liked.
            methods = self._expected(call) if self._expected else handle.methods
            send = self._loop_only if methods is None else self._perform
            self._proxies[handle.number] = proxy_for(handle, send, methods or ALWAYS_OPEN)
        return self._proxies[handle.number]

    def _loop_only(self, call: Call) -> Any:
        """A generator is as good as a list to a test that only loops over it."""
        __tracebackhide__ = True
        handle: Any = call.target[0]
        if call.target[1] not in ("__iter__", "__next__"):
            raise not_data(handle, handle.type_name)
        return self._perform(call)


def member_of(call: Call) -> str:
    """The function, class, method or attribute that a call asks for."""
    if isinstance(call.target, str):
        return call.target
    return str(call.args[0] if call.target[1] == GET else call.target[1])


def calls_of(student: StudentCode) -> list[Exchange]:
    return student._calls


def changed_attributes(student: StudentCode) -> list[str]:
    """Those whose copy the test changed in place, which the object never hears of."""
    changed = (each.call for each in student._calls if each.has_changed_since)
    return [member_of(call) for call in changed if call.target[1:] == (GET,)]


def contract_of(student: StudentCode) -> Contract:
    return student._contract


def allow_changes(student: StudentCode, names: Collection[str]) -> None:
    student._changes = (*student._changes, *names)


def last_call(student: StudentCode) -> Reply:
    """The latest call's raw reply, whose `shares_memory` says if it is a view of an argument."""
    reply = student._calls[-1].reply
    assert reply is not None
    return reply


class InProcess:
    """A backend for code that is trusted, or that its own author is debugging.

    Data is encoded both ways, as on the pipe. Functions and objects go in as they are.
    """

    def __init__(self, find: Callable[[str], Any], max_values: int = 2**62) -> None:
        self._find, self._max_values = find, max_values
        self._tests = ObjectTable(lambda call: self(call).apply_to(call))
        self._codes = ObjectTable(lambda call: None)

    def __call__(self, call: Call) -> Reply:
        __tracebackhide__ = True
        sent = encode([call.target, list(call.args), dict(call.kwargs)], self._lend)
        call = Call(*decode(sent, self._real))
        reply = observe(function_for(call.target, self._named), call)
        check_size(reply.value, self._max_values)
        answer = encode([reply.value, dict(reply.updates)], self._give_back)
        value, updates = decode(answer, self._tests.resolve)
        return Reply(value, reply.changed, reply.shares_memory, updates, reply.same_as)

    def _named(self, name: str) -> Any:
        owner, _, member = name.partition(".")
        return getattr(self._find(owner), member) if member else self._find(owner)

    def _lend(self, value: Any) -> list[Any]:
        if not self._tests.is_borrowed(value):
            check_lendable(value)
        return self._tests.refer(value)

    def _real(self, number: int, *description: Any) -> Any:
        return (self._tests if description else self._codes).lent[number]

    def _give_back(self, value: Any) -> list[Any]:
        return [number] if (number := self._tests.number_of(value)) else self._codes.refer(value)
