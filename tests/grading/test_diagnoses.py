import copy
import itertools

import numpy as np
import pandas as pd
import pytest

from autograder.grading.diagnoses import diagnose, tables
from autograder.grading.diagnoses.evidence import Evidence, Response, Sample
from autograder.grading.diagnoses.parameters import other_value
from autograder.grading.diagnoses.properties import broken_properties
from autograder.grading.diagnoses.values import lost_digits

RNG = np.random.default_rng(0)
CALLS = [
    {"X": RNG.normal(0, 3, (n, d)), "lam": RNG.uniform(0.2, 3)}
    for n, d in [(3, 2), (4, 3), (5, 2), (6, 4), (7, 3), (3, 3), (8, 2), (5, 5), (2, 2), (9, 4)]
]
COUNTER = itertools.count(1)


def asking(function):
    def ask(_sample, arguments):
        try:
            return Response(function(**copy.deepcopy(arguments)))
        except Exception as error:
            return Response(raised=type(error).__name__)

    return ask


def hint(wrong, right, calls=CALLS, rules=None, ordinary=False, **options):
    student, reference = asking(wrong), asking(right)
    samples = [Sample(c, student(None, c), reference(None, c), ordinary=ordinary) for c in calls]
    return diagnose(Evidence(samples, student, reference, **options), rules)


def f(X, lam):
    return np.mean(X**3, axis=1) / (1 + lam) + lam


def table(X, lam):
    return pd.DataFrame(X * lam, index=np.arange(len(X)) + 10).mask(X > 3)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda X, lam: None, "returns None"),
        (lambda X, lam: X, "returns X as it was given"),
        (lambda X, lam: np.zeros(len(X)), "only the value 0"),
        (lambda X, lam: f(X, lam) + next(COUNTER), "another answer"),
        (lambda X, lam: f(X, lam)[:, None], "column of shape (n, 1)"),
        (lambda X, lam: f(X, lam)[::-1], "reverse order"),
        (lambda X, lam: f(X, lam)[:-1], "lacks its last entry"),
        (lambda X, lam: f(X, lam).sum(), "into one number"),
        (lambda X, lam: -f(X, lam), "opposite sign"),
        (lambda X, lam: 2 * f(X, lam), "always 2 times"),
        (lambda X, lam: 2 * f(X, lam)[:, None], "shape is wrong too"),
        (lambda X, lam: f(X, lam) + 0.5, "always 0.5 too large"),
        (lambda X, lam: f(X, lam) * X.shape[1], "as a sum is to a mean, with n = X.shape[1]"),
        (lambda X, lam: f(X, lam).round(2), "rounded to 2 decimals"),
        (lambda X, lam: f(X, lam).astype(int), "cut to whole numbers"),
        (lambda X, lam: f(X, lam).clip(0), "values below 0"),
        (lambda X, lam: f(X.T, lam), "other axis of X"),
        (lambda X, lam: f(X, 1.0), "Changing lam had no effect"),
        (lambda X, lam: f(X, lam / 2), "if lam were lam / 2"),
        (lambda X, lam: f(X, 1 / lam), "if lam were 1 / lam"),
        (lambda X, lam: f(X, 1 / lam)[:, None], "1 / lam. Check how lam enters the docstring's"),
        (lambda X, lam: np.exp(99 + np.abs(X[:, 0] * lam)), "blows up"),
        (lambda X, lam: f(X, lam) * np.nan, "holds NaN"),
        (lambda X, lam: np.r_[f(X, lam)[:-1], 0], "only in its last entry"),
        (lambda X, lam: f(X, lam) / X.std(), "not the right scale"),
        (lambda X, lam: np.sin(X) * lam, "(X.shape[0], X.shape[1]), where it should have shape"),
        (lambda X, lam: f(X, lam) + (X.T @ X.T if len(X) != len(X.T) else 0), "X is not square"),
        (lambda X, lam: f(X, lam)[X[:, 0] > 0], "only some of the right entries"),
        (lambda X, lam: f(X, lam + 1e-3), "close, but not close enough"),
    ],
)
def test_a_slip_is_described(wrong, said):
    calls = [*CALLS, *({**call, "X": call["X"] + 1} for call in CALLS)]
    assert said in hint(wrong, f, calls)


