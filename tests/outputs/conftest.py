from fractions import Fraction

import pytest

from autograder.result import Failure, FunctionResult, Result, Status


@pytest.fixture
def markup():
    return "<script>alert(1)</script> ]]> | a |\n```\n# heading\n\x00\x1b[31m\ud800 & é"


@pytest.fixture
def result(markup):
    failure = Failure("Areas scale.", "The value is wrong.", "area(7319)", "4", markup, "line 3")
    return Result(
        title="Sample course",
        assignment="all",
        seed=5,
        isolation="full",
        functions=(
            FunctionResult(
                *("shapes", "area", Fraction(2), Fraction(2, 3), Status.FAILED, (failure,)),
                hint="Square the radius.",
                mistake="radius_not_squared",
                printed=markup,
            ),
            FunctionResult(
                "shapes", "volume", Fraction(3), Fraction(3), Status.PASSED, given=("area",)
            ),
            FunctionResult("solids", "mass", Fraction(5), Fraction(0), Status.NOT_STARTED),
        ),
        files=(("shapes", "hw/Shapes.py"), ("solids", "")),
        warnings=(f"A warning about {markup}",),
    )
