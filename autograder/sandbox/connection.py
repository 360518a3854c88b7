"""Talk to one worker: send a request, serve its calls back, and check what it answers."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from autograder.errors import AutograderError
from autograder.protocol.arrays import NotPlainData
from autograder.protocol.calls import Call, Reply, function_for, observe
from autograder.protocol.codec import Undecodable, decode, encode, packed
from autograder.protocol.formula import Formula
from autograder.protocol.messages import (
    Frame,
    Raised,
    error_class,
    error_kind,
    most_bytes,
    reply_message,
)
from autograder.protocol.objects import ObjectTable, describe, handle_of, is_forgotten, refusal
from autograder.protocol.values import check_size, size_of
from autograder.sandbox.lending import check_callback, check_lendable, may_use
from autograder.sandbox.pipe import Pipe

_MAX_DEPTH = 20
# How the messages start that may come before a reply.
_INTERJECTIONS = (encode(["note", 0, 0])[:-2], encode(["call", 0, 0, 0])[:-3])


class Connection:
    """`trusted` lifts the guards on what is lent, for code that its own author is running."""

    def __init__(
        self,
        pipe: Pipe,
        on_note: Callable[[str, Any], None] | None = None,
        max_values: int = 1000,
        trusted: bool = False,
    ) -> None:
        self.pipe = pipe
        self.stand_ins: Mapping[str, Callable[[Call], Reply]] = {}
        self.withheld: Collection[str] = ()  # methods that no lent object may answer
        pipe.most_bytes = most_bytes(max_values)
        self._on_note, self._max_values, self._trusted = on_note, max_values, trusted
        self._objects = ObjectTable(lambda call: self.call(call).apply_to(call))
        self._depth = 0
        self._formulas: set[str] = set()  # the sources that the worker was given
        self._sent_ahead: list[bytes] = []  # requests that may hold more of them
        # How many values the test itself has passed, which bounds a callback's arguments.
        self.largest_call = 0
        self.bound_by: Connection = self
        self.awaited = 0  # the replies still to come for calls that were sent ahead
        self.latest = b""  # the reply that the last `call` got

    def call(self, call: Call) -> Reply:
        self.tell("call", call.target, list(call.args), dict(call.kwargs))
        if self._objects.lent and not self._depth:
            self.largest_call = max(self.largest_call, size_of([call.args, call.kwargs]))
        return self._reply()

    def send_ahead(self, requests: Sequence[bytes]) -> None:
        """Nothing else may be sent until `next_reply` has taken all that is awaited."""
        self._sent_ahead += requests
        self.tell("calls", list(requests))
        self.awaited = len(requests)

    def next_reply(self) -> bytes:
        while (body := self.pipe.receive()).startswith(_INTERJECTIONS):
            self._handle(self._decoded(body))
        self.awaited -= 1
        return body

    def read(self, reply: bytes) -> Reply:
        if (found := self._handle(self._decoded(reply))) is None:
            raise self.pipe.garbled()
        return found

    def ask(self, *message: Any) -> Any:
        self.tell(*message)
        return self._reply().value

    def tell(self, *message: Any) -> None:
        if self._depth > _MAX_DEPTH:
            raise RecursionError("callbacks are nested too deeply")
        self.pipe.send(packed(list(message), self._refer))

    def forget(self) -> None:
        """Let go of every object that either side has lent."""
        if self._objects and self.pipe.alive:
            self._objects.clear()
            self.largest_call = 0
            self.tell("forget")

    def _refer(self, value: Any) -> list[Any]:
        if type(value) is Formula:
            self._formulas.add(value.source)
            return [value.source]
        if not (handle_of(value) or self._trusted):
            check_lendable(value)
        return self._objects.refer(value)

    def _resolve(self, name: Any, *description: Any) -> Any:
        if not isinstance(name, str):
            return self._objects.resolve(name, *description)
        while self._sent_ahead:
            decode(self._sent_ahead.pop(), self._formulas.add)
        if name not in self._formulas:
            raise ValueError("the worker may not write formulas of its own")
        return Formula(name)

    def _reply(self) -> Reply:
        self._depth += 1
        try:
            while True:
                self.latest = self.pipe.receive()
                if (reply := self._handle(self._decoded(self.latest))) is not None:
                    return reply
        finally:
            self._depth -= 1

    def _decoded(self, body: bytes) -> Any:
        try:
            return decode(body, self._resolve, 2 * self._max_values + 10_000)
        except Undecodable:
            raise self.pipe.garbled() from None

    def _handle(self, message: Any) -> Reply | None:
        match message:
            case ["return", value, list(changed), bool(shared), dict(updates), same_as]:
                keys = (*changed, *updates, 0 if same_as is None else same_as)
                if not all(type(key) in (int, str) for key in keys):
                    raise self.pipe.garbled()
                check_size(value, self._max_values)
                check_size(updates, 4 * self._max_values)
                return Reply(value, changed, shared, updates, same_as)
            case ["raise", str(kind), str(text), list(frames), dict(shapes)]:
                raised = Raised(kind[:60], text[:1500], _frames(frames), _shapes(shapes))
                raise error_class(kind)(raised)
            case ["unusable", str(text)]:
                raise NotPlainData(text[:200])
            case ["note", "last", None] if self.awaited:
                self.awaited = 1
            case ["note", str(topic), detail] if self._on_note:
                self._on_note(topic, detail)
            case ["call", str(name), list(args), dict(kwargs)] if name in self.stand_ins:
                self._serve(name, self.stand_ins[name], Call(name, args, kwargs))
            case ["call", (owner, str(name)), list(args), dict(kwargs)] if self._objects.number_of(
                owner
            ) or is_forgotten(owner):
                what = f"the {describe(owner)[0]} that was passed in"
                self._serve(what, self._use_lent, Call((owner, name), args, kwargs))
            case _:
                raise self.pipe.garbled()
        return None

    def _use_lent(self, call: Call) -> Reply:
        owner = call.target[0]
        if not (self._trusted or may_use(call, self.withheld)):
            raise AttributeError
        if not (self._trusted or handle_of(owner)):
            check_callback(call, self.bound_by.largest_call)
        return observe(function_for(call.target, self.stand_ins.__getitem__), call)

    def _serve(self, name: str, answer: Callable[[Call], Reply], call: Call) -> None:
        started = time.thread_time()
        try:
            body = packed(reply_message(answer(call)), self._refer)
        except AutograderError:
            raise
        except Exception as error:
            # The message could quote the reference, so only the kind of exception crosses.
            body = packed(["raise", error_kind(error), refusal(name, call.args)])
        self.pipe.send(body)
        self.pipe.clock.spent += time.thread_time() - started


def _frames(frames: Sequence[Any]) -> tuple[Frame, ...]:
    checked = []
    for frame in frames[-20:]:
        match frame:
            case [str(file), int(line), str(name)]:
                checked.append((file, line, name[:80]))
    return tuple(checked)


def _shapes(shapes: Mapping[Any, Any]) -> dict[str, tuple[int, ...]]:
    return {
        name[:40]: tuple(shape[:8])
        for name, shape in list(shapes.items())[:8]
        if type(name) is str and type(shape) is list and all(type(n) is int for n in shape)
    }