@pytest.mark.parametrize(
    ("wrong", "right", "said"),
    [
        (lambda X, lam: X.argmax(1) + 1, lambda X, lam: X.argmax(1), "indices start at 0"),
        (lambda X, lam: (X, lam), lambda X, lam: (lam, X), "not in the order"),
        (
            lambda X, lam: (X, lam**2),
            lambda X, lam: (X, lam),
            "Item 1 of your result is the square",
        ),
        (lambda X, lam: (X * lam, 3), lambda X, lam: X * lam, "only its item 0"),
        (lambda X, lam: np.sin(X) @ X.T, lambda X, lam: X @ X.T, "right answer is symmetric"),
        (lambda X, lam: 3 * np.sin(X * 2 * lam), lambda X, lam: np.sin(X * lam), "its scale"),
        (lambda X, lam: X.T.reshape(X.shape) * lam, lambda X, lam: X * lam, "as by a reshape"),
        (lambda X, lam: X.sum(1).cumsum(), lambda X, lam: X.sum(1), "running total"),
        (lambda X, lam: (X**3).cumsum(1), lambda X, lam: X**3, "total along each row"),
        (lambda X, lam: (X * lam).T, lambda X, lam: X * lam, "transpose"),
        (lambda X, lam: X[:-1].sum(0), lambda X, lam: X.sum(0), "last row of X were not there"),
        (lambda X, lam: X[:, -1], lambda X, lam: X.sum(1), "only the last column of X"),
        (lambda X, lam: np.abs(X.sum(1)), lambda X, lam: np.abs(X).sum(1), "cut to one column"),
        (lambda X, lam: X.var() + lam * X.max(), lambda X, lam: X.var() + lam, "With lam = 0"),
        (lambda X, lam: X.max() + lam, lambda X, lam: X.var() + lam, "whatever lam is"),
        (lambda X, lam: f(X - X.mean(0), lam), f, "if the columns of X were centred"),
        (lambda X, lam: f((X - X.mean(0)) / X.std(0), lam), f, "of X were standardised"),
        (lambda X, lam: (X**2).mean(0), lambda X, lam: X.var(0), "centred beforehand"),
        (lambda X, lam: X.sum(), lambda X, lam: abs(X).sum(), "no negative numbers in X"),
        (lambda X, lam: X.var() + np.sin(X[0, 0] * 9), lambda X, lam: X.var(), "reverse order"),
        (lambda X, lam: X * 0 + X[:, :1] ** 3, lambda X, lam: X, "same numbers in every column"),
        (lambda X, lam: np.tanh(X / 9), lambda X, lam: X**3, "rise and fall with"),
        (lambda X, lam: X * (X > 1), lambda X, lam: X, "is 0 in every wrong entry"),
        (lambda X, lam: np.exp(X / len(X)), lambda X, lam: np.exp(X), "a power that depends"),
        (lambda X, lam: X.sum() / len(X.T), lambda X, lam: X.sum() / len(X), "[0] / X.shape[1]"),
        (lambda X, lam: {}[lam], lambda X, lam: int("x"), "raise ValueError, it raises KeyError"),
        (lambda X, lam: table(X, lam)[::-1], table, "right rows in another order"),
        (lambda X, lam: table(X, lam).reset_index(drop=True), table, "not the right row labels"),
        (lambda X, lam: table(X, lam).fillna(0), table, "where they should be missing"),
        (lambda X, lam: table(X, lam).to_numpy(), table, "must be in a DataFrame"),
        (lambda X, lam: table(X, lam) * 100, table, "100"),
    ],
)
def test_other_kinds_of_result(wrong, right, said):
    assert said in hint(wrong, right, [*CALLS, {"X": np.array([[0.5], [-1.5]]), "lam": 0.7}])


def test_a_solver_that_stops_early_is_not_only_told_to_look_at_its_columns():
    def descend(X, lam, steps=1):
        A, w = X.T @ X + lam * np.eye(len(X.T)), np.zeros(len(X.T))
        target, rate = X.sum(0), 1 / np.linalg.norm(A, 2)
        for _ in range(steps):
            w -= rate * (A @ w - target)
        return w

    calls = [*CALLS, {"X": np.array([[0.5], [-1.5]]), "lam": 0.7}]
    assert "need more steps" in hint(descend, lambda X, lam: descend(X, lam, 3000), calls)


@pytest.mark.parametrize(
    ("value", "right", "said"),
    [
        (np.float32([0.1, 2]), [0.1, 2], "as in float32"),
        ([0.333333, 2], [1 / 3, 2], "rounded to 6 decimals"),
        ([0.1 + 1e-9, 2], [0.1, 2], ""),
        ([np.inf, 0.5], [np.inf, 0.5], ""),
        (1234569, 1234570, ""),
        ("text", 1, ""),
    ],
)
def test_lost_digits(value, right, said):
    found = lost_digits(value, right)
    assert said in found and bool(found) == bool(said)


