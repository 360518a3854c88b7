"""Report calls to the course's functions, and pass on those that the reference answers."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.protocol.calls import Call, Reply
from autograder.protocol.values import copied
from autograder.worker import own_extras
from autograder.worker.fitting import Signature, fit
from autograder.worker.journal import Journal
from autograder.worker.memo import Memo
from autograder.worker.own_flags import OwnFlags, unchanged
from autograder.worker.twins import STATE, Outcome

Function = Callable[..., Any]


class StandIn(NamedTuple):
    signature: Signature
    is_resultless: bool  # The reference never returns a value.
    is_beside: bool  # The student's own code runs too; see own_extras.py.
    is_safe: bool  # Their code may be run to see what a flag does; see own_flags.py.


@dataclass
class _History:
    """What the reference needs to make an object like one of the student's."""

    owner: object  # held, so that its id stays its own
    journal: Journal  # kept only for a stand-in with the student's code beside it
    made_with: tuple[Any, Any] = ((), {})
    # The arguments of each method's last call, and whether there were others.
    calls: dict[str, tuple[Any, Any, bool]] = field(default_factory=dict)


class Watcher:
    def __init__(self, note: Callable[[str, Any], None], ask: Callable[[Call], Reply]) -> None:
        self._note, self._ask = note, ask
        self._stand_ins: Mapping[str, StandIn] = {}
        self._reported: set[str] = set()
        self._own: set[str] = set()  # those of them with no stand-in: a solver's inner loop asks
        self._running_beside: set[str] = set()
        self._journalled: Collection[str] = ()
        self._flags = OwnFlags()
        self._memo = Memo()
        self._histories: dict[int, _History] = {}

    def reset(self, function: str, stand_ins: Mapping[str, Any], earlier: Collection[str]) -> None:
        self._stand_ins = {name: StandIn(*each) for name, each in stand_ins.items()}
        self._reported = {function}
        self._own = self._reported.difference(stand_ins)
        classes = {n.partition(".")[0] for n, each in self._stand_ins.items() if each.is_beside}
        self._journalled = {name for name in earlier if name.partition(".")[0] in classes}
        self.forget()

    def forget(self) -> None:
        self._histories.clear()

    def function(self, name: str, function: Function) -> Function:
        @functools.wraps(function)
        def watched(*args: Any, **kwargs: Any) -> Any:
            if name in self._own or not (stand_in := self._stand_in(name)):
                return function(*args, **kwargs)
            fitted = fit(function, stand_in.signature, args, kwargs)
            call = Call(name, fitted.args, fitted.kwargs)
            if fitted.flags and stand_in.is_safe:
                run = functools.partial(self._run_own, name, function)
                effect = self._flags.effect(name, run, (args, kwargs), fitted)
                if effect is None:
                    return function(*args, **kwargs)
                if effect is not unchanged:
                    return effect(self._memo.answer(call, self._ask))
            if not stand_in.is_beside:
                return self._memo.answer(call, self._ask)
            own = self._run_own(name, function, args, kwargs)
            try:
                right = self._memo.answer(call, self._ask)
            except Exception as error:
                return own_extras.unless_refused(own, error)
            return own_extras.after_a_function(own, right, stand_in.is_resultless)

        return watched

    def method(self, name: str, function: Function) -> Function:
        short = name.partition(".")[2]

        def answer(stand_in: StandIn, owner: Any, args: Any, kwargs: Any) -> Any:
            history, bound = self._history(owner), functools.partial(function, owner)
            leading, given, *_ = fit(bound, stand_in.signature, args, kwargs)
            if not stand_in.is_beside:
                calls = [(method, *its) for method, its in history.calls.items()]
                state = [history.made_with, calls, dict(getattr(owner, "__dict__", {}))]
                call = Call(name, leading, {**given, STATE: state})
                value, is_self, attributes = self._ask(call).apply_to(call)
                for attribute, new in attributes.items():
                    object.__setattr__(owner, attribute, new)
                return owner if is_self else value
            entries = history.journal.entries(own_extras.attributes_read(function))
            call = Call(name, leading, {**given, STATE: [history.made_with, entries, None]})
            own = self._run_own(name, function, (owner, *args), kwargs)
            try:
                outcome = Outcome(*self._ask(call).apply_to(call))
            except Exception as error:
                return own_extras.unless_refused(own, error)
            return own_extras.after_a_method(owner, own, outcome, stand_in.is_resultless)

        @functools.wraps(function)
        def watched(owner: Any, /, *args: Any, **kwargs: Any) -> Any:
            if stand_in := self._stand_in(name):
                run = functools.partial(answer, stand_in, owner, args, kwargs)
            else:
                if self._stand_ins:
                    calls = self._history(owner).calls
                    calls[short] = args, kwargs, short in calls
                if name not in self._journalled:
                    # Any further frame here would cost a recursive method some of its depth.
                    return function(owner, *args, **kwargs)
                run = functools.partial(function, owner, *args, **kwargs)
            if name not in self._journalled:
                return run()
            return self._history(owner).journal.call(short, args, kwargs, run)

        return watched

    def constructor(self, function: Function) -> Function:
        @functools.wraps(function)
        def watched(owner: Any, /, *args: Any, **kwargs: Any) -> None:
            if not self._stand_ins or id(owner) in self._histories:
                function(owner, *args, **kwargs)
                return
            history = self._history(owner)
            # A journal repeats changes, so it must start from the values before them.
            history.made_with = copied((args, kwargs)) if self._journalled else (args, kwargs)
            function(owner, *args, **kwargs)
            if self._journalled:
                history.journal.start()

        return watched

    def _run_own(self, name: str, function: Function, args: Any, kwargs: Any) -> own_extras.OwnRun:
        """Meanwhile, its calls to itself are its own."""
        self._running_beside.add(name)
        try:
            return own_extras.run_own(function, args, kwargs)
        finally:
            self._running_beside.discard(name)

    def _history(self, owner: object) -> _History:
        if id(owner) not in self._histories:
            self._histories[id(owner)] = _History(owner, Journal(owner))
        return self._histories[id(owner)]

    def _stand_in(self, name: str) -> StandIn | None:
        if name not in self._reported:
            # Said at once, since the call may never return.
            self._reported.add(name)
            self._own = self._reported.difference(self._stand_ins)
            self._note("called", name)
        return None if name in self._running_beside else self._stand_ins.get(name)
