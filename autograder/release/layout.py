"""The folders in which otter and Gradescope grade."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

BUNDLE, DRIVER = "course-bundle.zip", "driver.ipynb"


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def shipped(self) -> Path:
        return self.root / "source" / "files"

    @property
    def bundle(self) -> Path:
        return self.shipped / BUNDLE

    @property
    def handed_in(self) -> Path:
        return self.root / "handed-in" / "submission"

    @property
    def metadata(self) -> Path:
        return self.root / "submission_metadata.json"

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"

    @property
    def graded(self) -> Path:
        """Our result, out of otter's way until otter has finished."""
        return self.root / "results" / "graded.json"

    def set_submission_aside(self, keep: Collection[str] = ()) -> None:
        """Move the student's files out of the folder in which otter starts its kernel."""
        self.handed_in.mkdir(parents=True, exist_ok=True)
        for path in list((self.root / "submission").iterdir()):
            if path.name not in keep:
                shutil.move(path, self.handed_in / path.name)

    def put_submission_back(self) -> None:
        """Leave the folder as it was found, so that the autograder can be run again."""
        if not self.handed_in.exists():
            return
        for path in list((self.root / "submission").iterdir()):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for path in list(self.handed_in.iterdir()):
            shutil.move(path, self.root / "submission" / path.name)
        shutil.rmtree(self.handed_in.parent)
