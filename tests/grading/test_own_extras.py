"""A bug is charged once even if later code relies on what the wrong function adds of its own."""

import pytest

TOML = """
[modules.work]
shrink = 1
shrunk_sum = 1
first_large = 1
has_large = 1
doubled = 1
doubled_sum = 1
"Walk.aim" = 1
"Walk.step" = 1
"Walk.gaps" = 1
"Walk.run" = 1
"Walk.back" = 1
"Walk.far_back" = 1
"Walk.sum_of_gaps" = 1
[imports]
numpy = []
scipy = ["sparse"]
[limits]
examples = 5
seconds = 1
"""
REFERENCE = '''\
import numpy as np

def shrink(w):
    w *= 0.5

def shrunk_sum(w):
    shrink(v := w.copy())
    return v.sum()

def first_large(w):
    return next((x for x in w if x > 4), None)

def has_large(w):
    return first_large(w) is not None

def doubled(X):
    if X is not None and not len(X):
        raise ValueError("it is empty")
    return 2 * X

def doubled_sum(X):
    return doubled(X).sum()

class Walk:
    def __init__(self, x):
        self.x = x.copy()

    def aim(self, by):
        self._by = getattr(self, "_by", 0) + by
        return by**2

    def step(self):
        """Add to `x` all that was aimed at."""
        self.x = self.x + self._by

    def gaps(self, by):
        return self.x - by, self.x[:2] * by

    def run(self, by):
        self.aim(by)
        self.aim(1)
        self.step()
        return self.x * 2

    def back(self, by):
        return Walk(self.x - by)

    def far_back(self, by):
        return self.back(by).back(by)

    def sum_of_gaps(self, by):
        return sum(self.gaps(by + i)[0].sum() for i in range(150))
'''
TESTS = """
WALKS = dict(x=vectors(), by=st.floats(1, 2))
test_shrink = matches_reference("shrink", w=vectors())
test_shrunk_sum = matches_reference("shrunk_sum", w=vectors())
test_first_large = matches_reference("first_large", w=vectors(high=4.5))
test_has_large = matches_reference("has_large", w=vectors(high=4.5))
test_doubled = matches_reference("doubled", X=matrices())
test_doubled_sum = matches_reference("doubled_sum", X=matrices())
test_aim = matches_reference("Walk.aim", **WALKS)
test_step = matches_reference("Walk.step", **WALKS)

@checks("Walk.gaps")
@given(**WALKS)
def test_gaps(student, reference, x, by):
    walk = student.Walk(x)
    assert_close(walk.gaps(by), reference.Walk(x).gaps(by))
    assert_close(walk.x, x)

@checks("Walk.run")
@given(**WALKS)
def test_run(student, reference, x, by):
    assert_close(student.Walk(x).run(by), reference.Walk(x).run(by))

@checks("Walk.back")
@given(**WALKS)
def test_back(student, x, by):
    assert_close(student.Walk(x).back(by).x, x - by)

@checks("Walk.far_back")
@given(**WALKS)
def test_far_back(student, x, by):
    assert_close(student.Walk(x).far_back(by).x, x - 2 * by)

@checks("Walk.sum_of_gaps")
def test_sum_of_gaps(student, reference):
    assert_close(*(side.Walk(np.ones(3)).sum_of_gaps(1) for side in (student, reference)))
"""
STEP, WRONG_STEP = "self.x = self.x + self._by", "self.x = x = self.x - self._by"
END_OF_RUN = "self.step()\n        return self.x * 2"
OWN_AIM = 'self._by = getattr(self, "_by", 0) + by', "self.aims = [*getattr(self, 'aims', []), by]"


@pytest.fixture(scope="module")
def lost(changed_reference):
    return changed_reference(TOML, REFERENCE, TESTS)


