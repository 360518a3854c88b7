"""Classification by the sign of a linear model."""

import numpy as np
import pytest

from autograder.testing import assert_close, assert_equal, checks

from . import linear_recipes as recipes
from . import separability_cases
from .judges import (
    agree,
    agree_exactly,
    agree_on_weights,
    agree_roughly,
    assert_roughly,
)
from .mixed_cases import MIXED
from .patterns import EDGELESS, SORTED, repeated_row
from .strategies import (
    any_numbers,
    any_shape,
    drawn,
    floats,
    generic,
    inputs,
    ints,
)


@checks("sign", weight=4, gate=True)
@generic(recipes.nonzero_vector)
def test_sign_values(student, reference, args):
    """Positive entries give 1, and negative entries -1."""
    agree_roughly(student.sign, reference.sign, args)


@checks("sign")
@any_shape(recipes.nonzero_vector, SORTED)
def test_sign_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.sign, reference.sign, args)


@checks("sign")
@any_numbers(recipes.nonzero_vector)
def test_sign_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.sign, reference.sign, args)


@checks("sign")
def test_sign_of_zero(student):
    """Exactly zero gives 0."""
    assert_roughly(student.sign(floats([0, 2, -0.0, -3])), [0, 1, 0, -1])
    assert_roughly(student.sign(ints([0])), [0])
    assert_roughly(student.sign(floats([0, 0.5, 1])), [0, 1, 1])


@checks("sign")
def test_sign_of_tiny_entries(student):
    """However small an entry is, it keeps its sign."""
    assert_equal(student.sign(floats([1e-10, -1e-17, 1e-300, -1e-300, 5])), [1, -1, 1, -1, 1])


@checks("classify", weight=4, gate=True)
@generic(
    recipes.model_off_the_boundary,
    also=[(floats([[0.3, 0.5], [1.1, -0.2], [-0.7, 0.6], [0.9, 1.3]]), floats([0.05, -0.2, 0.15]))],
)
def test_classify_values(student, reference, args):
    """Each class is the sign of w · Aug(x)."""
    agree_roughly(student.classify, reference.classify, args)


@checks("classify")
@any_shape(recipes.model_off_the_boundary, SORTED)
def test_classify_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.classify, reference.classify, args)


@checks("classify")
@any_numbers(recipes.model_off_the_boundary)
def test_classify_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.classify, reference.classify, args)


@checks("classify")
def test_classify_on_the_boundary(student):
    """A point exactly on the boundary gets 0, and no other does."""
    assert_roughly(student.classify(ints([[1], [2]]), ints([-2, 0])), -1)
    assert_roughly(
        student.classify(floats([[2, 0], [3, 0], [0, 0]]), floats([2, -1, 3])), [0, -1, 1]
    )
    assert_roughly(student.classify(ints([[1], [2]]), ints([0, 0])), 0)
    on_a_line = ints([[1, 1], [4, -1], [-2, 3], [7, -3], [10, -5]])
    assert_roughly(student.classify(on_a_line, ints([-5, 2, 3])), 0)


@checks("classify")
def test_classify_ignores_the_length_of_w(student):
    """It gives the lecture's class, and a small score keeps its sign, even beside large ones."""
    X = ints([[1, -4], [1, 4]])
    for factor in (1, 1e-20, 1e-100):
        assert_equal(student.classify(X, factor * ints([2, -1, 3])), [-1, 1])
    assert_equal(student.classify(floats([[2**-12], [1000]]), floats([0, 1])), 1)


@checks("fit_classifier", weight=7, gate=True)
@generic(recipes.labelled_points)
def test_fit_classifier_values(student, reference, args):
    """The weights are least squares on labels of -1 and 1."""
    agree_roughly(student.fit_classifier, reference.fit_classifier, args)


@checks("fit_classifier")
@any_shape(recipes.labelled_points, [*EDGELESS, repeated_row])
def test_fit_classifier_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.fit_classifier, reference.fit_classifier, args)


@checks("fit_classifier")
@any_numbers(recipes.labelled_points, far=False)
def test_fit_classifier_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_weights(student.fit_classifier, reference.fit_classifier, args)


