"""Answer the grader's requests by running student code."""

import contextlib
import functools
import importlib
import os
import re
import socket
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any

from autograder.protocol.arrays import NotPlainData
from autograder.protocol.calls import Call, Reply, function_for, observe
from autograder.protocol.kinds import kind_of
from autograder.protocol.messages import error_class, error_kind, most_bytes, reply_message
from autograder.protocol.values import check_size
from autograder.worker.editing import Editor
from autograder.worker.environment import Environment
from autograder.worker.link import Link
from autograder.worker.loader import Loader, describe
from autograder.worker.twins import answer_on_a_twin
from autograder.worker.watching import Watcher

_RESERVE_BYTES = 4_000_000


class Session:
    def __init__(self, read_fd: int, write_fd: int, log_fd: int) -> None:
        self._link = Link(read_fd, write_fd, lambda call: self._ask(call).apply_to(call))
        self._environment = Environment(log_fd)
        self._watcher = Watcher(self._link.note, self._ask)
        self._scratch = os.getcwd()
        self._loader: Loader
        self._editor: Editor
        self._max_values = 1000
        # Given back when memory runs out, to leave room for saying where it did.
        self._reserve = bytes(_RESERVE_BYTES)

    def serve(self) -> None:
        self._link.note("ready", os.getpid())
        while self._serve(self._link.receive()):
            pass

    def _serve(self, message: list[Any]) -> bool:
        link = self._link
        match message:
            case ["call", target, args, kwargs]:
                self._environment.log.clear()
                link.send(self._answer(Call(target, args, kwargs), self._find))
            case ["calls", requests]:
                self._answer_in_turn(requests)
            case ["reset", function, stand_ins, earlier]:
                self._reset(function, stand_ins, earlier)
            case ["forget"]:
                link.objects.clear()
                self._watcher.forget()
            case ["setup", setup]:
                _write_files(setup["provided"], 0o666 if os.name == "nt" else 0o444)
                _write_files({**_as_files(setup["sources"]), **setup["data"]}, 0o666)
                self._max_values = setup["max_values"]
                self._loader = Loader(setup, link.note, self._watcher)
                self._editor = Editor(setup["filenames"].values())
            case ["edit", code, most_steps]:
                self._editor.edit(code, most_steps)
            case [request, *details]:
                requests = {"probe": _probe, "load": self._load, "steps": self._steps}
                link.send(self._answer(Call(request, details), requests.__getitem__))
        return bool(message)

    def _answer_in_turn(self, requests: Sequence[bytes]) -> None:
        link, log = self._link, self._environment.log
        for request in requests:
            log.clear()
            body = self._answer(Call(*link.unpack(request)), self._find)
            if printed := log.written:  # The next call would wipe it.
                link.note("last", None)
            link.send(body)
            if printed:
                return

    def _load(self, module: str) -> list[Any]:
        self._reset("", {}, ())
        return self._loader.report(module)

    def _steps(self) -> list[Any]:
        return self._editor.steps()

    def _reset(self, function: str, stand_ins: Mapping[str, Any], earlier: Sequence[str]) -> None:
        self._environment.reset()
        self._watcher.reset(function, stand_ins, earlier)

    def _find(self, name: str) -> Any:
        """A function, a class, "Class.static_method", or "Class:method" on a twin."""
        owner, _, member = name.replace(":", ".").partition(".")
        found = self._loader.find(owner)
        if ":" in name:
            return functools.partial(answer_on_a_twin, found, member)
        return getattr(found, member) if member else found

    def _answer(self, call: Call, find: Callable[[str], Any]) -> memoryview:
        link = self._link
        try:
            reply = observe(function_for(call.target, find), call)
            check_size(reply.value, self._max_values)
            body = link.pack(*reply_message(reply))
        except NotPlainData as error:
            return link.pack("unusable", str(error))
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._reserve = b""
                # The grader may see the memory taken, and end this worker before it has answered.
                self._environment.log.write_stack(error.__traceback__)
            return self._raised(error)
        if len(body) > most_bytes(self._max_values):
            return link.pack("unusable", f"{len(body):,} bytes, far too many")
        return body

    def _raised(self, error: BaseException) -> memoryview:
        text, last = describe(error, self._scratch), None
        frames: list[list[Any]] = []
        if isinstance(error, NameError) and (why := self._loader.why_undefined(error.name)):
            text += f". {why}"
        trace, files = error.__traceback__, set(self._loader.filenames.values())
        while trace:
            code = trace.tb_frame.f_code
            frame = [code.co_filename, trace.tb_lineno or 0, code.co_name]
            if code.co_filename in files:
                frames, last = frames if frame in frames else [*frames, frame], trace
            trace = trace.tb_next
        shapes = self._shapes(last) if last and not isinstance(error, MemoryError) else {}
        return self._link.pack("raise", error_kind(error), text, frames[-20:], shapes)

    def _shapes(self, trace: TracebackType) -> dict[str, list[int]]:
        """The shapes of the arrays and frames that the failing line names."""
        frame = trace.tb_frame
        line = self._loader.line(frame.f_code.co_filename, trace.tb_lineno or 0)
        known = dict(frame.f_locals)
        own = getattr(known.get("self"), "__dict__", {})
        known |= {f"self.{name}": value for name, value in own.items()}
        named: dict[str, Any] = {
            name: known.get(name) for name in re.findall(r"(?:self\.)?\w+", line[:500])
        }
        return {n: list(v.shape) for n, v in named.items() if kind_of(v) and hasattr(v, "shape")}

    def _ask(self, call: Call) -> Reply:
        """Call something that the grader lent, or the stand-in for an earlier function."""
        link = self._link
        with link.lock:
            try:
                check_size([call.args, call.kwargs], 2 * self._max_values)
                body = link.pack("call", call.target, list(call.args), dict(call.kwargs))
                if len(body) > most_bytes(self._max_values):
                    raise NotPlainData(f"{len(body):,} bytes, far too many")
            except NotPlainData as error:
                raise TypeError(f"an argument is {error}") from None
            link.send(body)
            while (message := link.receive())[0] not in ("return", "raise"):
                if message[0] == "call":
                    link.send(self._answer(Call(*message[1:]), self._find))
                else:  # A stand-in's callback may need another stand-in, and its module loaded.
                    self._serve(message)
        if message[0] == "raise":
            raise error_class(message[1])(message[2])
        return Reply(*message[1:])


def _as_files(sources: Mapping[str, str]) -> dict[str, bytes]:
    return {
        f"{name.replace('.', '/')}.py": text.encode(errors="replace")
        for name, text in sources.items()
    }


def _write_files(files: Mapping[str, bytes], mode: int) -> None:
    """A file that is there already stays as it is."""
    for name, content in files.items():
        with contextlib.suppress(OSError, ValueError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            with open(name, "xb", opener=functools.partial(os.open, mode=mode)) as file:
                file.write(content)


def _probe(secrets: Sequence[str], libraries: Sequence[str]) -> dict[str, bool]:
    """Try what confinement should stop, and what it must still allow."""
    return {
        "reads": any(_works(lambda path: Path(path).read_bytes(), path) for path in secrets),
        "sockets": _works(lambda family: socket.socket(family).close(), socket.AF_INET),
        "imports": _works(importlib.import_module, "colorsys")
        and all(_works(os.listdir, folder) for folder in libraries),
    }


def _works(action: Callable[[Any], object], argument: Any) -> bool:
    try:
        action(argument)
    except (OSError, ImportError):
        return False
    return True
