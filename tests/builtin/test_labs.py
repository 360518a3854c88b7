"""The labs' references against scikit-learn on the real data, and the model answers' figures."""

import importlib
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph
from sklearn import (
    datasets,
    decomposition,
    linear_model,
    manifold,
    model_selection,
    neighbors,
    preprocessing,
)
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline

from autograder.course.config import load_course
from autograder.grading.grader import Grader
from autograder.grading.marking import mark
from autograder.submissions.reading import read_kernel, read_submission
from autograder.submissions.submission import Submission
from autograder.testing.modules import private_imports
from tests.hidden import lab_data
from tests.hidden import test_lab_eigenmaps as eigenmap_tests
from tests.hidden import test_lab_prototypes as prototype_tests
from tests.hidden.sparse_recipes import certified_optimum, require_clear_cut

COURSE = load_course()
LABS = ("lab_eigenmaps", "lab_linear_models", "lab_prototypes")
with private_imports(COURSE.reference, COURSE.all_modules):
    lab = SimpleNamespace(
        **{k: v for m in LABS for k, v in vars(importlib.import_module(m)).items()}
    )


def assert_tabled(module, figures):
    """The model answers give these (reference, scikit-learn) pairs, to four digits."""
    text = (COURSE.reference / "answers" / f"{module}.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+) \| ([\d.]+) \| ([\d.]+) \|$", text, re.MULTILINE)
    assert rows == [(name, f"{a:.4g}", f"{b:.4g}") for name, (a, b) in figures.items()]


def test_the_data_is_scikit_learns():
    for name, (X, y) in {
        "digits.csv": datasets.load_digits(return_X_y=True),
        "diabetes.csv": datasets.load_diabetes(return_X_y=True, scaled=False),
    }.items():
        table = np.loadtxt(lab_data.DATA / name, delimiter=",", skiprows=1)
        assert_array_equal(table, np.column_stack([X, y]))


def test_the_eigenmap_of_the_digits():
    X, digits = eigenmap_tests.digits()
    lengths = neighbors.kneighbors_graph(X, 10, mode="distance")
    W = lengths.maximum(lengths.T)
    W.data = np.exp(-((W.data / 20) ** 2))
    theirs = manifold.spectral_embedding(W, n_components=2, norm_laplacian=False, random_state=0)
    theirs /= np.linalg.norm(theirs, axis=0)
    model = lab.LaplacianEigenmap(2, 10, 20.0).fit(X)
    theirs *= np.sign((theirs * model.embedding).sum(axis=0))
    assert_allclose(model.embedding, theirs, atol=1e-7)
    placer = neighbors.KNeighborsRegressor(10).fit(X, theirs)
    assert_allclose(model.transform(X[:99] * 0.9), placer.predict(X[:99] * 0.9), atol=1e-7)

    def accuracies(ours, theirs):
        predicted = neighbors.KNeighborsClassifier(1).fit(theirs, digits).predict(None)
        return lab.nearest_neighbor_accuracy(ours, digits), np.mean(predicted == digits)

    flat = decomposition.PCA(2, svd_solver="full").fit_transform(X)
    graph = lab.LaplacianEigenmap(2, 2).graph(X)
    pieces = csgraph.connected_components(neighbors.kneighbors_graph(X, 2), directed=False)[0]
    figures = {
        "accuracy of the eigenmap, 10 neighbours, σ = 20": accuracies(model.embedding, theirs),
        "accuracy of scikit-learn's PCA": accuracies(flat, flat),
        "pieces of the 2-neighbour graph of all the digits": (lab.count_components(graph), pieces),
    }
    assert_tabled("lab_eigenmaps", figures)


def test_the_classifiers_of_the_penguins():
    bills = ["bill_length_mm", "bill_depth_mm"]
    penguins = lab.clean(pd.read_csv(lab_data.DATA / "penguins.csv"), ["species", *bills])
    train, test = lab.split(penguins, 100, 0)
    y, y_test = (lab.encode_labels(rows["species"], "Chinstrap") for rows in (train, test))
    Z, Z_test = (table.to_numpy() for table in lab.standardize(train[bills], test[bills]))
    figures = {}
    for name, degree in (("linear", 1), ("quadratic", 2)):
        features = preprocessing.PolynomialFeatures(degree, include_bias=False)
        ours = lab.SignClassifier(features.fit_transform).fit(Z, y)
        theirs = make_pipeline(
            preprocessing.StandardScaler(), features, linear_model.RidgeClassifier(alpha=0)
        ).fit(train[bills], y)
        assert_allclose(ours.w[1:], theirs[-1].coef_.ravel())
        assert_allclose(ours.decision_function(Z_test), theirs.decision_function(test[bills]))
        accuracy = np.mean(ours.predict(Z_test) == y_test)
        figures[f"test accuracy, {name}, seed 0"] = accuracy, theirs.score(test[bills], y_test)
    assert_tabled("lab_linear_models", figures)


