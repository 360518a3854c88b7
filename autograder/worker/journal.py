"""All that has been done to a student's object, so that a twin can go through the same."""

import contextlib
from collections.abc import Callable, Collection
from typing import Any

from autograder.protocol.values import copied, fingerprint
from autograder.worker.own_extras import attributes_of
from autograder.worker.twins import WRITE, Entry

# It goes out whole with each question to the reference.
_MOST_ENTRIES = 200


class Journal:
    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._entries: list[Entry] = []
        self._seen: dict[str, Any] = {}
        self._set_by_methods: set[str] = set()
        self._is_looking = False

    def start(self) -> None:
        """Once the constructor has run."""
        self._entries.clear()
        self._changes()

    def entries(self, read: Collection[str]) -> list[Entry]:
        """For a method of which the student's version reads these attributes."""
        self._note_writes()
        if len(self._entries) > _MOST_ENTRIES:
            raise RuntimeError("the object has been changed too often for the grader to follow")
        public = {name: value for name, value in self._look().items() if not name.startswith("_")}
        return [
            (method, [name for name in args if name in read] if method == WRITE else args, kwargs)
            for method, args, kwargs in (*self._entries, (WRITE, (), copied(public)))
        ]

    def call(self, method: str, args: Any, kwargs: Any, run: Callable[[], Any]) -> Any:
        """One entry takes the place of those that are made meanwhile. A mere question gets none."""
        self._note_writes()
        entry = method, copied(args), copied(kwargs)
        first, before, result = len(self._entries), self._seen, None
        try:
            return (result := run())
        finally:
            self._seen = before
            self._set_by_methods.update(changed := self._changes())
            is_question = not changed and result is not None and result is not self._owner
            self._entries[first:] = [] if is_question else [entry]

    def _note_writes(self) -> None:
        if changed := self._changes():
            overwritten = sorted(self._set_by_methods.intersection(changed))
            self._entries.append((WRITE, overwritten, copied(changed)))

    def _changes(self) -> dict[str, Any]:
        now, before = self._look(), self._seen
        self._seen = before | {name: fingerprint(value) for name, value in now.items()}
        return {n: value for n, value in now.items() if before.get(n, ...) != self._seen[n]}

    def _look(self) -> dict[str, Any]:
        """The attributes, and the properties as which a student may offer them."""
        found, cls = attributes_of(self._owner), type(self._owner)
        if not self._is_looking:  # A property may call a method.
            self._is_looking = True
            for name in (n for n in dir(cls) if isinstance(getattr(cls, n, None), property)):
                with contextlib.suppress(Exception):
                    found[name] = getattr(self._owner, name)
            self._is_looking = False
        return found
