"""Hints without a catalogue, for results that are text, dicts, sets and lists."""

import random
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest

from autograder.grading.diagnoses import diagnose
from autograder.grading.diagnoses.evidence import Evidence, Response, Sample
from autograder.grading.diagnoses.nesting import frozen
from autograder.grading.diagnoses.orders import other_selection
from autograder.grading.diagnoses.plain_inputs import right_on_plainer_text

WORDS = ["ant", "Bee", "cat", "dog", "Emu", "fox", "gnu", "hen"]
PICK = random.Random(0)
CALLS = [
    {"text": " ".join(PICK.choices(WORDS, k=size)), "k": 2 + size % 3}
    for size in (6, 7, 8, 9, 10, 11, 12, 14, 16, 20)
]


def asking(function):
    return lambda _sample, arguments: Response(function(**arguments))


def hint(wrong, right, calls=CALLS, rules=None, **options):
    student, reference = asking(wrong), asking(right)
    samples = [Sample(c, student(None, c), reference(None, c), ordinary=True) for c in calls]
    return diagnose(Evidence(samples, student, reference, **options), rules)


def tokens(text, k):
    return text.lower().split()


def counts(text, k):
    return dict(Counter(tokens(text, k)))


def shares(text, k):
    return {word: count / len(text.split()) for word, count in counts(text, k).items()}


def ranked(text, k, key=lambda pair: (-pair[1], pair[0])):
    return sorted(counts(text, k).items(), key=key)


def top(text, k, **options):
    return [word for word, _ in ranked(text, k, **options)[:k]]


def places(text, k):
    words = tokens(text, k)
    return {word: [i for i, each in enumerate(words) if each == word] for word in words}


def rows(text, k):
    return [{"word": word, "count": count} for word, count in ranked(text, k)]


def report(text, k, line="{}: {:.2f}"):
    return "\n".join(line.format(word, count / 2) for word, count in ranked(text, k))


def before(text, k, sign=1):
    first = {word: at[0] for word, at in places(text, k).items()}
    return {a: {b: max(0, sign * (first[b] - first[a])) for b in first} for a in first}


def others(text, k):
    return set(tokens(text, k)[1:]) - {"ant"}


def each_value(right, change):
    return lambda text, k: {key: change(value) for key, value in right(text, k).items()}


def then(right, change):
    return lambda text, k: change(right(text, k))


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        (tokens, lambda text, k: text.split(), "the right items, apart from upper and lower case"),
        (tokens, then(tokens, lambda x: x[:-1]), "lacks its last item"),
        (tokens, then(tokens, lambda x: [*x, ""]), "extra items. Each of those is empty"),
        (tokens, then(tokens, lambda x: [*dict.fromkeys(x)]), "drops repeats"),
        (tokens, then(tokens, sorted), "the right items in another order"),
        (tokens, then(tokens, lambda x: x[::-1]), "in reverse order"),
        (tokens, then(tokens, " ".join), "is text, where it should be a list"),
        (tokens, lambda text, k: [], "always empty"),
        (counts, each_value(counts, lambda n: n - 1), "Your result[key] is always 1 too small"),
        (counts, each_value(counts, str), "result[key] is text, where it should be a number"),
        (counts, then(counts, lambda x: x | {"yak": 0}), "Each of those has the value 0"),
        (counts, then(counts, lambda x: dict([*x.items()][:-1])), "which comes last"),
        (counts, lambda text, k: counts(text.split()[0], k), "only the first word of text"),
        (counts, lambda text, k: counts(text[:3] + text[3:].replace("e", "e-"), k), "punctuation"),
        (shares, each_value(shares, lambda x: round(x, 2)), "rounded to 2 decimals"),
        (shares, lambda text, k: counts(text, k), "right proportions as a whole"),
        (ranked, lambda text, k: ranked(text, k, lambda p: p[::-1]), "item[1], but the wrong way"),
        (
            ranked,
            lambda text, k: ranked(text, k, lambda p: -p[1]),
            "how the docstring breaks a tie",
        ),
        (ranked, lambda text, k: ranked(text, k, lambda p: p), "is not sorted by item[1]"),
        (top, lambda text, k: top(text, k, key=lambda p: p[::-1]), "cut to k only after that"),
        (
            places,
            each_value(places, lambda x: [i + 1 for i in x]),
            "result[key][i] is always 1 too",
        ),
        (places, then(places, lambda x: {key: [0, 1] for key in x}), "stays one object"),
        (rows, then(rows, lambda x: [r | {"count": 7 % r["count"]} for r in x]), "[i]['count']"),
        (ranked, then(ranked, lambda x: [pair[::-1] for pair in x]), "0 and 1 in each other's"),
        (before, lambda text, k: before(text, k, -1), "at [a][b] what belongs at [b][a]"),
        (report, then(report, lambda x: x + "\n"), "a line break too many, at the end"),
        (report, lambda text, k: report(text, k, "{}: {}"), "does not write them as"),
        (report, lambda text, k: report(text, k, "{} {:.2f}"), "signs: it lacks ':'"),
        (report, lambda text, k: report(text, k, "{}:{:.2f}"), "apart from spaces or line breaks"),
        (report, then(report, lambda x: x.replace("50", "25")), "apart from the numbers in it"),
        (report, then(report, lambda x: "\n".join(sorted(x.split("\n")))), "lines in another"),
        (others, then(others, lambda x: x | {"yak"}), "all the right items, and more besides"),
        (others, then(others, lambda x: x - {"cat"}), "lacks some items. Check what you skip"),
        (others, then(others, lambda x: x if "cat" in x else None), "returns None"),
    ],
)
def test_a_slip_is_described(right, wrong, said):
    assert said in hint(wrong, right)


