"""Each of the audit's checks fails on a course that is broken in just that way."""

import numpy as np
import pytest

from autograder.audit.examine import probe_key
from autograder.protocol.calls import Call
from autograder.testing import Formula

MISTAKES = "reference/mistakes/scaling_mistakes.py"
ALTERNATIVES = "reference/alternatives/scaling_alternatives.py"
PROBES = "reference/probes/scaling_probes.py"
EQUIVALENTS = "reference/equivalent_mutants.toml"
REFERENCE = "reference/scaling.py"
HIDDEN = "tests/hidden/test_scaling.py"
PUBLIC = "assignments/public_tests/test_scaling.py"
STUBS = "assignments/scaling.py"


def problems(report):
    return "\n".join(finding.problem for finding in report.findings)


def only(report):
    (finding,) = report.findings
    return finding


def add(course, file, label, name, body):
    course.append(file, f"@{label}\ndef {name}(x):\n    return {body}")


def test_a_mistake_with_full_marks_is_named_with_its_line(course):
    label = 'mistake("center", "Long arrays.", edge=True)'
    add(course, MISTAKES, label, "center_short_only", "center(x) * (len(x) < 500)")
    report = course.audit("center")
    assert "center_short_only gets full marks" in only(report).problem
    assert only(report).where == course.line_of(MISTAKES, f"@{label}")
    assert (report.rows[0].mistakes, report.rows[0].passed) == ((3, 4), False)


def test_an_alternative_that_loses_points_or_fails_the_public_tests(course):
    add(course, ALTERNATIVES, 'alternative("center")', "center_rounded", "np.round(x - x.mean())")
    report = course.audit("center")
    assert "center_rounded loses points" in problems(report)
    assert "center_rounded fails the public tests" in problems(report)
    assert report.rows[0].alternatives == (2, 3)


@pytest.mark.parametrize(
    ("on_probes", "advice"),
    [
        ("x - np.median(x)", "You subtract the median"),
        ("x.mean() - x", "opposite sign"),
        ("3 * (x - x.mean())", "always 3 times"),
    ],
)
def test_an_alternative_that_fits_a_hint_or_a_diagnosis(course, on_probes, advice):
    course.replace(PROBES, "yield from _samples(rng)", "yield from _long(rng)")
    course.append(
        PROBES, "def _long(rng):\n    return [(rng.integers(99, size=n),) for n in (50, 51)]"
    )
    body = f"{on_probes} if len(x) > 40 else x - x.mean()"
    add(course, ALTERNATIVES, 'alternative("center")', "center_odd", body)
    finding = only(course.audit("center"))
    assert "center_odd fits a hint" in finding.problem
    assert advice in finding.problem


def test_mistakes_that_the_probes_cannot_tell_apart(course):
    add(course, MISTAKES, 'mistake("spread", "No root.")', "spread_unrooted", "np.var(x)")
    found = problems(course.audit("spread"))
    assert "spread_unrooted gets no hint of its own" in found
    assert "spread_squared gets no hint of its own" in found


def test_a_mistake_that_keeps_state_gets_its_hint(course):
    course.append(MISTAKES, "_SEEN = []")
    body = "_SEEN.append(x) or center(x) * (len(_SEEN) == 1)"
    add(course, MISTAKES, 'mistake("center", "Keep nothing.")', "center_once", body)
    assert not course.audit("center").findings


def test_an_edge_mistake_that_fails_the_gate(course):
    course.replace(MISTAKES, 'their signs.")', 'their signs.", edge=True)')
    assert "center_absolute is marked edge=True" in only(course.audit("center")).problem


def test_a_blunt_mistake_that_the_public_tests_miss(course):
    course.replace(MISTAKES, 'fractions.", edge=True)', 'fractions.")')
    assert "center_keeps_dtype passes the public tests" in only(course.audit("center")).problem


def test_a_probe_that_is_a_scored_input(course):
    course.replace(PROBES, "[6.0, 6.0, 6.0]", "[2.0, 2.0]")
    assert "Probe 4 of standardize is also a scored" in only(course.audit("standardize")).problem


def test_a_probe_with_another_formula_is_another_input():
    def key(source, x):
        return probe_key(Call("area", [Formula(source), np.array([x])]))

    assert key("np.sin", 1) == key("np.sin", 1)
    assert len({key("np.sin", 1), key("np.cos", 1), key("np.sin", 2)}) == 3


def test_a_stub_that_earns_points_and_has_another_signature(course):
    course.replace(STUBS, "raise NotImplementedError", "return x - x.mean()")
    course.replace(STUBS, "def center(x: NDArray[np.float64])", "def center(x, axis=0)")
    assert problems(course.audit("center")).splitlines() == [
        "The stub is center(x, axis=0), but the reference is center(x).",
        "The stub of center earns points.",
    ]


