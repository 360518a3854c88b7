import gc
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

# Before NumPy loads: the problems are tiny, so BLAS threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from autograder.common.garbage import collect_seldom
from autograder.course.config import load_course

collect_seldom()
pytest_plugins = ["tests.sample_files", "tests.sample_code"]
ROOT = Path(__file__).parent.parent
# One cache for all tests and their subprocesses, apart from the user's own.
os.environ.setdefault("AUTOGRADER_CACHE", str(ROOT / ".test-cache"))


def _grader(root):
    from autograder.grading.grader import Grader

    return Grader(load_course(root))


@pytest.fixture(scope="session")
def starter_grader():
    with _grader(ROOT / "autograder" / "starter") as grader:
        yield grader


@pytest.fixture(scope="session")
def builtin_grader():
    with _grader(ROOT) as grader:
        yield grader


@pytest.fixture
def no_line_search(monkeypatch):
    """For tests of scores that grade much wrong code: each search for a line takes a second."""
    monkeypatch.setattr("autograder.grading.marking.MOST_SEARCHES", 0)


@pytest.fixture
def starter_copy(tmp_path):
    """The starter course, in a folder that the test may change."""
    return shutil.copytree(ROOT / "autograder" / "starter", tmp_path / "course")


@pytest.fixture(scope="session")
def run_cli():
    """Run `autograder` as a user would."""

    def run(*args, cwd=None, env=None, python=sys.executable):
        return subprocess.run(
            [python, "-m", "autograder", *map(str, args)],
            cwd=cwd,
            env={**os.environ, "AUTOGRADER_DEBUG": "", **(env or {})},
            capture_output=True,
            text=True,
        )

    return run


@pytest.fixture(scope="module")
def open_tmp():
    """A temporary folder that other users can enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory(prefix="autograder-test-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def python_copy():
    """Put this Python and its libraries under `prefix`, and return the new interpreter.

    Files are hard links where possible, so change the modes of folders only. The checkout's
    `autograder` package is copied in, without a built-in course, unless `engine` is false.
    """
    if sys.platform != "linux":
        pytest.skip("needs Linux")

    def copy(prefix, engine=True):
        version = "python{}.{}".format(*sys.version_info)
        stdlib = prefix / "lib" / version
        packages = stdlib / "site-packages"
        _link_tree(sysconfig.get_path("stdlib"), stdlib, "site-packages", "test", "config-*")
        unused = ("*.pth", "replearn_autograder*", "autograder", "mypy*", "jedi", "tests")
        _link_tree(sysconfig.get_path("purelib"), packages, *unused)
        if engine:
            shutil.copytree(ROOT / "autograder", packages / "autograder")
        for library in Path(sys.base_prefix, "lib").glob("libpython*.so*"):
            _link(library.resolve(), prefix / "lib" / library.name)
        # A shared build looks for libpython by an absolute path, which another user may not read.
        old = f"{sys.base_prefix}/lib\0".encode()
        new = b"$ORIGIN/../lib\0".ljust(len(old), b"\0")
        program = Path(sys.executable).resolve().read_bytes()
        python = prefix / "bin" / "python"
        python.parent.mkdir()
        python.write_bytes(program.replace(old, new, 1) if len(new) == len(old) else program)
        python.chmod(0o755)
        return python

    return copy


def _link_tree(source, target, *left_out):
    ignore = shutil.ignore_patterns(*left_out)
    shutil.copytree(source, target, ignore=ignore, copy_function=_link, dirs_exist_ok=True)


def _link(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that starts a process")


@pytest.fixture(scope="session", autouse=True)
def _no_processes_when_quick(request):
    """A test is known to be slow by what it does, so none has to be marked."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr(subprocess.Popen, "_execute_child", _skip_the_test)
            # Playwright would swallow the skip, and fail while cleaning up.
            patch.setattr("playwright.sync_api.PlaywrightContextManager.__enter__", _skip_the_test)
        yield


def _skip_the_test(*_args):
    pytest.skip("it starts a process")


def pytest_collection_finish():
    gc.freeze()  # Each later collection would walk through every library again.
