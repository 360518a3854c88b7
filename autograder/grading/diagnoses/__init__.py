"""Hints that fit any function, for when no known mistake does.

A rule takes the evidence and returns a hint, or "". It says only what held on every sample, and
describes the student's result, never the code that would mend it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from autograder.errors import AutograderError
from autograder.grading.diagnoses import (
    callbacks,
    conditions,
    conduct,
    contents,
    exact_cases,
    formulas,
    loops,
    members,
    orders,
    parameters,
    plain_inputs,
    properties,
    shapes,
    simpler,
    symmetries,
    tables,
    texts,
    values,
)
from autograder.grading.diagnoses.evidence import Evidence

Rule = Callable[[Evidence], str]
ON_ORDINARY_INPUTS = "(That held on ordinary inputs. Special cases may differ.)"
# The more a rule explains, the earlier it stands. These say what the wrong result is.
EXACT: tuple[Rule, ...] = (
    conduct.leaves_an_argument,
    conduct.returns_nothing,
    conduct.answers_vary,
    conduct.ignores_the_generator,
    conduct.returns_an_argument,
    conduct.never_changes,
    members.always_empty,
    shapes.swapped_items,
    shapes.among_other_items,
    tables.labels,
    shapes.rearranged,
    loops.one_pass_repeated,
    formulas.exact_relation,
    parameters.other_axis,
    parameters.no_effect,
    exact_cases.at_a_threshold,
    parameters.other_value,
    parameters.swapped,
    parameters.prepared_matrix,
    simpler.part_left_out,
    callbacks.arguments_exchanged,
    callbacks.misapplied,
    conditions.only_integers,
    contents.exchanged,
    contents.other_type,
    contents.one_thing_shared,
    orders.misordered,
    members.odd_members,
    texts.exact_slip,
    plain_inputs.part_left_out,
    contents.exact_numbers,
)
# So do these, but in terms that many faults share.
LOOSE: tuple[Rule, ...] = (
    formulas.fitted_relation,
    parameters.other_vector,
    values.loose_relation,
    contents.loose_numbers,
)
_ON_ORDINARY = {
    shapes.rearranged,
    formulas.exact_relation,
    parameters.other_value,
    parameters.prepared_matrix,
    formulas.fitted_relation,
    parameters.other_vector,
    values.loose_relation,
}
_ABOUT_PARAMETERS = {parameters.no_effect, parameters.other_value, parameters.swapped}
# These only narrow the search.
ROUGH: tuple[Rule, ...] = (
    conduct.blows_up,
    tables.other_rows,
    conduct.not_finite,
    shapes.only_a_part,
    shapes.other_size,
    conduct.wrong_refusal,
    conduct.changes_an_argument,
    conditions.only_when,
    exact_cases.only_in_exact_cases,
    conduct.only_zeros,
    values.nearly,
    simpler.right_without_an_option,
    simpler.right_at_a_plain_value,
    loops.first_pass_only,
    simpler.right_on_one_slice,
    simpler.right_on_plainer_data,
    simpler.error_ignores_a_parameter,
    values.same_order,
    properties.broken_properties,
    properties.other_zeros,
    symmetries.depends_on_order,
    values.tendency,
    plain_inputs.right_on_plainer_text,
    orders.other_selection,
    plain_inputs.right_on_a_plainer_list,
    members.too_many_or_few,
    texts.rough_slip,
    contents.rough_numbers,
    contents.only_one_field,
    tables.only_some_columns,
    conduct.sometimes_nothing,
)


def diagnose(evidence: Evidence, rules: Sequence[Rule] | None = None) -> str:
    if rules is None:
        return describe(evidence) or describe(evidence, LOOSE) or diagnose(evidence, ROUGH)
    for rule in rules:
        with unless_too_odd(), np.errstate(all="ignore"):
            if hint := rule(evidence):
                return hint
    return ""


def describe(evidence: Evidence, rules: Sequence[Rule] = EXACT) -> str:
    """What the result is, if need be by setting a wrong shape or the edge cases aside."""
    hint, on_ordinary = diagnose(evidence, rules), [r for r in rules if r in _ON_ORDINARY]
    with unless_too_odd():
        mended, remark = shapes.in_right_shape(evidence)
        if not hint and remark:
            hint = diagnose(evidence := mended, rules)
            hint += remark * bool(hint)
        # A test of a default leaves out the very parameter that may be to blame.
        most = max(len(s.arguments) for s in evidence.samples)
        full = replace(evidence, samples=[s for s in evidence.samples if len(s.arguments) == most])
        if not hint and len(full.samples) < len(evidence.samples) and len(full.wrong) > 2:
            hint = diagnose(full, [rule for rule in rules if rule in _ABOUT_PARAMETERS])
            hint += remark * bool(hint)
        ordinary = replace(evidence, samples=[s for s in evidence.samples if s.ordinary])
        if not hint and len(ordinary.wrong) > 2 and (hint := diagnose(ordinary, on_ordinary)):
            hint += f"{remark} {ON_ORDINARY_INPUTS}"
    return hint


@contextmanager
def unless_too_odd() -> Iterator[None]:
    """A result can be anything at all. One that cannot be worked with fits no rule or mistake."""
    try:
        yield
    except AutograderError:
        raise
    except Exception:
        pass