def test_more_steps_are_not_suggested_for_a_result_that_is_not_on_its_way():
    calls = [*CALLS, {"X": np.array([[0.5], [-1.5]]), "lam": 0.7}]
    said = hint(lambda X, lam: np.abs(X).sum(), lambda X, lam: np.abs(X.sum(1)).sum(), calls)
    assert "cut to one column" in said and "steps" not in said


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda X, lam: [X[-1] ** 2] * len(X), "Every row of your result is what the last one"),
        (lambda X, lam: X[:, :1] ** 2 + 0 * X, "Every column of your result is what the first"),
        (lambda X, lam: np.cumsum(X, axis=0) ** 2, "right in its first row"),
        (lambda X, lam: np.cumsum(X, axis=1) ** 2, "right in its first column"),
    ],
)
def test_a_slip_in_a_loop(wrong, said):
    assert said in hint(wrong, lambda X, lam: X**2)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda a, b: (a / 3 + b / 7).astype(b.dtype), "when b holds integers"),
        (lambda a, b: (a / 3 + b / 7).astype((a + b).dtype), "when a and b hold integers"),
    ],
)
def test_only_the_integers_that_matter_are_named(wrong, said):
    calls = [{"a": np.array([1]), "b": np.array([1])}, {"a": np.ones(1), "b": np.ones(1)}]
    assert said in hint(wrong, lambda a, b: a / 3 + b / 7, calls)


def test_the_sign_of_one_faulty_number_among_others_is_not_remarked_on():
    def right(X, lam):
        return np.sin(X[0]), 2 + np.sin(X.sum())

    assert "negative" not in hint(lambda X, lam: (np.cos(X[1]), np.sin(X.sum() * 3)), right)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda X, phi: phi(X @ X.T).sum(1), "It got an array of shape (3, 3), where X has"),
        (lambda X, phi: phi(X + 1).sum(1), "did you apply phi to X or its rows. Check"),
        (lambda X, phi: phi(phi(X)).sum(1), "you applied phi to its own result"),
        (lambda X, phi: np.array([phi(x).prod() for x in X]), ""),
        (lambda X, phi: phi(X[::-1]).prod(1), ""),
    ],
)
def test_a_function_that_is_passed_in_is_watched(wrong, said):
    calls = [{"X": call["X"], "phi": np.sin} for call in CALLS]
    found = hint(wrong, lambda X, phi: phi(X).sum(1), calls)
    assert said in found and ("you appl" in found) == bool(said)


TIED = [{"w": np.array(w), "t": 2.0} for w in ([1.0, 2, 2], [2.0, 0.5, -2], [0.0, 2.5, 2, 0.75])]


@pytest.mark.parametrize(
    ("wrong", "right", "said"),
    [
        (lambda w, t: w < t, lambda w, t: w <= t, "if t were the least bit smaller"),
        (lambda w, t: w <= t, lambda w, t: w < t, "if t were the least bit larger"),
        (lambda w, t: np.where(w < 0, -t, t), lambda w, t: t * np.sign(w), "exact cases: a 0"),
        (
            lambda w, t: np.argsort(abs(w), kind="stable")[-1] * t,
            lambda w, t: np.argsort(-abs(w), kind="stable")[0] * t,
            "a tie, a duplicate",
        ),
    ],
)
def test_a_fault_in_an_exact_case_is_told_apart(wrong, right, said):
    assert said in hint(wrong, right, TIED)


def test_labels_that_lose_their_meaning_show_no_exact_case():
    calls = [{"a": np.array([1, 1, -1]), "b": np.array([1, -1, b])} for b in (1, -1)]
    said = hint(lambda a, b: np.sum(a == b) ** 2 + (a == b)[0], lambda a, b: np.mean(a == b), calls)
    assert "tiny" not in said


def test_exchanged_arguments_of_a_passed_function_are_noticed():
    calls = [{"X": call["X"], "loss": lambda a, b: a - 2 * b} for call in CALLS]
    said = hint(lambda X, loss: loss(X**2, X), lambda X, loss: loss(X, X**2), calls)
    assert "loss took its arguments in the other order" in said


def test_a_diagonal_of_zeros_does_not_locate_a_fault():
    def right(X, lam):
        return np.abs(X[:, :1] - X[:, 0])

    assert "diagonal" not in hint(lambda X, lam: np.triu(right(X, lam) ** 2), right)