@pytest.mark.parametrize(
    ("more", "end"),
    [
        ("return self", "return self.step().x * 2"),
        ("return x", "return self.step() * 2"),
        ("return x.copy(), 7", "x, _ = self.step(); return x * 2"),
        ("1 / 0; return self", "return self.step().x * 2"),
        ("self.has_moved = True", "self.step(); return self.x * 2 * self.has_moved"),
        ("self._last = x.copy()", "self.step(); return self._last * 2"),
        ("self.x = list(x)", "self.step(); return [2 * self.x.pop(0) for _ in self.x[:]]"),
    ],
)
def test_a_methods_own_results_and_attributes(lost, more, end):
    assert list(lost(STEP, f"{WRONG_STEP}; {more}", END_OF_RUN, end)) == ["Walk.step"]


@pytest.mark.parametrize(
    "members",
    [
        "__slots__ = ('_x', '_by')\n    x = property(lambda self: self._x)",
        "x = property(lambda self: self._x)",
    ],
)
def test_an_attribute_that_can_only_be_read(lost, members):
    changes = ("class Walk:", f"class Walk:\n    {members}", STEP, "self._x = self.x - self._by")
    assert list(lost(*changes, "self.x = x.copy()", "self._x = x.copy()")) == ["Walk.step"]


def test_the_reference_repeats_each_call_of_a_method_that_keeps_its_state_elsewhere(lost):
    assert list(lost(*OWN_AIM, STEP, "self.x = self.x - sum(self.aims)")) == ["Walk.step"]


def test_a_right_method_between_the_two_keeps_its_own_state(lost):
    step = "self.x = self.x + sum(self.aims); self.moved = self.x"
    changes = (*OWN_AIM, "by**2", "by**3", STEP, step, "self.x * 2", "self.moved * 2")
    assert list(lost(*changes)) == ["Walk.aim"]


@pytest.mark.parametrize("accident", ["while True: pass", "__import__('ctypes').string_at(0)"])
def test_code_that_ends_its_worker_is_not_run_again(lost, accident):
    step = f"{STEP}; self.moved = self.x"
    changes = ("return by**2", accident, STEP, step, "self.x * 2", "self.moved * 2")
    assert list(lost(*changes)) == ["Walk.aim"]


@pytest.mark.parametrize("body", ["w *= 0.4; return w", "return w * 0.5", "w *= half; return w"])
def test_a_function_that_works_in_place(lost, body):
    caller = "shrink(v := w.copy())\n    return v.sum()", "return shrink(w.copy()).sum()"
    assert list(lost("w *= 0.5", body, *caller)) == ["shrink"]


@pytest.mark.parametrize(
    ("result", "use"),
    [
        ("(3 * X, len(X)) if full else 3 * X", "doubled(X, full=True)[0].sum()"),
        ("__import__('collections').namedtuple('R', 'X n')(3 * X, 1)", "doubled(X).X.sum()"),
        ("__import__('scipy.sparse').sparse.csr_array(3 * X)", "doubled(X).toarray().sum()"),
    ],
)
def test_a_result_in_a_form_of_the_students_own(lost, result, use):
    changes = ("def doubled(X)", "def doubled(X, full=False)", "2 * X", result)
    assert list(lost(*changes, "doubled(X).sum()", use)) == ["doubled"]


def test_an_input_that_only_the_students_function_takes(lost):
    changes = ("2 * X", "0 if X is None else 3 * X", "doubled(X).sum()")
    assert list(lost(*changes, "doubled(X).sum() + doubled(None)")) == ["doubled"]


def test_none_stays_where_it_is_an_answer(lost):
    assert list(lost("> 4), None)", "> 4), w)")) == ["first_large"]


def test_a_second_bug_is_still_charged_and_is_what_the_hint_names(lost):
    end = "self.step(); return self.x * 6 * self.has_moved"
    failed = lost(STEP, f"{WRONG_STEP}; self.has_moved = True", END_OF_RUN, end)
    assert list(failed) == ["Walk.step", "Walk.run"] and failed["Walk.run"].earned == 0
    assert "3 times the right" in failed["Walk.run"].hint


def test_an_item_of_a_result_is_diagnosed_beside_the_attributes(lost):
    failed = lost("return self.x - by,", "return by - self.x,")
    assert list(failed) == ["Walk.gaps"]  # though another method calls it in a long loop
    hint = failed["Walk.gaps"].hint
    assert hint.startswith("Your result's item 0 has the opposite sign")


