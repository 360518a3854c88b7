"""Load a student's files one statement at a time, and watch the course's functions."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any

from autograder.worker.importer import Importer
from autograder.worker.statements import Statement, split

Function = Callable[..., Any]


class Loader:
    def __init__(
        self,
        setup: Mapping[str, Any],
        note: Callable[[str, Any], None],
        watch: Callable[[str, Function], Function],
    ) -> None:
        self.functions: dict[str, Function] = {}
        self.filenames: Mapping[str, str] = setup["filenames"]
        self._sources: Mapping[str, str] = setup["sources"]
        self._course: Mapping[str, Sequence[str]] = setup["modules"]
        self._skip = {(file, line): why for file, line, why in setup["skip"]}
        self._importer = Importer(self._course, self._sources, setup["packages"], self.load)
        self._note, self._watch = note, watch
        self._folder = os.getcwd()
        self._modules: dict[str, ModuleType] = {}
        self._defined: dict[str, list[str]] = {}
        self._syntax_errors: dict[str, tuple[int, str] | None] = {}
        self._lost_names: dict[str, str] = {}
        self._deferred: list[str] = []
        self._running: list[Any] = []

    def report(self, name: str) -> list[Any]:
        """Load a module, and return its syntax error and the functions that it defines."""
        self.load(name)
        # Imports inside functions run now, so that no function pays for a file's top level.
        while self._deferred:
            wanted = self._deferred.pop()
            if not self._importer.is_library(wanted) and (found := self._importer.find(wanted)):
                self.load(found)
        return [self._syntax_errors[name], self._defined[name]]

    def load(self, name: str) -> ModuleType:
        if name in self._modules:
            return self._modules[name]
        module = self._modules[name] = ModuleType(name)
        filename = self.filenames.get(name, f"{name}.py")
        is_folder = any(other.startswith(f"{name}.") for other in self._sources)
        vars(module).update(
            __builtins__=self._importer.builtins,
            __file__=os.path.join(self._folder, *name.split(".")) + ".py",
            __package__=name if is_folder else name.rpartition(".")[0],
        )
        if not self._importer.is_library(name):
            sys.modules.setdefault(name, module)
        source = self._sources.get(name, "")
        statements, error = split(source, filename)
        self._syntax_errors[name] = error
        if error:
            self._note("warning", [filename, *error])
        # Only files that import inside a function need the walk that finds such imports.
        has_deferred = any(indent in source for indent in ("  import ", "  from ", "\t"))
        for statement in statements:
            self._run(statement, module, filename)
            self._watch_new_functions(module)
            if has_deferred:
                self._deferred += statement.deferred_imports()
        self._defined[name] = [key for key, value in vars(module).items() if callable(value)]
        for function in self._course.get(name, ()):
            if function not in self._defined[name]:
                self._install(module, function, _undefined(function, filename))
        return module

    def why_undefined(self, name: str | None) -> str:
        return self._lost_names.get(name or "", "")

    def _run(self, statement: Statement, module: ModuleType, filename: str) -> None:
        line = statement.node.lineno
        problem = self._skip.get((filename, line)) or self._execute(statement, module, filename)
        if problem:
            self._note("warning", [filename, line, problem])
            for name in statement.names():
                self._lost_names[name] = f"{filename}, line {line} did not define it: {problem}"

    def _execute(self, statement: Statement, module: ModuleType, filename: str) -> str:
        announce = statement.runs_code
        if announce:
            self._running.append([filename, statement.node.lineno, statement.is_import])
            self._note("statement", self._running[-1])
        try:
            exec(statement.code, vars(module))
        except MemoryError:
            raise  # What it took may still be held, so only a new worker is safe.
        except BaseException as error:
            return describe(error)
        finally:
            if announce:
                self._running.pop()
        if announce and self._running:
            self._note("statement", self._running[-1])
        return ""

    def _watch_new_functions(self, module: ModuleType) -> None:
        for name in self._course.get(module.__name__, ()):
            function = vars(module).get(name)
            if callable(function) and function is not self.functions.get(name):
                self._install(module, name, function)

    def _install(self, module: ModuleType, name: str, function: Function) -> None:
        watched = self.functions[name] = self._watch(name, function)
        setattr(module, name, watched)
        # The function may really live in a helper file, from which others import it.
        for other in self._modules.values():
            if vars(other).get(name) is function:
                setattr(other, name, watched)


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    if isinstance(error, SystemExit):
        text = f"the code ended the program ({text or 'exit'}); return a value instead"
    if isinstance(error, MemoryError):
        return f"MemoryError: it ran out of memory. {text[:200]}".strip()
    return f"{type(error).__name__}: {text[:500]}" if text else type(error).__name__


def _undefined(name: str, filename: str) -> Function:
    def undefined(*_args: Any, **_kwargs: Any) -> Any:
        raise NameError(f"{filename} does not define {name}")

    return undefined
