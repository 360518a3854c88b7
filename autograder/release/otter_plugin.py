"""The otter plugin: it has the zip's own engine grade, and hands otter the result."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin

from autograder.errors import GraderFault
from autograder.release.layout import Layout


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        layout = Layout(Path(self.submission_path).parent.parent)
        if not layout.handed_in.exists():  # `otter run` has no launcher
            ours = [path.name for path in layout.shipped.iterdir()]
            layout.set_submission_aside(keep=[*ours, "tests", "__init__.py"])
        # Now, before otter's kernel starts and takes its share of the container's memory.
        with tempfile.TemporaryDirectory(prefix="autograder-engine-") as engine:
            with zipfile.ZipFile(layout.shipped / self.plugin_config["wheel"]) as wheel:
                wheel.extractall(engine)
            path = os.pathsep.join(filter(None, (engine, os.environ.get("PYTHONPATH"))))
            module = [sys.executable, "-P", "-m", "autograder.release.container"]
            subprocess.run(
                [*module, str(layout.root), self.plugin_config["assignment"]],
                env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
                check=False,
            )
        self._document = json.loads(layout.graded.read_text()) if layout.graded.exists() else {}
        if "score" not in self._document:
            # Otter would turn any exception of its own kind into a score of 0.
            raise SystemExit(GraderFault.exit_status)

    def after_grading(self, results: Any) -> None:
        for row in self._document["tests"]:
            if "max_score" in row:
                results.update_score(row["name"], row["score"])
        results.to_gradescope_dict = partial(_as_written, self._document)


def _as_written(document: dict[str, Any], _config: Any) -> dict[str, Any]:
    return document
