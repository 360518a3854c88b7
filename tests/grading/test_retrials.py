"""Hints from making the failing call again in other circumstances."""


def test_a_count_that_stays_the_same_by_chance_is_not_the_same_problem(changed_reference):
    reference = "def kept(p, q):\n    return int(max(p) <= q) + int(min(p) <= q)\n"
    tests = """
    @checks("kept")
    def test_kept(student):
        assert student.kept([0.002, 0.003], 0.004) == 2
    """
    lost = changed_reference("[modules.work]\nkept = 1", reference, tests)
    assert "same problem" not in lost("max(p) <= q", "max(p) <= q * q")["kept"].hint