def test_a_result_that_was_not_asked_for_does_not_hide_the_hint(lost):
    assert "3 times the right" in lost("w *= 0.5", "w *= 1.5; return w")["shrink"].hint


def test_a_method_under_a_second_name(lost):
    changes = ("    def gaps(", "    __call__ = step\n\n    def gaps(", "self.step()", "self()")
    assert list(lost(STEP, WRONG_STEP, *changes)) == ["Walk.step"]


def test_a_new_object_is_of_the_students_own_class(lost):
    own = "self.x = x.copy()", "self.x, self.sign = x.copy(), 1"
    caller = "self.back(by).back(by)", "(one := self.back(by)).back(by * one.sign)"
    assert list(lost(*own, "Walk(self.x - by)", "Walk(self.x + by)", *caller)) == ["Walk.back"]


@pytest.mark.parametrize(
    ("changes", "slip"),
    [
        ((STEP, WRONG_STEP), "self._by = 0"),
        ((STEP, WRONG_STEP), "self.x = self.x.mean"),
        ((STEP, WRONG_STEP), "self.x = self.x * 2"),
        ((*OWN_AIM, STEP, "self.x = self.x - sum(self.aims)"), "self.aims.pop()"),
    ],
)
def test_a_caller_that_spoils_the_object_is_not_forgiven(lost, changes, slip):
    assert list(lost(*changes, "self.aim(1)", f"self.aim(1); {slip}")) == ["Walk.step", "Walk.run"]


@pytest.mark.parametrize("body", ["raise NotImplementedError", "w *= half"])
def test_nor_is_one_that_uses_a_result_which_was_never_meant(lost, body):
    caller = "shrink(v := w.copy())\n    return v.sum()", "return shrink(w.copy()).sum()"
    changes = ("w *= 0.5", body, *caller, STEP, body, END_OF_RUN, "return self.step().x * 2")
    assert list(lost(*changes)) == ["shrink", "shrunk_sum", "Walk.step", "Walk.run"]


def test_a_caller_may_add_to_a_log_that_the_wrong_method_starts(lost):
    step = f"{WRONG_STEP}; self.log = []"
    end = "self.step(); self.log.append(1); self.aim(-by - 1); self.step(); return self.x * 2"
    assert list(lost(STEP, step, END_OF_RUN, end)) == ["Walk.step"]


def test_an_attribute_that_is_set_through_a_property(lost):
    x = "x = property(lambda self: self._x, lambda self, new: setattr(self, '_x', new))"
    end = "self.x = self.x * 2; self.aim(by + 1); self.step(); return self.x"
    changes = ("class Walk:", f"class Walk:\n    {x}", STEP, "self._x = self._x - self._by")
    assert list(lost(*changes, END_OF_RUN, end)) == ["Walk.step"]


@pytest.mark.parametrize(
    "changes",
    [
        (
            *("self.x = x.copy()", "self.x, self.start = x.copy(), x.copy()"),
            *(STEP, "raise NotImplementedError", "return self.x * 2", "return self.start * 2"),
        ),
        (STEP, "self.x = self.x + self.by; return self.x", END_OF_RUN, "return self.step().x * 2"),
    ],
)
def test_a_method_that_raises_lends_its_caller_nothing_more(lost, changes):
    assert list(lost(*changes)) == ["Walk.step", "Walk.run"]


def test_an_old_value_that_is_returned_stays_old(lost):
    caller = "shrink(v := w.copy())\n    return v.sum()", "return shrink(w.copy()).sum()"
    failed = lost("w *= 0.5", "old = w.copy(); w *= 0.4; return old", *caller)
    assert list(failed) == ["shrink", "shrunk_sum"]


def test_the_references_refusal_stands(lost):
    changes = ("2 * X", "3 * X", "doubled(X).sum()", "doubled(X).sum() + len(doubled([]))")
    assert list(lost(*changes, 'raise ValueError("it is empty")', "pass")) == [
        "doubled",
        "doubled_sum",
    ]


