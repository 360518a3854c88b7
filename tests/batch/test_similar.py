import csv

import pytest

from autograder.batch.folder import open_folder
from autograder.batch.run import run_batch
from autograder.course.config import load_course
from autograder.errors import InputError
from autograder.similarity.fingerprints import Fingerprinter

ODD = """
import numpy as np

def center(x):
    total, count = 0.0, 0
    while count < len(x):
        total = total + float(x[count])
        count += 1
    return np.array([value - total / count for value in x])

def spread(x):
    squares = []
    for value in center(x):
        squares.append(value * value)
    squares.sort()
    return float((sum(squares) / len(squares)) ** 0.5)

def standardize(x):
    width, result = spread(x), np.zeros(len(x))
    for index, value in enumerate(center(x)):
        result[index] = value / width if width > 0 else 0.0
    return result
"""
DISGUISED = ODD.replace("total", "running").replace("value", "item")


def test_copies_are_listed_from_the_class_and_from_outside_and_change_no_score(room):
    for number in range(6):
        room.hand_in(f"s{number}", room.right)
    room.hand_in("author", ODD)
    room.hand_in("=copier", DISGUISED)
    course = load_course(room.course)

    def suspicious(out, **options):
        summary = run_batch(course, room.export, out, jobs=1, **options)
        with open(out / "similarity.csv", encoding="utf-8-sig") as file:
            rows = [row for row in csv.DictReader(file) if row["suspicious"] == "yes"]
        assert summary.suspicious == len(rows)
        return [sorted((row["id_a"], row["id_b"])) for row in rows]

    assert suspicious(room.out) == [["'=copier", "author"]]
    assert "Code alike in center" in (room.out / "report.html").read_text()
    assert room.column("score")["author"] == room.column("raw_score")["author"] != "0"

    (online := room.root / "online").mkdir()
    (room.export / "author/scaling.py").rename(online / "found.py")
    (room.export / "author").rmdir()
    assert suspicious(room.out, compare_with=[online]) == [["'=copier", "online/found.py"]]
    assert "while count" in open_folder(room.out).submission("online/found.py").texts["scaling"]
    assert suspicious(room.out) == []

    earlier = room.out.rename(room.root / "earlier")
    assert ["'=copier", "earlier/=copier"] in suspicious(room.out, compare_with=[earlier])

    (online / "found.py").unlink()
    with pytest.raises(InputError, match="online"):
        suspicious(room.out, compare_with=[online])


def test_work_that_cannot_be_compared_keeps_nobody_from_a_grade(room, monkeypatch):
    def fail(*_):
        raise ValueError("odd code")

    monkeypatch.setattr(Fingerprinter, "of", fail)
    room.hand_in("author", room.right)
    summary = run_batch(load_course(room.course), room.export, room.out, jobs=1)
    assert any("not compared for copying" in each for each in summary.warnings)
    assert summary.rows[0].score == summary.course.points
