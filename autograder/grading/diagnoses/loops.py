"""Rules for the traces that a loop's commonest slips leave in a result."""

import numpy as np

from autograder.grading.diagnoses.evidence import Array, Evidence, Pair, alike, sentence

_FEWEST_RESULTS = 3


def one_pass_repeated(evidence: Evidence) -> str:
    for subject, unit, pairs in _by_pass(evidence):
        for end, position in (("last", -1), ("first", 0)):
            if all(alike(p.got, p.right[position] + 0 * p.right) for p in pairs):
                return (
                    f"Every {unit} of {subject} is what the {end} one should be. Check that each "
                    "pass of a loop reads its own input and writes to its own place. Repeating a "
                    "list with * does not copy what is in it."
                )
    return ""


def first_pass_only(evidence: Evidence) -> str:
    for subject, unit, pairs in _by_pass(evidence):
        begins_right = all(alike(p.got[0], p.right[0]) and np.any(p.right[0]) for p in pairs)
        later = [
            not alike(*both) for p in pairs for both in zip(p.got[1:], p.right[1:], strict=True)
        ]
        # To be right says little where the answer always starts alike, as with 1.
        starts_vary = not all(alike(p.right[0], pairs[0].right[0]) for p in pairs)
        if begins_right and starts_vary and 10 * sum(later) >= 9 * len(later):
            return sentence(
                f"{subject} is right in its first {unit}, and nearly always wrong after that. If "
                "you use a loop, look for a total or a list that is not started afresh on each "
                "pass, or for a return inside the loop. Where each pass builds on the last, check "
                "the step between them."
            )
    return ""


def _by_pass(evidence: Evidence) -> list[tuple[str, str, list[Pair]]]:
    """The wrong results along each axis, with that axis first."""
    found = []
    for subject, pairs in evidence.parts if evidence.unique else ():
        wrong = [pair for pair in pairs if pair.wrong]
        ndim = wrong[0].right.ndim
        if any(p.got.shape != p.right.shape or p.right.ndim != ndim for p in wrong):
            continue
        units = {1: ["entry"], 2: ["row"] if evidence.has_tables else ["row", "column"]}
        for axis, unit in enumerate(units.get(ndim, ())):
            turned = [Pair(p.got.swapaxes(0, axis), p.right.swapaxes(0, axis), {}) for p in wrong]
            if sum(_is_varied(p.right) for p in turned) >= _FEWEST_RESULTS:
                found.append((subject, unit, turned))
    return found


def _is_varied(array: Array) -> bool:
    """Among zeros and ones, any pattern may be chance."""
    return len(array) > 2 and len(np.unique(array)) > 2