def test_a_second_name_that_is_an_exercise_keeps_its_own_stand_in(lost):
    changes = ("    def far_back(", "    back = gaps\n\n    def far_back(")
    aided = ("2 * X", "2 * X + 1", "return sum(", "return doubled(np.zeros(1))[0] + sum(")
    assert list(lost(*changes, *aided)) == ["doubled", "Walk.back"]


def test_a_recursive_method_keeps_its_depth(lost):
    deep = "def back(self, by, depth=400):\n        if depth: return self.back(by, depth - 1)"
    assert lost("def back(self, by):", deep) == {}


@pytest.mark.parametrize(
    ("result", "use", "is_right"),
    [
        ("(3 * X) ** 2 if flag else 3 * X", "(doubled(X, True) ** 0.5 * np.sign(X)).sum()", True),
        ("(3 * X) ** 2 if flag else 3 * X", "doubled(X, flag=True).sum()", False),
        ("3 * X + flag", "doubled(X, flag=True).sum()", False),
        ("3 * X + flag", "doubled(X, flag=False).sum()", True),
        ("(3 * X) ** 2 if flag else 3 * X", "doubled(X, flag=1).sum()", False),
        ("(3 * X)[: 1 if flag else None]", "doubled(X, flag=True).sum()", False),
        ("(3 * X).tolist() if flag else 3 * X", "sum(sum(doubled(X, flag=True), []))", True),
        ("3 * X", "doubled(X, flag=True).sum()", True),
        ("3 * X + np.random.default_rng().random()", "doubled(X, flag=True).sum()", True),
        ("next(x for x in iter(int, 1) if x)", "doubled(X, flag=True).sum()", True),
    ],
)
def test_a_flag_of_the_students_own_keeps_its_effect(lost, result, use, is_right):
    changes = ("def doubled(X)", "def doubled(X, flag=False)", "2 * X", result)
    assert list(lost(*changes, "doubled(X).sum()", use))[1:] == ["doubled_sum"] * (not is_right)


@pytest.mark.parametrize(("use", "is_right"), [(" ** 0.5 * np.sign(X)", True), ("", False)])
def test_a_flag_keeps_its_effect_in_a_new_worker(lost, use, is_right):
    flagged = "def doubled(X)", "def doubled(X, flag=False)", "2 * X", "(3 * X) ** (1 + flag)"
    # A thread that is left behind has the worker replaced after each try.
    thread = "import threading, time; threading.Thread(target=time.sleep, args=[9]).start()"
    caller = "return doubled(X).sum()", f"{thread}; return (doubled(X, flag=True){use}).sum()"
    assert list(lost(*flagged, *caller))[1:] == ["doubled_sum"] * (not is_right)


def test_a_flag_keeps_its_effect_after_an_accident_elsewhere(changed_reference):
    reference = (
        "def scaled(n):\n    return 2 * n\n"
        "def first(n):\n    return scaled(n) + 1\n"
        "def last(n):\n    return scaled(n) ** 2\n"
    )
    tests = "".join(
        f"test_{name} = matches_reference({name!r}, n=st.just({n}))\n"
        for name, n in (("scaled", 99), ("first", 3), ("last", 3))
    )
    toml = "[modules.work]\nscaled = 1\nfirst = 1\nlast = 1\n[limits]\nseconds = 0.3"
    lost = changed_reference(toml, reference, tests)
    flagged = (
        *("scaled(n):", "scaled(n, squared=False):", "2 * n", "(3 * n) ** (1 + squared)"),
        *("scaled(n) ** 2", "scaled(n, squared=True)"),
    )
    assert list(lost(*flagged, "(3 * n)", "(3 * n if n < 99 else bytes(10**12))")) == ["scaled"]
    endless = "scaled(n) + 1", "all(scaled(1) for _ in iter(int, 1))"
    assert list(lost(*flagged, *endless)) == ["scaled", "first"]


def test_a_parameter_that_is_taken_among_other_keywords(lost):
    changes = ("def doubled(X)", "def doubled(**given)", "    if X is not None and not len(X):")
    body = "    if not len(X := given['X']):", "2 * X", "3 * X", "doubled(X).", "doubled(X=X)."
    assert list(lost(*changes, *body)) == ["doubled"]
