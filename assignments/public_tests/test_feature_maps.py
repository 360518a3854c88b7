import numpy as np
from hypothesis import given

from autograder.testing import Formula, assert_close, checks

from .strategies import SPREAD, few, halves, points, vectors

TWO_POINTS = np.array([[2.0, 3.0], [-1.0, 0.5]])
BASIS = [Formula("lambda x: x[0] + x[1]"), Formula("lambda x: x[0] ** 3"), Formula("lambda x: 7.0")]
CUBES = Formula("lambda X: X ** 3")


@checks("apply_basis")
def test_three_basis_functions(student):
    """Each basis function fills one column."""
    assert_close(student.apply_basis(TWO_POINTS, BASIS), [[5, 8, 7], [-0.5, -1, 7]])


@checks("apply_basis")
@few
@given(X=points())
def test_columns_follow_the_basis(student, X):
    """Reversing the basis functions reverses the columns."""
    backwards = student.apply_basis(X, BASIS[::-1])
    assert_close(backwards, student.apply_basis(X, BASIS)[:, ::-1], what="the reversed result")


@checks("quadratic_map")
def test_quadratic_map_from_the_lecture(student):
    """The point (2, 3) becomes (2, 3, 4, 9, 6)."""
    assert_close(student.quadratic_map(TWO_POINTS), [[2, 3, 4, 9, 6], [-1, 0.5, 1, 0.25, -0.5]])


@checks("quadratic_map")
@few
@given(X=points())
def test_quadratic_map_treats_rows_alone(student, X):
    """A point gets the same features alone as in company."""
    alone = student.quadratic_map(X[:1])
    assert_close(alone, student.quadratic_map(X)[:1], what="the first point alone")


@checks("parking_map")
def test_parking_map_from_the_lecture(student):
    """Ten o'clock at 65 °F becomes (2, 5)."""
    assert_close(student.parking_map(np.array([[10.0, 65.0], [15.5, 90.0]])), [[2, 5], [3.5, 20]])


@checks("parking_map")
@few
@given(offsets=points())
def test_parking_map_folds_the_plane(student, offsets):
    """Early is like late, and cold is like hot."""
    mild_noon = np.array([12.0, 70.0])
    mirrored = student.parking_map(mild_noon - offsets)
    assert_close(mirrored, student.parking_map(mild_noon + offsets), what="the mirrored points")


@checks("circle_map")
def test_circle_map_from_the_lecture(student):
    """With the weights (1, 1, -1), the points (0, 0) and (2, -1) score -1 and 4."""
    features = student.circle_map(np.array([[0.0, 0.0], [2.0, -1.0]]))
    assert_close(features, [[0, 0, 1], [4, 1, 1]])


@checks("circle_map")
@few
@given(X=points())
def test_circle_map_ignores_direction(student, X):
    """Opposite points get the same features."""
    assert_close(student.circle_map(-X), student.circle_map(X), what="the result for -X")


@checks("fit_in_feature_space")
def test_fit_recovers_a_cubic(student):
    """Points on the curve 1 + 2 x³ give the weights (1, 4) on the feature x³ / 2."""
    X, y = np.array([[-1.0], [0.0], [1.0], [2.0]]), np.array([-1.0, 1.0, 3.0, 17.0])
    phi = Formula("lambda X: X ** 3 / 2")
    assert_close(student.fit_in_feature_space(X, y, phi), [1, 4], atol=1e-6)


@checks("fit_in_feature_space")
@few
@given(y=vectors(5), shift=halves)
def test_feature_fit_has_an_intercept(student, y, shift):
    """Adding a constant to every target changes only the intercept."""
    before = student.fit_in_feature_space(SPREAD, y, CUBES)
    change = student.fit_in_feature_space(SPREAD, y + shift, CUBES) - before
    assert_close(change, [shift, 0, 0], atol=1e-5, what="the change in the weights")


@checks("predict_in_feature_space")
def test_prediction_from_the_lecture(student):
    """With w = (3, -1, 2), a point whose features are (2, 5) scores 11."""
    X, w = np.array([[4.0, 10.0]]), np.array([3.0, -1.0, 2.0])
    assert_close(student.predict_in_feature_space(X, w, Formula("lambda X: X / 2")), [11])


@checks("predict_in_feature_space")
@few
@given(X=points(), w=vectors(3))
def test_prediction_is_linear_in_the_weights(student, X, w):
    """However curved the features are, doubling the weights doubles the predictions."""
    doubled = student.predict_in_feature_space(X, 2 * w, CUBES)
    assert_close(
        doubled, 2 * student.predict_in_feature_space(X, w, CUBES), what="the result for 2w"
    )