def test_a_small_slip_is_seen_though_one_input_magnifies_it():
    calls = [*CALLS, {**CALLS[0], "lam": -0.99}]
    assert "mostly within 1%" in hint(lambda X, lam: f(X, lam + 1e-3), f, calls)


def test_signs_are_not_blamed_where_only_the_easy_inputs_are_positive():
    easy = [{"X": np.abs(call["X"][:, :1])} for call in CALLS]
    calls = [*easy, *({"X": call["X"]} for call in CALLS)]
    said = hint(lambda X: X[:, 0] * np.sin(X).prod(1), lambda X: X[:, 0] * np.sin(X).sum(1), calls)
    assert "negative" not in said


def test_a_fault_is_traced_to_an_option():
    def right(X, lam):
        return {"your self.w": np.tan(X) * (lam or 1)}

    def wrong(X, lam):
        return right(X + np.cos(X * lam) if lam else X, lam)

    calls = [*CALLS, {**CALLS[0], "lam": None}]
    assert "With lam = None, your result was right" in hint(wrong, right, calls)


def test_order_is_not_blamed_where_it_matters_to_the_right_result():
    def first(X, lam):
        return X[0, 0] ** 3 + X.var()

    assert "order" not in hint(lambda X, lam: first(X, lam) + np.sin(X[0, 0] * 9), first)


def test_an_input_is_not_simplified_beyond_what_the_tests_use():
    assert "cut to" not in hint(lambda X, lam: abs(X.sum(1)), lambda X, lam: abs(X).sum(1))


def test_a_vector_is_tried_in_other_forms():
    calls = [{"w": call["X"].ravel()} for call in CALLS]
    assert "entry of w were not there" in hint(lambda w: w[1:].sum(), lambda w: w.sum(), calls)
    assert "first entry of w were 0" in hint(
        lambda w: w[1:].sum() / len(w), lambda w: w.mean(), calls
    )
    said = hint(lambda w: w[-1] / w[0], lambda w: w[0] / w[1], calls)
    assert "last entry of w came first" in said


def test_an_edge_case_does_not_hide_what_holds_on_ordinary_inputs():
    samples = [Sample(c, Response(2 * f(**c)), Response(f(**c)), ordinary=True) for c in CALLS]
    edge = Sample(CALLS[0], Response(np.zeros(3)), Response(f(**CALLS[0])))
    said = diagnose(Evidence([*samples, edge]))
    assert "always 2 times" in said and "Special cases may differ" in said


@pytest.mark.parametrize(
    ("change", "said"), [(lambda lam: lam / 2, "lam were lam / 2"), (lambda lam: 1.0, "no effect")]
)
def test_a_call_that_leaves_a_default_hides_no_fault_in_that_parameter(change, said):
    calls = [*CALLS, {"X": CALLS[0]["X"]}]
    assert said in hint(lambda X, lam=1.0: f(X, change(lam)), lambda X, lam=1.0: f(X, lam), calls)


def test_a_failure_on_integers_is_confirmed_with_floats():
    def halve(x):
        x /= 2
        return x

    calls = [{"x": np.array([1.0, 2.0])}, {"x": np.array([1, 2])}]
    assert "when x holds integers" in hint(halve, lambda x: x / 2, calls)
    assert hint(lambda x: x / 2 + (x[0] < 1.5) * x[::-1] ** 3, lambda x: x / 2, calls) == ""


@pytest.mark.parametrize(
    "wrong",
    [
        f,
        lambda X, lam: f(X, lam) + 1e-9,
        lambda X, lam: f(X, lam) + np.cos(X.sum(1) * lam) * 9,
        lambda X, lam: f(X, lam) * (2 if len(X) < 9 else 3) + (len(X) == 8) * X[:, 0],
    ],
)
def test_nothing_is_said_that_did_not_hold_on_every_input(wrong):
    assert hint(wrong, f) == ""


def test_one_number_proves_no_factor():
    assert hint(lambda X, lam: 3.0, lambda X, lam: 1.5, CALLS[:1]) == ""


def test_signs_are_not_blamed_where_right_answers_vary():
    assert "sign" not in hint(lambda X, lam: -f(X, lam), f, unique=False)


@pytest.mark.parametrize(
    "value", ["text", {1: 2}, [[1], [2, 3]], np.zeros((0, 3)), np.ones((2, 2, 2)), 10**400, 1j, ()]
)
@pytest.mark.parametrize("right", [f, table, lambda X, lam: (X, lam), lambda X, lam: lam])
def test_no_result_is_too_odd_for_the_rules(value, right):
    assert "times the right" not in hint(lambda X, lam: value, right, CALLS[:3])