@checks("fit_classifier", weight=2)
@drawn(
    inputs(recipes.zero_one_labels),
    4,
    [
        (floats([[0], [1], [2], [4]]), floats([0, 0, 1, 1])),
        (floats([[0.5], [1], [2], [4]]), ints([1, 0, 1, 1])),
        (ints([[0], [1]]), ints([1, 0])),
    ],
)
def test_fit_classifier_zero_one_labels(student, reference, args):
    """Labels of 0 and 1 give the same weights as labels of -1 and 1."""
    agree_roughly(student.fit_classifier, reference.fit_classifier, args)


@checks("fit_classifier")
def test_fit_classifier_conditioning(student, reference):
    """It stays accurate up to a condition number of 1e3."""
    for X, y in recipes.barely_conditioned_cases():
        args = X, np.where(y > np.median(y), 1.0, -1.0)
        agree_on_weights(student.fit_classifier, reference.fit_classifier, args)


@checks("fit_classifier", weight=2)
def test_fit_classifier_refuses_other_labels(student):
    """It raises ValueError unless the labels are -1 and 1, or 0 and 1."""
    X = floats([[0], [1], [2], [4]])
    whole = [
        (1, 2),
        (-1, 0),
        (-1, 0, 1),
        (0, 1, 2),
        (-1, 1, 2),
        (-2, -1, 1),
        (0, 2),
        (-2, 2),
        (-2, 1),
    ]
    fractional = [(-1, 0, 1), (0, 0.5, 1), (-1, 0.5, 1), (0.5, 1), (-1.25, 1.25), (-0.5, 0.5)]
    for labels in [*map(ints, whole), *map(floats, fractional)]:
        with pytest.raises(ValueError):
            student.fit_classifier(X, np.resize(labels, len(X)))


@checks("accuracy", weight=3, gate=True)
@generic(recipes.predicted_and_true)
def test_accuracy_values(student, reference, args):
    """The accuracy is the fraction of predictions that equal their label."""
    agree_roughly(student.accuracy, reference.accuracy, args)


@checks("accuracy")
@any_shape(recipes.predicted_and_true, patterns=())
def test_accuracy_shapes(student, reference, args):
    """It works for every shape up to 60 rows."""
    agree_roughly(student.accuracy, reference.accuracy, args)


@checks("accuracy")
def test_accuracy_extremes(student):
    """All right is 1 and all wrong is 0, for integers and floats alike."""
    y = ints([1, -1, 1])
    assert_close(student.accuracy(y * 1.0, y), 1)
    assert_close(student.accuracy(-y, y * 1.0), 0)
    assert_close(student.accuracy(y, ints([1, 1, 1])), 2 / 3)


@checks("accuracy")
def test_accuracy_counts_zero_as_wrong(student):
    """A predicted 0 is wrong, whatever the label."""
    assert_roughly(student.accuracy(floats([0, 1, -1]), floats([1, 1, -1])), 2 / 3)
    assert_roughly(student.accuracy(ints([0, 1, -1]), ints([-1, 1, -1])), 2 / 3)
    assert_roughly(student.accuracy(ints([1, 0, 1]), ints([1, -1, -1])), 1 / 3)
    assert_roughly(student.accuracy(ints([0, 0]), ints([-1, 1])), 0)


@checks("decision_boundary", weight=4, gate=True)
@generic(recipes.line_and_abscissas)
def test_decision_boundary_values(student, reference, args):
    """Each x2 is where H(x1, x2) is zero."""
    agree_roughly(student.decision_boundary, reference.decision_boundary, args)


@checks("decision_boundary")
@any_shape(recipes.line_and_abscissas, [*EDGELESS, repeated_row])
def test_decision_boundary_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.decision_boundary, reference.decision_boundary, args)


@checks("decision_boundary")
@any_numbers(recipes.line_and_abscissas, also=MIXED["decision_boundary"])
def test_decision_boundary_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.decision_boundary, reference.decision_boundary, args)


def handles_integers(student):
    try:
        return np.allclose(student.decision_boundary(ints([1, 2, 2]), ints([0, 1])), [-0.5, -1.5])
    except TypeError:  # as from x2 /= w[2]
        return False


