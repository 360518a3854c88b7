"""Known mistakes in the kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from prototypes import (
    box_kernel,
    laplace_kernel,
    linear_kernel,
    rbf_kernel,
)
from scipy.spatial.distance import cdist

from autograder.catalogue import mistake

Array = NDArray[Any]


def _gaps(X: Array, centers: Array) -> Any:
    return X[:, None, :] - centers[None, :, :]


@mistake("rbf_kernel", "Your kernel divides by 2σ². This course uses σ².", credit=0.5)
def rbf_two_sigma_squared(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, sigma * np.sqrt(2))


@mistake("rbf_kernel", "Your exponent divides by σ. It should divide by σ².", credit=0.5)
def rbf_sigma_not_squared(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, np.sqrt(sigma))


@mistake(
    "rbf_kernel", "Your exponent uses the distance. It should use the squared distance.", credit=0.5
)
def rbf_distance_not_squared(X: Array, centers: Array, sigma: float) -> Any:
    return np.exp(-cdist(X, centers) / sigma**2)


@mistake(
    "rbf_kernel",
    "Your exponent multiplies by σ². It should divide, so that a larger σ reaches farther.",
    credit=0.25,
)
def rbf_multiplies_by_sigma(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, 1 / sigma)


@mistake(
    "rbf_kernel", "Your kernel grows with distance. Check the sign of the exponent.", credit=0.25
)
def rbf_positive_exponent(X: Array, centers: Array, sigma: float) -> Any:
    return np.exp(cdist(X, centers, "sqeuclidean") / sigma**2)


@mistake(
    "rbf_kernel",
    "Differences in separate coordinates cancel each other in your kernel. Square each one "
    "before you add them up.",
    credit=0.25,
)
def rbf_sums_before_squaring(X: Array, centers: Array, sigma: float) -> Any:
    return np.exp(-(_gaps(X, centers).sum(axis=2) ** 2) / sigma**2)


@mistake(
    "rbf_kernel",
    "You compare the points with each other. Column j compares them with centers[j].",
    credit=0.25,
)
def rbf_ignores_centers(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, X, sigma)


@mistake(
    "rbf_kernel",
    "Your kernel has zeros on the diagonal when it is square. Unlike the Gaussian graph, a "
    "kernel keeps every entry.",
    edge=True,
)
def rbf_zero_diagonal(X: Array, centers: Array, sigma: float) -> Any:
    K = rbf_kernel(X, centers, sigma)
    return K * (1 - np.eye(len(X))) if len(X) == len(centers) else K


@mistake(
    "rbf_kernel",
    "When X holds integers, your kernel is cut to whole numbers. The result should not take its "
    "dtype from X.",
    edge=True,
)
def rbf_integer_dtype(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, sigma).astype(X.dtype)


@mistake(
    "rbf_kernel",
    "With one point or one centre your result loses an axis. It is always (n, p).",
    edge=True,
)
def rbf_squeezed(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, sigma).squeeze()


@mistake(
    "linear_kernel",
    "Your kernel is 1 too large, as if the points were augmented. These models have no intercept.",
    credit=0.5,
)
def linear_adds_one(X: Array, centers: Array) -> Any:
    return linear_kernel(X, centers) + 1


@mistake(
    "linear_kernel",
    "You multiply X by centers as it stands, which works only when p equals d and then uses its "
    "columns. Each centre is a row.",
)
def linear_centers_not_transposed(X: Array, centers: Array) -> Any:
    return X @ centers


@mistake(
    "linear_kernel",
    "You divide by the lengths of the vectors, which gives the cosine. This kernel is the plain "
    "dot product.",
    credit=0.25,
)
def linear_cosine(X: Array, centers: Array) -> Any:
    lengths = np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(centers, axis=1))
    return linear_kernel(X, centers) / lengths


@mistake(
    "linear_kernel",
    "You compare the points with each other. Column j compares them with centers[j].",
)
def linear_ignores_centers(X: Array, centers: Array) -> Any:
    return X @ X.T


@mistake(
    "linear_kernel",
    "With one point or one centre your result loses an axis. It is always (n, p).",
    edge=True,
)
def linear_squeezed(X: Array, centers: Array) -> Any:
    return linear_kernel(X, centers).squeeze()


@mistake(
    "laplace_kernel",
    "Your kernel uses the Euclidean distance. This one uses the ℓ1 distance.",
    credit=0.5,
)
def laplace_euclidean(X: Array, centers: Array, b: float) -> Any:
    return np.exp(-b * cdist(X, centers))


@mistake(
    "laplace_kernel",
    "Your kernel uses the squared Euclidean distance. This one uses the ℓ1 distance.",
    credit=0.25,
)
def laplace_squared_distance(X: Array, centers: Array, b: float) -> Any:
    return np.exp(-b * cdist(X, centers, "sqeuclidean"))


@mistake(
    "laplace_kernel", "Your exponent divides by b. Here b multiplies the distance.", credit=0.5
)
def laplace_divides_by_b(X: Array, centers: Array, b: float) -> Any:
    return laplace_kernel(X, centers, 1 / b)


@mistake(
    "laplace_kernel",
    "Differences in separate coordinates cancel each other in your kernel. Take absolute values "
    "before you add them up.",
    credit=0.25,
)
def laplace_sums_before_abs(X: Array, centers: Array, b: float) -> Any:
    return np.exp(-b * np.abs(_gaps(X, centers).sum(axis=2)))


@mistake(
    "laplace_kernel",
    "You add up signed differences, so your kernel can exceed 1. A distance uses their absolute "
    "values.",
    credit=0.25,
)
def laplace_no_abs(X: Array, centers: Array, b: float) -> Any:
    return np.exp(-b * _gaps(X, centers).sum(axis=2))


@mistake(
    "laplace_kernel",
    "When X holds integers, your kernel is cut to whole numbers. The result should not take its "
    "dtype from X.",
    edge=True,
)
def laplace_integer_dtype(X: Array, centers: Array, b: float) -> Any:
    return laplace_kernel(X, centers, b).astype(X.dtype)


@mistake(
    "box_kernel",
    "Your box reaches a whole width from its centre. It reaches half the width on each side.",
    credit=0.5,
)
def box_full_width(X: Array, centers: Array, width: float) -> Any:
    return box_kernel(X, centers, 2 * width)


@mistake(
    "box_kernel",
    "You give 1 when any one coordinate is close enough. Every coordinate must be.",
    credit=0.25,
)
def box_any_coordinate(X: Array, centers: Array, width: float) -> Any:
    return (np.abs(_gaps(X, centers)) <= width / 2).any(axis=2)


@mistake(
    "box_kernel",
    "Your region is a ball, which misses the corners of the box. Test each coordinate on its own.",
    credit=0.25,
)
def box_is_a_ball(X: Array, centers: Array, width: float) -> Any:
    return cdist(X, centers) <= width / 2


@mistake(
    "box_kernel",
    "You add up the gaps in all coordinates, which misses the corners of the box. Test each "
    "coordinate on its own.",
    credit=0.25,
)
def box_is_a_diamond(X: Array, centers: Array, width: float) -> Any:
    return cdist(X, centers, "cityblock") <= width / 2


@mistake(
    "box_kernel",
    "Your box has no lower edge: any point below the centre passes. The gap counts in both "
    "directions.",
    credit=0.25,
)
def box_one_sided(X: Array, centers: Array, width: float) -> Any:
    return (_gaps(X, centers) <= width / 2).all(axis=2)


@mistake(
    "box_kernel",
    "Half the width is rounded down to a whole number in your kernel. Check // against /.",
    credit=0.5,
)
def box_floor_division(X: Array, centers: Array, width: float) -> Any:
    return cdist(X, centers, "chebyshev") <= width // 2


@mistake(
    "box_kernel", "A point exactly on the edge of the box gets 0. The edge is included.", edge=True
)
def box_strict(X: Array, centers: Array, width: float) -> Any:
    return cdist(X, centers, "chebyshev") < width / 2


@mistake(
    "box_kernel",
    "Your box includes its lower edge but not its upper one. Both are included.",
    edge=True,
)
def box_half_open(X: Array, centers: Array, width: float) -> Any:
    gaps = _gaps(X, centers)
    return ((-width / 2 <= gaps) & (gaps < width / 2)).all(axis=2)


@mistake(
    "rbf_kernel",
    "Your kernel is wrong when sigma is tiny, as when a constant is added to the denominator. "
    "Sigma is never 0, so it needs no guard.",
    edge=True,
)
def rbf_guarded_width(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, np.sqrt(sigma**2 + 1e-8))


@mistake(
    "rbf_kernel",
    "When the first point lies on the first centre, your kernel is cut to whole numbers. NumPy "
    "takes the dtype from the first value in np.vectorize and np.apply_along_axis.",
    edge=True,
)
def rbf_dtype_of_first_value(X: Array, centers: Array, sigma: float) -> Any:
    return np.vectorize(lambda value: 1 if value == 1 else value)(rbf_kernel(X, centers, sigma))


_CENTRES_IN_ROWS = "Your result has a row for each centre. It should have a row for each point."


@mistake("rbf_kernel", _CENTRES_IN_ROWS, credit=0.75)
def rbf_transposed(X: Array, centers: Array, sigma: float) -> Any:
    return rbf_kernel(X, centers, sigma).T


@mistake("linear_kernel", _CENTRES_IN_ROWS, credit=0.75)
def linear_transposed(X: Array, centers: Array) -> Any:
    return linear_kernel(X, centers).T


@mistake("laplace_kernel", _CENTRES_IN_ROWS, credit=0.75)
def laplace_transposed(X: Array, centers: Array, b: float) -> Any:
    return laplace_kernel(X, centers, b).T


@mistake("box_kernel", _CENTRES_IN_ROWS, credit=0.75)
def box_transposed(X: Array, centers: Array, width: float) -> Any:
    return box_kernel(X, centers, width).T
