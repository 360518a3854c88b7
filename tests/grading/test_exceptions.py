"""Errors as the libraries really raise them, so that a change in their wording is noticed."""

import math

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

from autograder.grading.diagnoses.exceptions import explain_exception
from autograder.worker.loader import describe

ARRAYS = {
    "X + y": "shapes (3,2) and (3,) are combined",
    "X[0] = y": "shape (3,) is stored in a place of shape (2,)",
    "y[[0, 1]] = y": "shape (3,) is stored in a selection of shape (2,)",
    "y[y < 0] = y": "3 values are stored through a mask that selects 0",
    "y += y[:, None]": "shape (3,) into one of shape (3,3)",
    "X @ y": "last axis has length 2, and the right side has 3 rows",
    "np.dot(X, y)": "matrix product of shapes (3,2) and (3,)",
    "y @ 2": "@ is given a single number",
    "np.linalg.lstsq(X.T, y)": "different numbers of rows",
    "np.linalg.solve(np.eye(2), y)": "different numbers of rows",
    "scipy.linalg.lstsq(X.T, y)": "different numbers of rows",
    "scipy.linalg.solve(np.eye(2), y)": "different numbers of rows",
    "linprog(y, X, y)": "a column for each variable",
    "linprog([1, np.nan])": "holds NaN",
    "cdist(X, X.T)": "different numbers of coordinates",
    "cdist(X, X, 'manhattan')": "a distance called manhattan",
    "1 if y > 0 else 0": "a whole array is used where Python needs one True or False",
    "np.linalg.inv(X.T @ X)": "has no inverse",
    "np.linalg.cholesky(-np.eye(2))": "not positive definite",
    "np.linalg.inv(X)": "not square",
    "np.linalg.eig(np.eye(2) * np.nan)": "holds NaN",
    "np.linalg.inv(y)": "a matrix is needed",
    "cdist(y, y)": "a matrix is needed",
    "np.diagonal(y)": "a matrix is needed",
    "np.diag(2.0)": "neither a vector nor a matrix",
    "np.concatenate(X, X)": "second argument of np.concatenate",
    "X[y]": "not an integer",
    "y[4 / 2]": "not an integer",
    "[1, 2][y[0]]": "not an integer",
    "y[3]": "index 3 is used on axis 0, which has length 3",
    "np.argpartition(y, 3)": "position 3 of 3 entries",
    "y[:, 0]": "1-dimensional array is given 2 indices",
    "len(y[0])": "a single number is used as if",
    "y[0][0] = 1": "a single number is used as if",
    "y[[True, False]]": "not as long as the axis",
    "y.sum(axis=1)": "axis 1 is asked of a 1-dimensional",
    "X.reshape(2, 2)": "6 entries are reshaped to (2,2)",
    "X.reshape(4, -1)": "6 entries are reshaped with a -1",
    "np.zeros(-1)": "negative length",
    "np.hstack([X, y])": "joined that do not fit",
    "np.concatenate((1, y))": "joined that do not fit",
    "np.vstack([])": "an empty list of arrays",
    "math.exp(y)": "takes one number",
    "round(y, 2)": "takes one number",
    "np.array([y, 1])": "rows differ in length",
    "k = np.arange(3); k /= 2": "fractions in an array of integers",
    "np.arange(3)[0] = np.inf": "infinity is turned into an integer",
    "(y > 0) - (y < 0)": "a minus is applied",
    "np.diag(X)[0] = 1": "can only be read",
    "np.arange(3) ** -1": "negative power",
    "y[:0].max()": "something empty",
    "np.zeros(3, 2)": "NumPy wants one tuple",
    "np.array(y, y)": "takes for the dtype",
    "np.array([1, 2], [3, 4])": "takes for the dtype",
    "y ^ 2": "power is written **",
    "np.isnan(table.to_numpy())": "text or other Python objects",
    "np.float(1)": "np.float is used, which NumPy has removed",
}
FRAMES = {
    "table[table.x > 1 & table.x < 3]": "each needs its own brackets",
    "table[table.g == 'a' | table.g == 'b']": "each need brackets",
    "table.loc[[0, 1]]": "rows are looked up by label",
    "table[[0, 1]]": "labels of columns, not for rows",
    "table.drop('x')": "['x'] is not among the labels",
    "table[['x', 'q']]": "['q'] is not there",
    "table['x', 'y']": "the tuple ('x', 'y') is looked up",
    "table[:, 0]": "indexed with commas",
    "table.groupby('g')['x', 'y']": "indexed with commas",
    "table.iloc[:, 'x']": "pandas expects positions",
    "table.iloc[3 / 2]": "labels or floats",
    "table.iloc[3]": "a position is used that the table does not have",
    "table.iloc[: 3 / 2]": "not an integer",
    "table.x == pd.Series(y)": "their labels differ",
    "table.set_index('g').reindex(['a'])": "more than once",
    "table['z'] = [1, 2]": "2 values are matched with a table of 3 rows",
    "table[[True, False]]": "2 values are matched with a table of 3 rows",
    "table.columns = ['a']": "length 3 is given a list of labels of length 1",
    "pd.DataFrame(X, columns=['a'])": "do not fit the rows and columns",
    "pd.DataFrame({'a': 1})": "made from single values",
    "table.x.sum(axis=1)": "axis 1 is asked of a Series",
    "table.y.astype(int)": "a missing value",
    "table.mean()": "text turns up",
    "pd.to_datetime(['01/02/2024', '25/02/2024'])": "guessed from the first",
    "table.x.str.lower()": ".str is used on a column",
    "table.x.astype('Int64')[:1] = 'a'": "cannot hold it",
    "table.merge(table.assign(x=table.g), on='x')": "a key that is int64 in one",
    "table.join(table)": "join uses their row labels",
    "pd.concat(table)": "a list of them",
    "float(table.x)": "takes one number",
}
PYTHON = {
    "y.shape[1]": "has only item 0",
    "range(X.shape)": "a whole tuple",
    "1 < X.shape": "a whole tuple",
    "X.shape[0] = 1": "an item of a tuple is changed",
    "[[1]][0, 0]": "several indices at once",
    "next(table.iterrows())['x']": "a tuple is indexed with a value of type str",
    "word = 'ab'; word[0] = 'c'": "a character of a text is changed",
    "''[0]": "a text is asked for a position",
    "for key in (d := {1: 2}): del d[key]": "gains or loses items meanwhile",
    "for item in (s := {1}): s.add(2)": "gains or loses items meanwhile",
    "' '.join(['a', 1])": "join is given a value of type int",
    "int('2.5')": "the text '2.5' is read as a number",
    "float('$2')": "the text '$2' is read as a number",
    "max([])": "max is asked of nothing",
    "[].pop()": "has none left",
    "set().pop()": "has none left",
    "sorted([(1, {}), (1, {2: 3})])": "two dicts are put in order",
    "{}.add(1)": "An empty pair of braces makes a dict",
    "'a b'.split().lower()": "a list is asked for lower",
    "['a'] + 'b'": "type str is joined to a list",
    "[][0] = 1": "a position that it lacks",
    "[1].remove(2)": "a value that it does not hold",
    "set(X)": "numpy.ndarray is put in a set",
    "math.exp(1000)": "too large for a float",
    "1 / 0": "divided by 0",
    "a, b = y.sort()": "a value is None",
    "X.shape(0)": "type tuple is called like a function",
    "X.sum / 2": "a function is used where its result is meant",
    "np.zeros[3]": "a function is used where its result is meant",
    "len(zip(y, y))": "type zip is used as if it were a list",
    "[1, 2] / 2": "a Python list is used as if",
    "abs([1, 2])": "a Python list is used as if",
    "table.g > 1": "text is compared",
    "table.y.map(lambda word: word.lower())": "a missing value is the float NaN",
    "import statistics; statistics.median([])": "too few values",
    "a, b = X": "unpacked into 2 names",
    "z": "z has no value",
    "from scipy.spatial import cdist": "cdist is imported from scipy.spatial, which lacks it",
    "np.column.stack": "numpy is asked for column",
    "X.length": "type numpy.ndarray is asked for length",
    "[].append(1, 2)": "append is called with other arguments",
    "np.sum(y, keepdim=True)": "sum is called with other arguments",
    # These name an argument or an attribute, not a type.
    "np.sum(y, method=1)": "sum is called with other arguments",
    "X.function": "is asked for function",
}
LINES = ARRAYS | FRAMES | PYTHON


