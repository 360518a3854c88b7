"""A right sample submission: plain loops, lists, and flipped eigenvectors."""

import math

import numpy as np


def pairwise_distances(X):
    rows = np.asarray(X).tolist()
    distances = []
    for a in rows:
        row = []
        for b in rows:
            squared = sum(u * u - 2 * u * v + v * v for u, v in zip(a, b, strict=True))
            row.append(math.sqrt(max(squared, 0)))
        distances.append(row)
    return distances


def epsilon_graph(X, epsilon):
    distances, n = pairwise_distances(X), len(X)
    return [[i != j and distances[i][j] <= epsilon for j in range(n)] for i in range(n)]


def knn_graph(X, n_neighbors):
    n = len(X)
    if n_neighbors < 1 or n_neighbors > n - 1:
        raise ValueError("bad number of neighbours")
    distances = pairwise_distances(X)
    W = [[0] * n for _ in range(n)]
    for i in range(n):
        # Ties go to the higher index.
        others = sorted((distances[i][j], -j) for j in range(n) if j != i)
        for _, negated in others[:n_neighbors]:
            W[i][-negated] = W[-negated][i] = 1
    return W


def gaussian_graph(X, sigma):
    distances, n = pairwise_distances(X), len(X)
    W = np.zeros((n, n))
    for i in range(n):
        for j in range(i):
            W[i, j] = W[j, i] = math.exp(-(distances[i][j] ** 2) / sigma**2)
    return W


def degree_matrix(W):
    n = len(W)
    return [[sum(W[i]) if i == j else 0 for j in range(n)] for i in range(n)]


def graph_laplacian(W):
    D, n = degree_matrix(W), len(W)
    return [[D[i][j] - W[i][j] for j in range(n)] for i in range(n)]


def spectral_embedding(W, k):
    # The Laplacian is positive semidefinite, so its singular vectors are eigenvectors.
    vectors, values, _ = np.linalg.svd(np.array(graph_laplacian(W), dtype=float))
    columns = [-vectors[:, j] for j in reversed(range(len(W))) if values[j] > 1e-8]
    if len(columns) < k:
        raise ValueError("not enough eigenvalues above zero")
    return np.column_stack(columns[:k])


def laplacian_eigenmap(X, k, make_graph):
    W = make_graph(X)
    return spectral_embedding(W, k=k)
