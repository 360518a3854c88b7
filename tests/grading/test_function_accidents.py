"""An accident inside a function costs that function, and the feedback says where and why."""

import pytest

from autograder.grading.function_run import FunctionRun
from autograder.grading.result import Status
from autograder.outputs.feedback import feedback_text
from autograder.submissions.source import SourceFile
from autograder.submissions.submission import Submission

HANGS = {
    "loop": "while True: pass  # here",
    "sleep": "import time\ntime.sleep(1000)  # here",
    "short sleeps": "import time\nwhile True: time.sleep(0.001)  # here",
    "loop that prints": "while True: print(x)  # here",
    "loop in C": "import re\nre.match('(a+)+$', 'a' * 99 + 'b')  # here",
    "bare except": """
        while True:
            try: sum(range(10**15))  # here
            except: pass""",
    "deadlock": "import queue\nqueue.Queue().get()  # here",
    "thread that is waited for": """
        from concurrent.futures import ThreadPoolExecutor
        ThreadPoolExecutor().submit(eval, "[0 for _ in iter(int, 1) if 0]").result()  # here""",
}
FAILURES = {
    "exception": ("x[99]  # here", "IndexError"),
    "recursion": ("center(x)  # here", "RecursionError"),
    "recursion without a limit": (
        "import sys; sys.setrecursionlimit(10**9); center(x)  # here",
        "in center",  # Python's version decides whether the stack or the memory runs out.
    ),
    "huge array": ("np.ones((10**5, 10**5))  # here", "out of memory"),
    "growing list": (
        "rows = []\nwhile True: rows.append(b'x' * 10**6)  # here",
        "out of memory",
    ),
    "sys.exit": ("import sys\nsys.exit(0)  # here", "ended the program"),
    "exit": ("exit()  # here", "ended the program"),
    "os._exit": ("import os\nos._exit(0)  # here", "os._exit(0)"),
    "segfault": ("import ctypes\nctypes.string_at(0)  # here", "Segmentation fault"),
    "abort": ("import os\nos.abort()  # here", "Abort"),
    "interrupt": ("raise KeyboardInterrupt  # here", "KeyboardInterrupt"),
    "exhausted iterator": ("next(iter([]))  # here", "StopIteration"),
    "input": ("input('x? ')  # here", "input() cannot be used"),
    "breakpoint": ("breakpoint()  # here", "breakpoint() cannot be used"),
    "pdb": ("import pdb; pdb.set_trace()  # here", "breakpoint() cannot be used"),
    "scikit-learn": ("from sklearn import svm  # here", "sklearn cannot be imported here"),
    "scikit-learn by name": (
        "import importlib\nimportlib.import_module('sklearn')  # here",
        "sklearn cannot be imported here",
    ),
    "missing file": ("np.loadtxt('absent.csv')  # here", "absent.csv"),
}
UNUSABLE = {
    "np.zeros(10**7)": "far too many",
    "[0] * 5_000_000": "far too many",
    "[[0.0] * 50_000] * 50_000": "far too many",
    "'x' * 45_000_000": "far too many",
    "10**5000": "far too large",
    "(value for value in x)": "'generator' object",
    "np.ma.masked_greater(x, -1e9)": "masked",
    "None": "returned None",
    "x * 1j": "complex",
    "x * np.nan": "NaN",
    "[x, 1]": "ragged",
}


def assert_only_center_fails(result, status, *phrases):
    center = result.functions[0]
    assert (result.score, center.status, result.warnings) == (7, status, ())
    for phrase in phrases:
        assert phrase in feedback_text(center)


@pytest.mark.parametrize("body", HANGS.values(), ids=HANGS)
def test_hang(grade, scaling, marked_line, body):
    source = scaling(center=body)
    where = f"scaling.py, line {marked_line(source)},"
    assert_only_center_fails(grade(source, quick=True), Status.TIMED_OUT, where, "out of time")


@pytest.mark.parametrize(("body", "cause"), FAILURES.values(), ids=FAILURES)
def test_failure(grade, scaling, marked_line, body, cause):
    source = scaling(center=body)
    where = f"scaling.py, line {marked_line(source)},"
    assert_only_center_fails(grade(source), Status.FAILED, where, cause)


@pytest.mark.parametrize(("value", "cause"), UNUSABLE.items())
@pytest.mark.usefixtures("no_line_search")
def test_unusable_result(grade, scaling, value, cause):
    assert_only_center_fails(grade(scaling(center=f"return {value}")), Status.FAILED, cause)


@pytest.mark.parametrize(
    "accident",
    [
        "while True: pass",
        "import ctypes; ctypes.string_at(0)",
        "exit()",
        "np.ones(10**11)",
        "raise NotImplementedError",
    ],
)
def test_accident_on_an_edge_costs_only_that_test(grade, scaling, marked_line, accident):
    source = scaling(center=f"if len(x) == 1:\n    {accident}  # here")
    result = grade(source, quick=True)
    assert result.score == 9
    assert f"scaling.py, line {marked_line(source)}," in feedback_text(result.functions[0])