def test_members_are_told_apart_by_an_argument():
    def unseen(seen, user):
        return {word for words in seen.values() for word in words} - set(seen[user])

    calls = [
        {"seen": {"a": words[:2], "b": words[2:]}, "user": "a"}
        for words in (call["text"].split() for call in CALLS)
    ]
    said = hint(lambda seen, user: {*seen["a"], *seen["b"]}, unseen, calls)
    assert "Each of those is in seen[user]" in said


def test_a_fault_that_needs_capitals_is_traced_to_them():
    said = hint(lambda text, k: dict(Counter(w for w in text.split() if w.islower())), counts)
    assert said.startswith("With no capital letters in text")


def test_small_letters_are_not_tried_where_no_input_has_any():
    def complement(bases):
        return bases.translate(str.maketrans("ACGT", "TGCA"))

    calls = [{"bases": "".join(PICK.choices("ACGT", k=size))} for size in range(6, 16)]
    said = hint(lambda bases: bases.replace("A", "T").replace("T", "A"), complement, calls)
    assert "capital" not in said


def test_positions_are_not_compared_where_the_items_have_moved():
    def jobs(text, k):
        return [f"job {i}" for i in range(len(text.split()))]

    def wrong(text, k):
        return jobs(text, k)[::-1] if k < 4 else [*jobs(text, k)[:-1], "job 99"]

    assert "numbers" not in hint(wrong, jobs)


def test_a_count_that_is_off_by_one_at_times_is_not_said_to_have_no_effect():
    def fitting(text, k, spare=0):
        return [word for i, word in enumerate(text.split()) if 4 * i < k + spare]

    calls = [call | {"k": 5} for call in CALLS]
    assert "no effect" not in hint(partial(fitting, spare=-2), fitting, calls)


def test_a_label_for_each_position_is_not_taken_for_a_ranking():
    def labels(text, k, mark="B"):
        return [mark if i == len(text) % k else "O" for i in range(k)]

    assert "rank" not in hint(partial(labels, mark="I"), labels)


@pytest.mark.parametrize(
    ("right", "wrong", "unsaid"),
    [
        (places, each_value(places, lambda x: []), "one object"),
        (report, then(report, lambda x: x.replace(".", "")), "punctuation"),
        (rows, then(rows, lambda x: [*x[:-1], x[-1] | {"word": "yak"}]), "tie"),
    ],
)
def test_a_likely_cause_is_not_named_without_its_mark(right, wrong, unsaid):
    calls = [call | {"k": 0} for call in CALLS]
    assert unsaid not in hint(wrong, right, calls)


def test_a_huge_result_is_not_taken_apart():
    assert hint(then(tokens, lambda x: x * 1000), tokens) == ""


