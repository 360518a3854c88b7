"""Imports run one way, and the engine knows nothing of the course."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course.config import load_course

PACKAGE = Path(__file__).parent.parent / "autograder"
FILES = sorted(set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("starter/**/*.py")))
# A part may import only from the layers above its own.
LAYERS = [
    "protocol errors",
    "worker common catalogue",
    "course",
    "submissions config_file",
    "sandbox",
    "testing",
    "grading",
    "gradebook similarity",
    "outputs",
    "platforms student",
    "batch release notebook",
    "audit review authoring",
    "cli",
    "__main__ __init__",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def parts_used_by(part):
    files = [path for path in FILES if path.relative_to(PACKAGE).parts[0] in (part, f"{part}.py")]
    names = {name for path in files for name in imports_of(path)}
    return {name.split(".")[1] for name in names if name.startswith("autograder.")} - {part}


def test_every_part_has_a_layer():
    assert {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in FILES} <= set(DEPTH)


@pytest.mark.parametrize("part", DEPTH)
def test_imports_run_one_way(part):
    assert {used for used in parts_used_by(part) if DEPTH[used] >= DEPTH[part]} == set()


def test_the_worker_imports_nothing_from_the_trusted_side():
    assert parts_used_by("worker") == {"protocol"}
    assert parts_used_by("protocol") == set()
    libraries = {name.split(".")[0] for p in PACKAGE.glob("worker/*.py") for name in imports_of(p)}
    assert libraries.isdisjoint({"pytest", "hypothesis", "pickle"})


def test_the_engine_neither_imports_nor_names_the_course():
    course = load_course()
    forbidden = {"assignments", "reference", "tests", "starter", *course.all_modules}
    # One-word names, such as "sign" and "predict", are also plain English.
    names = [name for e in course.all_exercises for name in (e.name, e.module) if "_" in name]
    for path in FILES:
        assert forbidden.isdisjoint(name.split(".")[0] for name in imports_of(path)), path
        assert not re.search(rf"\b({'|'.join(names)})\b", path.read_text("utf-8")), path


def test_a_batch_can_start_its_cores_before_it_loads_the_tests_libraries():
    code = "import sys, autograder.cli.batch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"autograder.batch.run", "pytest", "hypothesis", "scipy"} & set(loaded) == {
        "autograder.batch.run"
    }
