from datetime import timedelta
from graphlib import TopologicalSorter

import numpy as np
import pytest
from hypothesis import find, given, settings

from autograder.testing.strategies import (
    frames,
    generators,
    graphs,
    labels,
    matrices,
    regression_problems,
    series,
    vectors,
)

seeded = settings(max_examples=30, derandomize=True, database=None, deadline=None)


@seeded
@given(matrices(), vectors(), vectors(), vectors("d"), labels(), matrices("k", "k"))
def test_named_sizes_fit_together_and_arguments_differ(X, y, z, w, classes, square):
    assert X.shape == (len(y), len(w)) and len(classes) == len(y) > len(w) + 1
    assert square.shape == square.T.shape
    assert not np.array_equal(y, z)


@seeded
@given(matrices((1, 30), 3), vectors(50, low=0, high=1e-3), regression_problems())
def test_values_are_generic(X, small, problem):
    assert len(np.unique(np.abs(X))) == X.size and X.all()
    assert np.linalg.matrix_rank(X) == min(X.shape)
    assert small.min() > 0 and small.max() < 1e-3 and len(set(small)) == 50
    assert np.linalg.cond(problem[0]) < 100 and np.linalg.lstsq(*problem)[1] > 0


@seeded
@given(series(missing=0.2, dated=True), series(), vectors())
def test_a_dated_series_runs_over_the_end_of_a_year(dated, plain, y):
    assert len(dated) == len(plain) == len(y)
    assert dated.isna().any() and plain.notna().all()
    assert set(np.diff(dated.index.date)) == {timedelta(days=1)}
    assert dated.index.year.nunique() == 2


@seeded
@given(graphs(weighted=True), graphs(acyclic=True), graphs(3, directed=True))
def test_graphs_are_of_the_kind_asked_for(roads, tasks, links):
    assert all(roads[v][u] == cost for u in roads for v, cost in roads[u].items())
    assert sorted(TopologicalSorter(tasks).static_order()) == sorted(tasks)
    assert sorted(links) == ["a", "b", "c"]
    for graph in (roads, tasks, links):
        assert any(graph.values()) and not any(u in graph[u] for u in graph)


@seeded
@given(labels(classes=("a", "b")), labels())
def test_every_class_occurs_and_one_is_commonest(names, numbers):
    assert set(names) == {"a", "b"} and set(numbers) == {0, 1, 2}
    for drawn in (names, numbers):
        *_, second, first = sorted(np.unique(drawn, return_counts=True)[1])
        assert first > second


@seeded
@given(
    frames(
        {"a": float, "b": int, "c": bool, "d": str, "e": "datetime", "f": "category"}, missing=0.2
    )
)
def test_frames_have_their_kinds_and_gaps(frame):
    assert [dtype.kind for dtype in frame.dtypes] == list("fibOMO")
    assert frame.isna().any().tolist() == [True, False, False, True, True, True]
    assert frame.count().min() >= 2
    assert frame.index.is_unique and frame.index.min() >= len(frame)


@seeded
@given(generators(), generators())
def test_generators_have_streams_of_their_own(first, second):
    assert first.random() != second.random()


def test_a_failure_shrinks_in_shape_and_stays_generic():
    smallest = find(matrices(), lambda X: X.shape[1] > 2, settings=seeded)
    assert smallest.shape == (5, 3) and smallest.all()


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: vectors((3, 1)), "a size is"),
        (lambda: matrices(low=1, high=1), "low must be below high"),
        (lambda: labels(classes=0), "at least one class"),
        (lambda: frames({"a": "date"}), "column 'a'"),
        (lambda: frames(missing=1), "a share"),
    ],
)
def test_a_bad_argument_is_named(make, said):
    with pytest.raises(ValueError, match=said):
        make()