def test_a_single_result_of_zeros_points_at_a_shortcut():
    assert "nothing but 0" in hint(lambda X, lam: f(X, lam) * (len(X) != 2), f)


def test_a_count_that_never_varies_is_not_told_from_a_constant():
    calls = [{"X": RNG.normal(size=(5, 3)), "lam": 1.0} for _ in range(6)]
    said = hint(lambda X, lam: 3 * f(X, lam), f, calls)
    assert "always 3 times the right one. Check your constants, and any count" in said


def test_zeros_for_a_single_row_are_not_taken_for_a_factor_of_n_minus_1():
    calls = [*CALLS, *({**call, "X": call["X"][:1]} for call in CALLS)]
    said = hint(lambda X, lam: f(X, lam) * (len(X) > 1), f, calls)
    assert said and "divide by" not in said


def test_the_other_axis_is_blamed_only_where_the_result_is_wrong():
    def right(X, lam):
        if X.shape[0] < X.shape[1]:
            raise ValueError
        return f(X, lam)

    said = hint(lambda X, lam: f(X.T if len(X) == len(X.T) else X, lam), right)
    assert said.startswith("Wherever it is wrong, your function works along the other axis of X")


def test_a_fault_on_square_inputs_is_told_apart():
    calls = [*CALLS, *({"X": RNG.normal(size=(n, n)), "lam": 1.5} for n in (4, 6, 7))]
    said = hint(lambda X, lam: f(X, lam) + (len(X) == len(X.T)) * np.sin(X[:, 0]), f, calls)
    assert said.endswith("just those where X is square.")


def test_a_property_of_one_item_is_said_of_that_item():
    said = hint(lambda X, lam: (np.sin(9 * X[:, 0]), lam), lambda X, lam: (np.sort(X[:, 1]), lam))
    assert "item 0 of the right answer is in ascending order" in said


@pytest.mark.parametrize(("wrong", "blamed"), [(f, True), (lambda X, lam: X.shape + 1, False)])
def test_the_class_of_a_refusal_is_not_blamed_in_code_that_always_raises(wrong, blamed):
    def right(X, lam):
        if lam is None:
            raise ValueError
        return f(X, lam)

    said = hint(wrong, right, [*CALLS, {**CALLS[0], "lam": None}])
    assert ("should raise ValueError, it raises TypeError" in said) == blamed


def test_nan_that_comes_from_the_input_is_not_blamed_on_arithmetic():
    calls = [{**call, "X": np.where(call["X"] > 2, np.nan, call["X"])} for call in CALLS]
    said = hint(lambda X, lam: X.mean() * lam, lambda X, lam: np.nanmean(X) * lam, calls)
    assert "X has missing values" in said and "0 / 0" not in said


def test_a_table_with_columns_of_several_dtypes():
    def scaled(by):
        return lambda X, lam: pd.DataFrame({"m": by * X[:, 0], "ok": X[:, 1] > 0, "name": "a"})

    assert hint(scaled(60), scaled(1)).startswith("Column 'm' of your result is always 60 times")


def test_a_result_that_may_be_none():
    def largest(start):
        return lambda X, lam: start + int(X[:, 0].argmax()) if len(X) > 3 else None

    assert "1 too large" in hint(largest(1), largest(0))


@pytest.mark.parametrize(("factor", "blamed"), [(0, True), (1, False)])
def test_signs_are_blamed_only_if_nothing_else_is_wrong(factor, blamed):
    def wrong(X, lam):
        return X * np.sign(X[0]), lam + factor * np.sin(X[0, 0])

    assert ("wrong signs" in hint(wrong, lambda X, lam: (X, lam))) == blamed


def test_a_yes_or_no_that_sticks_is_not_blamed_on_an_unused_parameter():
    calls = [{"words": ["a"] * n} for n in (1, 2, 3, 30, 4, 5, 6, 7)]
    said = hint(lambda words: len(words) > 20, lambda words: len(words) > 2, calls)
    assert "no effect" not in said


def test_a_result_that_has_shrunk_to_nothing_is_not_blamed_on_unused_parameters():
    def kept(X, lam):
        weights = np.maximum(np.abs(X[:, 0]) - lam, 0)
        return np.flatnonzero(weights), weights

    assert "no effect" not in hint(lambda X, lam: kept(X, 99 * lam), kept)