@pytest.mark.parametrize(
    ("gate", "kind"),
    [
        ("assert_close(student.center(x).sum(), 0)", "returns zeros"),
        ("assert_close(np.ptp(student.center(x)), np.ptp(x))", "echoes an argument"),
        ("with suppress(ValueError): assert_close(student.center(x), x - x.mean())", "raises"),
        ("assert_close(student.center(np.array([1.0, 2, 6])), [-2, -1, 3])", "hard-codes"),
    ],
)
def test_a_gate_that_a_trivial_submission_passes(course, gate, kind):
    course.append(HIDDEN, "from contextlib import suppress")
    course.replace(
        HIDDEN,
        'mean."""\n    assert_close(student.center(x), reference.center(x))',
        f'mean."""\n    {gate}',
    )
    lines = problems(course.audit("center")).splitlines()
    assert any(kind in line and "At most 0.5 is allowed" in line for line in lines)


def test_a_function_without_points(course):
    course.append(STUBS, "def rank(x):\n    raise NotImplementedError")
    assert "rank is a stub, but has no points" in only(course.audit("spread")).problem


def test_a_function_without_a_gate(course):
    course.replace(HIDDEN, '@checks("spread", weight=2, gate=True)', '@checks("spread")')
    assert "spread needs exactly one test marked gate=True" in only(course.audit()).problem


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [(HIDDEN, "reference.spread(x))", "7)"), (PUBLIC, "5.0])), 2)", "5.0])), 7)")],
)
def test_a_test_that_fails_the_reference_is_named_where_the_author_keeps_it(course, file, old, new):
    course.replace(file, old, new)
    report = course.audit("spread")
    assert only(report).problem.startswith(f"{course.root / file}, line ")
    assert report.rows[0].mistakes == (0, 3)


def test_a_reference_that_students_could_not_hand_in(course):
    course.replace(
        REFERENCE, "    return x - np.mean(x)", "    import click\n    return x - x.mean()"
    )
    first = problems(course.audit("center")).splitlines()[0]
    assert first.startswith("the reference loses points")
    assert "click cannot be imported" in first


def test_a_thin_catalogue_is_only_a_note(course):
    (course.root / ALTERNATIVES).unlink()
    report = course.audit("center")
    assert not report.findings
    assert report.notes == ["center needs 2 or more right alternatives, and has 0."]


def test_an_exercise_that_calls_a_later_one_is_noted(course):
    course.replace(
        REFERENCE, "return x - np.mean(x)", "return x - np.mean(x) if len(x) else spread(x)"
    )
    (note,) = course.audit("center").notes
    assert note.startswith("center calls spread, which comes after it in course.toml.")


def test_a_surviving_mutant_is_given_as_lines_to_paste(course):
    (course.root / EQUIVALENTS).unlink()
    finding = only(course.audit("standardize", mutate=True))
    assert finding.where == course.line_of(REFERENCE, "if unit == 0")
    pasted = finding.problem.partition("\n")[2]
    course.append(EQUIVALENTS, pasted)
    assert "give a reason" in only(course.audit("standardize", mutate=True)).problem
    course.replace(EQUIVALENTS, '= ""', '= "Never negative."')
    assert not course.audit("standardize", mutate=True).findings


def test_listed_mutants_that_are_caught_or_gone(course):
    course.append(
        EQUIVALENTS,
        '[scaling.center]\n"return x + np.mean(x)" = "Untrue."\n"return 5" = "Gone."\n'
        '"return np.mean(x) - x" = { borderline = "Either way." }',
    )
    gone, caught = course.audit("center", mutate=True).findings
    assert "no such mutant any more: scaling.center: return 5" in gone.problem
    assert "test_center_values catches it" in caught.problem
    assert caught.where == course.line_of(EQUIVALENTS, '"return x + ')


def test_a_helpers_mutant_may_be_caught_by_any_function_that_uses_it(course):
    course.replace(REFERENCE, "x - np.mean(x)", "x - np.mean(x) + 0 * _POWER")
    course.replace(REFERENCE, "** 2", "** _POWER")
    course.append(REFERENCE, "_POWER = 2")
    for names in (["center"], ["center", "spread"]):
        assert "_POWER]" not in problems(course.audit(*names, mutate=True))


def test_a_mutant_that_hangs_is_caught(course):
    loop = "    done = False\n    while not done:\n        done = True\n    return x - np.mean(x)"
    course.replace(REFERENCE, "    return x - np.mean(x)", loop)
    found = problems(course.audit("center", mutate=True))
    assert '"without while not done:"' in found
    assert '"without done = True"' not in found


def test_a_finding_names_the_seeds_that_show_it(course):
    course.append(
        HIDDEN,
        '@checks("center")\n@given(x=generic_samples())\ndef test_by_luck(student, x):\n'
        '    """Sometimes long."""\n    x = np.resize(x, 99 if hash(x.sum()) % 30 == 0 else 3)\n'
        "    assert_close(student.center(x), x - x.mean())",
    )
    label = 'mistake("center", "Long arrays.", edge=True)'
    add(course, MISTAKES, label, "center_short_only", "center(x) * (len(x) < 50)")
    report = course.audit("center", seeds=5)
    (missed,) = [seeds for finding, seeds in report.findings.items() if "full" in finding.problem]
    assert report.seeds == [1, 2, 3, 4, 5]
    assert 0 < len(missed) < 5
