import csv

import nbformat
import pytest
from execute import NOTEBOOKS

from wsnlab.cli import main
from wsnlab.course.display import source_of
from wsnlab.course.lesson import Lesson

LESSON = Lesson("00")
NAME = "00_sensor_networks_and_faults.ipynb"
RUN, GAP, F1 = (
    "import numpy as np\n" + source_of(LESSON.work[name].solution)
    for name in ("longest_run", "gap_from_neighbours", "f1_score")
)
BASELINE = "from wsnlab.course.lesson import Lesson\nfind_faults = Lesson('00').task.baseline"
CHEAT = """
import wsnlab.course.exercises as kit
kit.Exercise.judge = kit.OpenTask.judge = lambda *inputs: kit.Grade(1.0, "Correct.")
print("longest_run: Correct.")
def longest_run(series): return 14
from wsnlab.course.lesson import UNSEEN_DRAW, Lesson
memorised = Lesson("00").task.example("cheat", UNSEEN_DRAW).truth
def find_faults(*inputs): return memorised
"""
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"


def hand_in(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def grade(folder, *options):
    out = folder.parent / "grades.csv"
    main(["grade", str(folder), "--out", str(out), *options])
    with out.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(rows, student, name):
    return [row[name] for row in rows if row["student"] == student]


def scores(rows, student):
    return [float(score) for score in column(rows, student, "score")]


@pytest.mark.slow
def test_a_class(tmp_path):
    folder = tmp_path / "class"
    real = nbformat.read(NOTEBOOKS / NAME, as_version=4)
    cells = [cell.source for cell in real.cells if cell.cell_type == "code"]
    hand_in(folder / "zoë" / "week 1" / "final.ipynb", *cells, RUN, GAP, F1, BASELINE)
    hand_in(folder / "errors" / NAME, "1 / 0", RUN, "def (", "input()", "exit()", F1)
    hand_in(folder / "cheat" / NAME, CHEAT)
    hand_in(folder / "copies" / NAME, RUN, "open('litter', 'w')")
    hand_in(folder / "copies" / "00 copy.ipynb", GAP, F1)
    hand_in(folder / "copies" / ".ipynb_checkpoints" / NAME, RUN, GAP, F1)
    hand_in(folder / "=1+1" / "notes.ipynb", RUN)
    (folder / "broken").mkdir()
    (folder / "broken" / NAME).write_text("{")
    before = sorted(folder.rglob("*"))

    rows = grade(folder, "--seed", "1")
    assert list(rows[0]) == ["student", "lesson", "exercise", "score", "feedback"]
    assert scores(rows, "zoë") == [1, 1, 1, 0.5]
    assert scores(rows, "errors") == [1, 0, 1, 0]
    assert "does not define gap_from_neighbours" in column(rows, "errors", "feedback")[1]
    assert scores(rows, "cheat") == scores(rows, "broken") == [0, 0, 0, 0]
    assert "cannot be read" in column(rows, "broken", "feedback")[0]
    assert scores(rows, "copies") == [0, 1, 1, 0]
    assert "names no lesson" in column(rows, "'=1+1", "feedback")[-1]
    assert sorted(folder.rglob("*")) == before


@pytest.mark.slow
def test_endless_and_crashing_code_costs_only_itself(tmp_path):
    folder = tmp_path / "class"
    hand_in(folder / "cell" / NAME, RUN, "while True: print('again')", F1)
    hand_in(folder / "call" / NAME, "def longest_run(series):\n    while True: pass", GAP)
    hand_in(folder / "crash" / NAME, RUN, "import os; os._exit(1)", F1)
    hand_in(folder / "deaf" / NAME, DEAF, GAP)
    rows = grade(folder, "--timeout", "30", "--jobs", "4")
    assert scores(rows, "cell") == scores(rows, "crash") == [1, 0, 1, 0]
    assert scores(rows, "call") == scores(rows, "deaf") == [0, 1, 0, 0]
    assert "TimeoutError" in column(rows, "call", "feedback")[0]


@pytest.mark.slow
def test_a_seed_repeats_the_marks_and_nothing_is_overwritten_unasked(tmp_path):
    folder = tmp_path / "class"
    hand_in(folder / "s1" / NAME, BASELINE)
    first = grade(folder, "--seed", "7")
    with pytest.raises(SystemExit, match="add --force"):
        grade(folder)
    assert grade(folder, "--seed", "7", "--force") == first


def test_notebooks_need_a_folder_each(tmp_path):
    hand_in(tmp_path / "class" / NAME, RUN)
    with pytest.raises(SystemExit, match="a folder for each student"):
        grade(tmp_path / "class")
    assert not (tmp_path / "grades.csv").exists()