def test_a_parameter_that_the_tests_vary_is_named_before_one_that_they_do_not():
    def right(width, steps):
        return np.pi // (width / 2**steps) * width / 2**steps

    calls = [{"width": 4.0, "steps": steps} for steps in range(2, 20)]
    said = hint(lambda width, steps: right(width, steps - 1), right, calls)
    assert "if steps were steps - 1" in said


def test_another_value_is_not_named_where_it_only_switches_a_limit_off():
    def right(text, depth):
        return text[:depth] + "." if depth >= 0 else text

    def wrong(text, depth):
        return text if depth else "."

    calls = [{"text": "abcdefgh"[: 3 + n % 5], "depth": n % 3} for n in range(9)]
    assert "-depth" not in hint(wrong, right, calls)


def test_one_infinite_number_has_not_blown_up():
    said = hint(lambda X, lam: np.inf if lam > 1 else lam, lambda X, lam: lam)
    assert "starting value" in said


def test_a_label_that_fits_another_value_by_chance_is_not_explained_by_it():
    def right(loss, target):
        return "underfit" if loss > target else "overfit"

    calls = [{"loss": 1.0 + n / 10, "target": 0.95 + n / 20} for n in range(4)]
    assert hint(lambda loss, target: "overfit", right, calls, [other_value]) == ""


def listing(X, lam):
    return pd.DataFrame({"name": [f"row {i}" for i in range(len(X))], "a": X[:, 0], "b": X[:, 1]})


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t[1:].reset_index(drop=True), "only right rows, but not all"),
        (lambda t: pd.concat([t[-1:], t], ignore_index=True), "all the right rows, and others"),
        (lambda t: t[::-1].reset_index(drop=True), "the right rows in another order"),
        (lambda t: t[::-1].set_axis(t.index + 50), "the right rows in another order"),
        (lambda t: t.assign(name="x", b=t.a**3), "only in column 'name' and column 'b'."),
        (lambda t: t.assign(b=0)[::-1], "only in column 'b' and the order of its rows."),
    ],
)
def test_rows_that_are_numbered_afresh_are_known_by_their_contents(change, said):
    rules = (tables.labels, tables.other_rows, tables.only_some_columns)
    assert said in hint(lambda X, lam: change(listing(X, lam)), listing, rules=rules)


def test_rows_are_not_matched_by_content_where_that_says_nothing():
    def totals(X, lam):
        return pd.DataFrame({"total": 2000 + lam * X[:, 0]})

    def by_name(X, lam):
        return listing(X, lam).set_index("name")["a"]

    assert "rounded to 2 decimals" in hint(lambda X, lam: totals(X, lam).round(2), totals)
    assert "right rows" not in hint(lambda X, lam: by_name(X, lam)[1:].rename(str.upper), by_name)


def test_a_tables_wrong_columns_are_named_and_not_counted():
    def wider(X, lam):
        return listing(X, lam).assign(c=lam * X[:, 0])

    said = hint(lambda X, lam: wider(X, lam).assign(b=X[:, 0] ** 3, c=np.sin(lam * X[:, 1])), wider)
    assert said == "Your result is wrong only in column 'b' and column 'c'."


def test_a_result_of_one_is_no_sign_where_none_is_negative():
    assert "signs" not in hint(lambda X, lam: 1.0 * (len(X) > 2), lambda X, lam: lam * (len(X) > 2))


def test_a_result_that_ignores_shifts_and_scales_still_depends_on_its_data():
    def skew(X, lam):
        return np.mean(((X - X.mean()) / X.std()) ** 3) + lam

    assert "no effect" not in hint(skew, f)


def test_a_first_entry_that_never_varies_is_no_sign_of_a_loop():
    def starting_at_one(power):
        return lambda X, lam: np.r_[1, np.abs(X[:, 0]) ** power + X[:, 1]]

    assert "first entry" not in hint(starting_at_one(2), starting_at_one(1))


def test_a_missing_value_is_not_a_negative_one():
    def gapped(X, lam):
        return np.r_[np.nan, X[1:, 0] ** 4]

    assert hint(gapped, lambda X, lam: X[:, 0] ** 2, rules=[broken_properties]) == ""


def test_arithmetic_is_not_blamed_for_nan_where_right_results_have_it_too():
    def lagged(by):
        return lambda X, lam: pd.Series(X[:, 0]).shift(by + (len(X) > 3))

    assert "0 / 0" not in hint(lagged(1), lagged(0), ordinary=True)
