"""Each row of the table of kinds encodes, copies, compares and shows its values."""

import contextlib
import datetime

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.protocol.calls import Call, observe
from autograder.protocol.codec import Undecodable, decode, encode
from autograder.protocol.kinds import KINDS, kind_of
from autograder.protocol.literals import as_code, as_text, imports_for
from autograder.protocol.values import copied, fingerprint, overwrite

TABLE = pd.DataFrame(
    {
        "float": [1.5, np.nan, -np.inf],
        "count": pd.array([1, None, 3], dtype="Int64"),
        "flag": [True, False, True],
        "text": ["a", None, "it's"],
        "mixed": pd.Series([1, "b", (2, 3)], dtype=object),
        "kind": pd.Categorical(["lo", None, "hi"], ["lo", "hi", "unused"], ordered=True),
        "day": pd.to_datetime(["2027-03-14", None, "2027-11-07"]),
        "zoned": pd.date_range("2027-03-13", periods=3, tz="America/Los_Angeles"),
        "span": pd.to_timedelta([1, 2, None], unit="h"),
        "month": pd.period_range("2027-01", periods=3, freq="M"),
        "bin": pd.cut([1, 5, 9], [0, 4, 10]),
    }
)
USED = np.random.default_rng(3)
USED.random(5)
SAMPLES = [
    *(np.eye(2), np.zeros((0, 3)), np.array(["a", "bc"]), np.array([1, "a", None], object)),
    *(np.array(["2027-01-01"], "datetime64[D]"), np.arange(5000.0).reshape(50, 100).T),
    *((1, [2]), 2**80, 1 - 2j, {1, "a"}, set(), frozenset({(1, 2)}), NotImplemented),
    *(np.datetime64("2027-01-01T10"), np.timedelta64(3, "h")),
    *(np.random.default_rng(3), USED, np.random.Generator(np.random.MT19937(1))),
    *(scipy.sparse.csr_array(np.tri(3)), scipy.sparse.coo_matrix((2, 5))),
    *(TABLE, TABLE[:0], TABLE[[]], TABLE.set_index(["text", "flag"]), TABLE.set_index("day")),
    *(TABLE[["flag", "flag"]], TABLE.groupby("flag")[["float"]].agg(["min", "max"])),
    *(TABLE[name][::-1] for name in TABLE),
    *(TABLE.columns, pd.MultiIndex.from_tuples([(1, "a")], names=["n", None])),
    *(TABLE["kind"].array, TABLE["count"].array, pd.NA, pd.NaT),
    *(TABLE[name].iloc[0] for name in ("day", "zoned", "span", "month", "bin")),
    *(datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.UTC), datetime.date(2027, 1, 2)),
    datetime.timedelta(1, 2, 3),
]
each_sample = pytest.mark.parametrize("value", SAMPLES, ids=lambda value: type(value).__name__)


def assert_same(found, value):
    assert type(found) is type(value) or isinstance(value, pd.Index)
    if isinstance(value, pd.DataFrame):
        pd.testing.assert_frame_equal(found, value, check_index_type=bool(value.size))
    elif isinstance(value, pd.Series):
        pd.testing.assert_series_equal(found, value)
    elif isinstance(value, np.random.Generator):
        assert copied(found).random() == copied(value).random()
    else:
        assert encode(found) == encode(value)


def test_every_kind_has_a_sample():
    assert {kind.type for kind in KINDS} == {kind_of(value).type for value in SAMPLES}


@each_sample
def test_it_crosses_whole(value):
    assert_same(decode(encode(value)), value)
    assert as_text(value)


@each_sample
def test_its_code_rebuilds_it(value):
    code, names = as_code(value), {}
    exec("\n".join(imports_for(code)), names)
    rebuilt = eval(code, names)
    # Which unit a time's text gets depends on the version of pandas.
    assert_same(rebuilt.as_unit(value.unit) if isinstance(value, pd.Timestamp) else rebuilt, value)


@pytest.mark.parametrize(
    ("value", "change"),
    [
        (np.arange(5000.0), lambda x: x.__setitem__(4999, 0)),
        ([np.ones(2), {"b": np.ones(1)}], lambda x: x[1]["b"].fill(2)),
        ({1}, lambda x: x.add(2)),
        (TABLE, lambda x: x.__delitem__("float")),
        (TABLE, lambda x: setattr(x, "columns", x.columns.str.upper())),
        (TABLE["float"], lambda x: x.fillna(0, inplace=True)),
        (scipy.sparse.csr_array(np.tri(3)), lambda x: x.data.fill(2)),
    ],
)
def test_a_change_is_seen_and_can_be_passed_back(value, change):
    ours, theirs = copied(value), copied(value)
    assert observe(repr, Call("", [theirs])).changed == []
    assert observe(change, Call("", [theirs])).changed == [0]
    assert fingerprint(ours) != fingerprint(theirs)
    assert overwrite(ours, theirs) is ours
    assert encode(ours) == encode(theirs) != encode(value)


@pytest.mark.parametrize(
    "value", [float("nan"), [float("nan")], np.array([np.nan]), np.float32("nan")]
)
def test_nan_is_not_a_change(value):
    assert observe(repr, Call("", [value])).changed == []


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.sampled_from([s for s in SAMPLES if len(encode(s)) < 3000]), st.data())
def test_forged_parts_are_data_or_are_refused(value, data):
    forged = bytearray(encode(value))
    forged[data.draw(st.integers(0, len(forged) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(Undecodable):
        assert isinstance(as_text(decode(bytes(forged))), str)