@pytest.mark.parametrize("accident", ["while True: pass", "1 / 0"])
def test_accident_in_a_helper_names_the_helper(grade, scaling, accident):
    source = scaling(top="import tools", center="tools.prepare()")
    result = grade(source, quick=True, tools=f"def prepare():\n    {accident}\n")
    assert result.score == 7
    assert "tools.py, line 2, in prepare" in feedback_text(result.functions[0])


def test_hang_is_located_in_a_file_of_any_name(starter_grader, grade_with, scaling, marked_line):
    source = scaling(center="while True: pass  # here")
    submission = Submission({"scaling": SourceFile(source, "hw/scaling_é中.py")})
    result = grade_with(starter_grader, submission, limits={"seconds": 0.3})
    assert f"scaling_é中.py, line {marked_line(source)}," in feedback_text(result.functions[0])


def test_scikit_learn_imported_at_the_top(grade, scaling):
    result = grade(scaling(top="from sklearn.preprocessing import scale", center="scale(x)"))
    assert result.score == 7
    assert "line 2 did not define it" in feedback_text(result.functions[0])
    assert "sklearn.preprocessing cannot be imported" in feedback_text(result.functions[0])


def test_decorator_from_a_missing_package(grade, scaling):
    result = grade(scaling(top="from numba import njit\n@njit"))
    assert (result.score, result.functions[0].status) == (7, Status.MISSING)
    assert "njit" in feedback_text(result.functions[0])


@pytest.mark.parametrize("name", ["centre", "Center", "center_"])
def test_misspelt_name(grade, scaling, name):
    result = grade(scaling().replace("def center", f"def {name}"))
    assert_only_center_fails(result, Status.MISSING, f"give {name} that name", "scaling.py, line 3")


def test_missing_name(grade, scaling):
    result = grade(scaling().replace("def center", "def _unrelated"))
    assert_only_center_fails(result, Status.MISSING, "scaling.py does not define center")


@pytest.mark.parametrize("parameters", ["", "x, axis", "*, x"])
def test_changed_signature(grade, scaling, parameters):
    result = grade(scaling().replace("center(x)", f"center({parameters})"))
    assert_only_center_fails(result, Status.FAILED, "given: center(x)", "scaling.py, line 3")


def test_stub_is_not_started(grade, scaling):
    result = grade(scaling(center="raise NotImplementedError"))
    assert_only_center_fails(result, Status.NOT_STARTED)


def test_changed_argument(grade, scaling):
    result = grade(scaling(center="x -= x.mean()"))
    assert_only_center_fails(result, Status.FAILED, "changed its argument x")


def test_memory_filled_with_small_objects(grade, scaling):
    hog = "global rows; rows = None\nwhile True: rows = (rows, bytes(470))"
    result = grade(scaling(center=hog))
    assert_only_center_fails(result, Status.FAILED, "out of memory", "scaling.py, line")


def test_worker_ended_while_it_reports_running_out_of_memory(grade, scaling, marked_line):
    # Its message takes so long that the grader sees the memory taken before it hears why.
    top = "import functools, time\nclass Full(MemoryError):\n"
    top += "    __str__ = staticmethod(functools.partial(time.sleep, 99))"
    source = scaling(top=top, center="rows = np.empty(240 << 20, 'u1'); raise Full  # here")
    where = f"scaling.py, line {marked_line(source)},"
    assert_only_center_fails(grade(source), Status.FAILED, "out of memory", where)


@pytest.mark.parametrize(("body", "tries"), [("os.abort()", 2), ("raise Fatal", 3)])
def test_crash_outside_the_students_lines_gets_one_more_try(
    grade, scaling, monkeypatch, body, tries
):
    judged, judge_once = [], FunctionRun._judge_once

    def counted(run):
        judged.append(run.exercise.name)
        return judge_once(run)

    monkeypatch.setattr(FunctionRun, "_judge_once", counted)
    top = "import os\nclass Fatal(Exception):\n    __str__ = staticmethod(os.abort)"
    assert_only_center_fails(grade(scaling(top=top, center=body)), Status.FAILED, "Abort")
    assert judged.count("center") == tries


def test_leaked_memory_is_not_charged_to_the_next_function(grade, scaling):
    # The failed allocation is hidden, as it is when a library cannot be mapped.
    needs_room = "try: np.empty(150_000_000, 'u1')\nexcept MemoryError: return -1"
    leak = "if not kept: kept.append(np.empty(200_000_000, 'u1'))"
    assert grade(scaling(top="kept = []", center=leak, spread=needs_room)).score == 10


def test_threads_left_running_do_not_reach_the_next_function(grade, scaling):
    source = scaling(
        top="import threading, time",
        center="threading.Thread(target=time.sleep, args=[99]).start()",
        spread="assert threading.active_count() == 1",
    )
    assert grade(source).score == 10


def test_right_code_passes_after_the_limits_have_shrunk(starter_grader, grade_with, scaling):
    source = scaling(center="while True: pass", spread="while True: pass")
    limits = {"seconds": 0.5, "timeout_allowance": 0.5}
    result = grade_with(starter_grader, {"scaling": source}, limits=limits)
    assert result.score == 4
    assert "(0.5 s)" in feedback_text(result.functions[0])
    assert "(0.2 s, shortened because" in feedback_text(result.functions[1])
