"""A method's hint comes from the call, and the object, that failed."""

import pytest


@pytest.fixture
def hint_for(changed_reference):
    def hint(method, reference, tests, old, new):
        lost = changed_reference(f'[modules.work]\n"{method}" = 1', reference, tests)
        return lost(old, new)[method].hint

    return hint


def test_a_methods_failing_call_is_examined_though_the_test_has_more(hint_for):
    reference = "class Scale:\n    def half(self, x):\n        return x / 2\n"
    tests = """
    test_half = matches_reference("Scale.half", x=vectors())

    @checks("Scale.half")
    def test_dtypes(student):
        scale = student.Scale()
        assert_close(scale.half(np.array([1, 2])), [0.5, 1])
        assert_close(scale.half(np.array([1.0, 3.0])), [0.5, 1.5])
    """
    hint = hint_for("Scale.half", reference, tests, "x / 2", "(x / 2).astype(x.dtype)")
    assert "fails when x holds integers" in hint


def test_a_hint_speaks_of_the_arguments_of_the_object_that_is_wrong(hint_for):
    reference = (
        "class Scale:\n    def __init__(self, by):\n        self.by = by\n"
        "    def fit(self, x):\n        self.w = x + self.by\n"
    )
    tests = """
    @checks("Scale.fit")
    @given(x=vectors(), by=st.floats(1, 9))
    def test_two_objects(student, x, by):
        first, second = student.Scale(by), student.Scale(0.0)
        first.fit(x)
        second.fit(x[:2])
        assert_close(first.w, x + by)
    """
    assert "if by were by / 2" in hint_for(
        "Scale.fit", reference, tests, "+ self.by", "+ self.by / 2"
    )


def test_a_test_whose_calls_depend_on_the_answers_keeps_its_hint(hint_for):
    reference = (
        "class Decay:\n    def __init__(self, x):\n        self.x = x\n"
        "    def step(self):\n        self.x /= 2\n        return self.x\n"
    )
    tests = """
    @checks("Decay.step")
    @given(x=st.floats(9, 99))
    def test_it_ends_above_a_half(student, x):
        decay = student.Decay(x)
        for steps in range(1, 20):
            if decay.step() <= 1:
                break
        assert_equal(steps, np.ceil(np.log2(x)))
    """
    assert "always 4 times" in hint_for(
        "Decay.step", reference, tests, "return self.x", "return 4 * self.x"
    )


def test_a_missing_result_beside_a_right_effect(hint_for):
    reference = (
        "class Shelf:\n    def __init__(self):\n        self.items = []\n"
        "    def put(self, n):\n        if n % 2:\n            return False\n"
        "        self.items.append(n)\n        return True\n"
    )
    tests = """
    @checks("Shelf.put")
    @given(numbers=st.lists(st.integers(0, 99), min_size=3, max_size=5))
    def test_put(student, reference, numbers):
        mine, right = student.Shelf(), reference.Shelf()
        for n in numbers:
            assert_equal(mine.put(n), right.put(n))
            assert_equal(mine.items, right.items)
    """
    assert "your result is None" in hint_for(
        "Shelf.put", reference, tests, "return False", "return"
    )
