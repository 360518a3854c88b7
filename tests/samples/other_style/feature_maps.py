"""A right sample submission, which imports an earlier module whole."""

import least_squares


def apply_basis(X, basis_functions):
    features = [[] for _ in X]
    for function in basis_functions:
        for i in range(len(X)):
            features[i].append(function(X[i]))
    return features


def quadratic_map(X):
    return [(a, b, a * a, b * b, a * b) for a, b in X]


def parking_map(X):
    return apply_basis(X, [lambda x: abs(12 - x[0]), lambda x: abs(70 - x[1])])


def circle_map(X):
    return [[row[2], row[3], 1] for row in quadratic_map(X)]


def fit_in_feature_space(X, y, phi):
    return least_squares.fit_least_squares(phi(X), y)


def predict_in_feature_space(X, w, phi):
    return least_squares.predict(phi(X), w)
