import numpy as np
from hypothesis import given

from autograder.testing import Formula, assert_close, assert_equal, checks

from .strategies import SPREAD, few, halves, matrices, points, vectors

YEARS = np.array([[0.0], [1.0], [2.0]])
TARGETS = np.array([1.0, 2.0, 6.0])
OVERSHOOT = Formula("lambda predictions, y: np.maximum(predictions - y, 0)")


@checks("augment")
def test_augment_two_points(student):
    """The point (2, 3) becomes (1, 2, 3)."""
    assert_equal(student.augment(np.array([[2.0, 3.0], [0.5, -4.0]])), [[1, 2, 3], [1, 0.5, -4]])


@checks("augment")
@few
@given(X=points())
def test_augment_treats_rows_alone(student, X):
    """A point gets the same row alone as in company."""
    assert_equal(student.augment(X[:1]), student.augment(X)[:1], what="the first point alone")


@checks("predict")
def test_predict_a_salary(student):
    """With w = (50000, 8000), five years of experience give 90000."""
    assert_close(student.predict(np.array([[5.0]]), np.array([50000.0, 8000.0])), [90000])


@checks("predict")
def test_predict_from_two_features(student):
    """With w = (2, -1, 3), the point (1, -4) gives -11."""
    X = np.array([[1.0, -4.0], [0.0, 0.0]])
    assert_close(student.predict(X, np.array([2.0, -1.0, 3.0])), [-11, 2])


@checks("predict")
@few
@given(X=points(), w=vectors(3))
def test_predictions_scale_with_the_weights(student, X, w):
    """Doubling the weights doubles the predictions."""
    assert_close(student.predict(X, 2 * w), 2 * student.predict(X, w), what="the result for 2w")


@checks("square_loss")
def test_square_loss_from_the_lecture(student):
    """For the label 1, predicting 10 costs 81 and predicting -9 costs 100."""
    assert_close(student.square_loss(np.array([10.0, -9.0]), np.ones(2)), [81, 100])


@checks("square_loss")
@few
@given(a=vectors(3), b=vectors(3))
def test_square_loss_is_symmetric(student, a, b):
    """Too high costs the same as too low."""
    swapped = student.square_loss(b, a)
    assert_close(swapped, student.square_loss(a, b), what="the loss with its arguments swapped")


@checks("absolute_loss")
def test_absolute_loss_of_two_predictions(student):
    """For the label 1, predicting 10 costs 9 and predicting -9 costs 10."""
    assert_close(student.absolute_loss(np.array([10.0, -9.0]), np.ones(2)), [9, 10])


@checks("absolute_loss")
@few
@given(a=vectors(3), b=vectors(3))
def test_absolute_loss_is_symmetric(student, a, b):
    """Too high costs the same as too low."""
    swapped = student.absolute_loss(b, a)
    assert_close(swapped, student.absolute_loss(a, b), what="the loss with its arguments swapped")


@checks("empirical_risk")
def test_risk_of_overshooting(student):
    """Predicting (3, 4, 5) for (1, 2, 6) overshoots by 4/3 on average."""
    assert_close(student.empirical_risk(YEARS, TARGETS, np.array([3.0, 1.0]), OVERSHOOT), 4 / 3)


@checks("empirical_risk")
@few
@given(X=matrices(3, 2), y=vectors(3), w=vectors(3))
def test_risk_ignores_repetition(student, X, y, w):
    """Listing every example twice leaves the risk as it was."""
    twice = student.empirical_risk(np.tile(X, (2, 1)), np.tile(y, 2), w, OVERSHOOT)
    assert_close(twice, student.empirical_risk(X, y, w, OVERSHOOT), what="the risk of two copies")


@checks("fit_least_squares")
def test_line_through_three_points(student):
    """The best line through (0, 1), (1, 2) and (2, 6) is 0.5 + 2.5 x."""
    assert_close(student.fit_least_squares(YEARS, TARGETS), [0.5, 2.5], atol=1e-6)


@checks("fit_least_squares")
@few
@given(y=vectors(5), shift=halves)
def test_shifted_targets_move_the_intercept(student, y, shift):
    """Adding a constant to every target changes only the intercept."""
    change = student.fit_least_squares(SPREAD, y + shift) - student.fit_least_squares(SPREAD, y)
    assert_close(change, [shift, 0, 0], atol=1e-5, what="the change in the weights")