def test_none_is_not_put_down_to_a_missing_return_where_it_can_be_right():
    def short(text, k):
        return text if len(text) < 40 else None

    assert "the conditions under which it gives None" in hint(lambda text, k: None, short)


def test_nothing_is_said_of_order_where_right_answers_vary():
    assert hint(then(tokens, sorted), tokens, unique=False) == ""


def test_through_the_grader_for_a_class(changed_reference):
    reference = """\
class Index:
    def __init__(self):
        self.places = {}

    def add(self, name, words):
        for word in words:
            self.places.setdefault(word, set()).add(name)

    def first(self, word):
        return min(self.places.get(word, [""]))

def without(groups, word):
    return {name: words - {word} for name, words in groups.items()}
"""
    tests = """
    WORDS = st.lists(st.sampled_from(["ant", "bee", "cat"]), min_size=2, max_size=5)

    def filled(side, texts):
        index = side.Index()
        for name, words in zip("cbad", texts):
            index.add(name, words)
        return index

    @checks("Index.add")
    @given(texts=st.lists(WORDS, min_size=2, max_size=4))
    def test_add(student, reference, texts):
        assert_close(filled(student, texts).places, filled(reference, texts).places)

    @checks("Index.first", gate=True)
    def test_first(student):
        assert filled(student, [["ant"], ["ant"]]).first("ant") == "b"

    @checks("Index.first")
    def test_first_of_others(student):
        assert filled(student, [["bee"], ["ant"]]).first("bee") == "c"

    test_without = matches_reference(
        "without", groups=st.just({"a": {"ant", "bee"}}), word=st.just("ant")
    )
    """
    toml = '[modules.work]\n"Index.add" = 1\n"Index.first" = 1\nwithout = 1'
    lost = changed_reference(toml, reference, tests)
    overwrites = lost("self.places.setdefault(word, set()).add(name)", "self.places[word] = {name}")
    assert "your self.places[key] lacks some items" in overwrites["Index.add"].hint
    # With only the last text added it would be right, but by chance: texts add up.
    assert not re.search("new object|no effect", lost("min(", "max(")["Index.first"].hint)
    in_place = lost("words - {word}", "words.discard(word) or words")["without"].hint
    assert in_place.startswith("Your function changes groups. A second name for it")


def test_members_that_differ_by_rounding_or_in_type_alone_are_the_same():
    assert frozen([("a", 2.0000000001), np.float64(0.1 + 0.2)]) == frozen((["a", 2], 0.3))
    assert frozen([2, float("inf")]) != frozen(["2", float("inf")])


def test_text_that_is_all_punctuation_is_not_tried_without_it():
    calls = [{"text": text} for text in ("([)]", "{(})", "[{]}", "()", "[]{}")]

    def right(text):
        return "crossed" if re.search(r"\[\)|\(\}|\{\]", text) else "fine"

    student, reference = asking(lambda text: "fine"), asking(right)
    samples = [Sample(call, student(None, call), reference(None, call)) for call in calls]
    assert right_on_plainer_text(Evidence(samples, student, reference)) == ""


def test_k_parts_of_something_are_not_a_ranking():
    def folds(text, k, first=0):
        return [(tokens(text, k)[first + i :: k], [i]) for i in range(k)]

    assert hint(partial(folds, first=1), folds, rules=[other_selection]) == ""


def test_extra_keys_are_not_claimed_of_results_that_are_wrong_in_another_way():
    def wrong(text, k):
        return counts(text + (" yak" if k == 2 else " " + text.split()[0]), k)

    assert hint(wrong, counts).startswith("On some inputs your result has all the right keys")


def test_a_wrong_label_is_not_a_damaged_text():
    def label(least):
        return lambda text, k: "known" if len(text) > least else "unknown"

    assert "text" not in hint(label(30), label(50))


@pytest.mark.parametrize("spoilt", ["your result", "your self.seen"])
def test_tests_that_read_an_attribute_beside_tests_that_do_not(spoilt):
    def method(wrong):
        def call(text, k):
            parts = {"your result": counts(text, k), "your self.seen": counts(text, k)}
            if wrong:
                parts[spoilt].popitem()
            return parts if k > 2 else parts["your result"]

        return call

    assert f"{spoilt} lacks" in hint(method(True), method(False)).lower()