def test_the_regressors_of_the_patients():
    X, y = prototype_tests.diabetes()
    figures = {}
    for name, lam, p in (("λ = 8", 8, None), ("λ = 1", 1, None), ("λ = 1, top 3 refitted", 1, 3)):

        def ours(X, y, X_new, lam=lam, p=p):
            return lab.PrototypeRegressor(4, lam, 30, p).fit(X, y).predict(X_new)

        errors = []
        for train, test in model_selection.PredefinedSplit(lab.assign_folds(len(X), 5)).split():
            Phi = rbf_kernel(X, X[train[:30]], gamma=1 / 16)
            model = linear_model.Lasso(lam / 2, tol=1e-12, max_iter=10**6).fit(Phi[train], y[train])
            if p:
                Phi = Phi[:, np.argsort(-np.abs(model.coef_))[:p]]
                model = linear_model.LinearRegression().fit(Phi[train], y[train])
            errors.append(np.mean((model.predict(Phi[test]) - y[test]) ** 2))
        mine = lab.cross_validate(X, y, 5, ours)
        assert_allclose(mine, errors, rtol=1e-6)
        figures[f"cross-validated error, σ = 4, {name}"] = np.sqrt([mine.mean(), np.mean(errors)])
    assert_tabled("lab_prototypes", figures)


@pytest.mark.parametrize(
    ("problem", "p"),
    [
        (prototype_tests.THREE_CHOSEN, 2),
        (prototype_tests.AT_THE_ORIGIN, 1),
        (prototype_tests.CANCELLING, 2),
        (prototype_tests.NONE_CHOSEN, None),
        (prototype_tests.ONE_CANDIDATE, 1),
        (prototype_tests.ALL_CANDIDATES, 1),
        (prototype_tests.TINY_WEIGHTS, 3),
        (prototype_tests.patients(), 5),
    ],
)
def test_a_pinned_regression_is_as_easy_as_promised(problem, p):
    Phi, y, lam = prototype_tests.centred_problem(*problem)
    w = certified_optimum(Phi, y, lam)
    assert np.count_nonzero(w) >= p if p else not w.any()
    if p:
        require_clear_cut(Phi, y, w, p)


@pytest.mark.parametrize("module", LABS)
def test_each_question_has_a_whole_rubric_and_a_model_answer(module):
    course = load_course(assignment=module.replace("_", "-"))
    text = (COURSE.reference / "answers" / f"{module}.md").read_text("utf-8")
    assert (course.points, course.total_points, len(course.questions)) == (30, 50, 4)
    for question in course.questions:
        assert sum(item.points for item in question.rubric) == question.points
        assert f"\n## {question.name}\n" in text


def test_the_labs_leave_the_other_assignments_as_they_were():
    names = ("all", "eigenmaps", "linear-models", "prototypes")
    assert [load_course(assignment=name).total_points for name in names] == [100, 22, 42, 36]


@pytest.mark.parametrize("module", LABS)
@pytest.mark.usefixtures("no_line_search")
def test_a_fit_that_returns_nothing_loses_a_little_and_is_told_why(module):
    course = load_course(assignment=module.replace("_", "-"))
    source = (course.reference / f"{module}.py").read_text("utf-8")
    alone = Submission.of({module: source.replace("return self\n", "\n")})
    fit = [exercise for exercise in course.exercises if exercise.name.endswith(".fit")]
    with Grader(course) as grader:
        (result,) = mark(grader.answer_key, grader.host, alone, fit).functions
    assert 0.75 * result.points <= result.earned < result.points
    assert "must return self" in result.failures[0].reason


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("clean", ".dropna()", ".fillna(0)"),
        ("split", "default_rng(seed)", "default_rng(seed + 1)"),
        ("standardize", "ddof=0", "ddof=1"),
    ],
)
def test_wrong_values_in_a_table_are_shown_under_their_columns_names(name, right, wrong):
    course = load_course(assignment="lab-linear-models")
    source = (course.reference / "lab_linear_models.py").read_text("utf-8")
    work = Submission.of({"lab_linear_models": source.replace(right, wrong)})
    exercises = [exercise for exercise in course.exercises if exercise.name == name]
    with Grader(course) as grader:
        (result,) = mark(grader.answer_key, grader.host, work, exercises).functions
    for side in (result.failures[0].expected, result.failures[0].actual):
        assert re.search(r"^ +a( +[b-i])*$", side, re.MULTILINE), side


NAMESAKES = [
    "def predict(self, X):\n    return np.sign(self.decision_function(X))\n"
    "SignClassifier.predict = predict",
    "def accuracy(model, X, y):\n    return np.mean(model.predict(X) == y)",
]


def lab_cells(*more):
    source = (COURSE.reference / "lab_linear_models.py").read_text("utf-8")
    imports = "import least_squares\nfrom least_squares import fit_least_squares"
    source = source.replace("from least_squares import fit_least_squares, predict", imports)
    return [source.replace("return predict(", "return least_squares.predict("), *more]


def test_a_helper_may_share_its_name_with_an_earlier_assignments_function(tmp_path, samples):
    course = load_course(assignment="lab-linear-models")
    work = samples.write(tmp_path, {"lab.ipynb": samples.notebook(*lab_cells(*NAMESAKES))})
    with Grader(course) as grader:
        assert grader.grade(read_submission(work, course)).score == 30


@pytest.mark.parametrize("cell", [*NAMESAKES, "def augment(X):\n    return X"])
def test_a_helper_in_the_kernel_hides_no_earlier_module(tmp_path, cell):
    earlier = ("least_squares", "sign_classifier")
    for module in earlier:
        shutil.copy(COURSE.reference / f"{module}.py", tmp_path)
    work = read_kernel(lab_cells(cell), tmp_path, load_course(assignment="lab-linear-models"))
    assert [work.sources[module].origin for module in earlier] == [f"{m}.py" for m in earlier]