def text_of_error(line):
    table = pd.DataFrame({"x": [1, 2, 3], "y": [1.5, np.nan, 2], "g": [*"aab"]}, index=[5, 6, 7])
    names = {"X": np.ones((3, 2)), "y": np.ones(3), "table": table, "np": np, "pd": pd}
    with pytest.raises(Exception) as caught:
        exec(line, {**names, "math": math, "scipy": scipy, "linprog": linprog, "cdist": cdist})
    return describe(caught.value, "scratch")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("line", LINES)
def test_an_error_is_explained_with_the_line_and_its_shapes(line):
    text = explain_exception(text_of_error(line), "line 4", line, {"X": (3, 2)})
    opening, ending = f"On line 4, in `{line}`, ", " There, X has shape (3, 2)."
    assert text.startswith(opening) and text.endswith(ending)
    assert LINES[line] in text.removeprefix(opening)


@pytest.mark.parametrize(
    "line", ["np.linalg.norm(X, 3)", "X.shape + [1]", "table.loc[5, 'x', 'y']"]
)
def test_an_unusual_error_gets_no_guess(line):
    assert explain_exception(text_of_error(line), "line 4", "", {}) == ""


def test_a_failed_import_names_no_folder_of_the_grader():
    assert text_of_error("from scipy import cdist").endswith("name 'cdist' from 'scipy'")


@pytest.mark.parametrize(("key", "by_position"), [(3, 1), (np.int64(3), 1), ("chick", 0)])
def test_positions_are_mentioned_only_for_a_key_that_could_be_one(key, by_position):
    said = explain_exception(f"KeyError: {key!r}", "line 2", "table[key]", {})
    assert "is not there" in said and ("positions" in said) == by_position