@checks("decision_boundary")
def test_decision_boundary_special_lines(student, reference):
    """The line may be steep, through the origin or level (on integers too), and w may be tiny."""
    for w in [[3, 0, 2], [0, 3, -2], [0, 0, 1], [1, 2, 1e-3], [2e-20, -1e-20, 4e-20]]:
        args = floats(w), floats([-1, 0, 2.5])
        agree(student.decision_boundary, reference.decision_boundary, args)
    if handles_integers(student):  # If not, it has paid for that in the test of numbers.
        assert_roughly(student.decision_boundary(ints([1, 0, 2]), ints([0, 1])), -0.5)


@checks("decision_boundary")
def test_decision_boundary_refuses_a_vertical_line(student):
    """It raises ValueError if w[2] is 0."""
    for w in [floats([1, 2, 0]), ints([0, 2, 0]), floats([1, 0, 0]), floats([0, 0, -0.0])]:
        with pytest.raises(ValueError):
            student.decision_boundary(w, floats([-1, 3]))


@checks("logistic_probability", weight=4, gate=True)
@generic(recipes.moderate_model)
def test_logistic_probability_values(student, reference, args):
    """Each probability is 1 / (1 + exp(-H(x)))."""
    agree_roughly(student.logistic_probability, reference.logistic_probability, args)


@checks("logistic_probability")
@any_shape(recipes.moderate_model, EDGELESS)
def test_logistic_probability_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.logistic_probability, reference.logistic_probability, args)


@checks("logistic_probability")
@any_numbers(recipes.moderate_model, also=MIXED["logistic_probability"], far=False)
def test_logistic_probability_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.logistic_probability, reference.logistic_probability, args, atol=1e-9)


@checks("logistic_probability")
def test_logistic_probability_extremes(student, reference):
    """The probabilities stay finite and right however large H is, of either sign."""
    X = floats([[-1000], [-750], [-40], [-16], [-11], [11], [16], [40], [750], [1000]])
    for args in [(X, floats([0, 1])), (X, ints([1000, 1000])), (X, floats([-250, 1]))]:
        agree(student.logistic_probability, reference.logistic_probability, args, atol=1e-9)


@checks("logistic_probability")
def test_logistic_probability_symmetry(student):
    """It is 1/2 on the boundary, and negating w swaps the two classes."""
    X, w = floats([[2, 0], [1, -1], [0, 0.5]]), floats([2, -1, 3])
    probabilities = student.logistic_probability(X, w)
    assert_roughly(probabilities[0], 0.5, what="the probability of the first point")
    assert_roughly(student.logistic_probability(X, -w), 1 - probabilities)


def check_separable(student, X, y):
    assert student.is_linearly_separable(X, y) == 1, (
        "Expected True: a hyperplane splits these classes"
    )


def check_inseparable(student, X, y):
    assert student.is_linearly_separable(X, y) == 0, "Expected False: these classes overlap"


@checks("is_linearly_separable", weight=4, gate=True)
@drawn(inputs(recipes.separable_and_nested), 4, separability_cases.GENERIC)
def test_is_linearly_separable_values(student, args):
    """Classes with a gap between them are separable, and one inside the other is not."""
    separable, nested = args
    check_separable(student, *separable)
    check_inseparable(student, *nested)


@checks("is_linearly_separable", weight=2)
def test_is_linearly_separable_narrow_gaps(student):
    """Classes are separable even when the gap is narrow, or least squares misses it."""
    for X, y in separability_cases.NARROW:
        check_separable(student, X, y)


@checks("is_linearly_separable")
def test_is_linearly_separable_overlaps(student):
    """XOR is not separable, nor are classes that share a point or alternate along a line."""
    for X, y in separability_cases.OVERLAPPING:
        check_inseparable(student, X, y)


@checks("is_linearly_separable")
def test_is_linearly_separable_unusual_sets(student):
    """It works for any shape up to 60 points, and for integers, duplicates and large numbers."""
    for X, y in separability_cases.UNUSUAL:
        check_separable(student, X, y)
