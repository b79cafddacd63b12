"""Whose is each file of a download, however it is laid out and packed."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from wsnlab.commands import lab
from wsnlab.course.grading import unpacking
from wsnlab.course.grading.students import find_students
from wsnlab.course.grading.unpacking import Unpacker


def notebook(student="your id", *lessons):
    code = [f'lesson = start_lesson("{n}")\ndef repair(): {n!r}' for n in lessons or ["00"]]
    cells = [{"cell_type": "code", "source": text} for text in [*code, f'STUDENT = "{student}"']]
    return json.dumps({"cells": cells}).encode()


def zipped(files):
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def students_in(tmp_path):
    def find(files, inner=""):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        (tmp_path / "scratch").mkdir()
        students, _ = find_students(Unpacker(tmp_path / "scratch").files(tmp_path / "in" / inner))
        return {student.name: student for student in students}

    return find


def lessons(students):
    return {n: sorted(k for book in s.notebooks for k in book.lessons) for n, s in students.items()}


A0, A1, B0 = notebook("a1"), notebook("A1 ", "01"), notebook("b2")
LAYOUTS = {
    "folders": {"a1/x.ipynb": A0, "a1/week 2/y.IPYNB": A1, "b2/x.ipynb.json": B0},
    "named folders": {"Ann/x.ipynb": A0, "Ann/y.ipynb": A1, "Bo/x.ipynb (1)": B0},
    "zips": {
        "Ann.zip": zipped({"x.ipynb": A0, r"d\y.ipynb": A1}),
        "Bo/h.zip": zipped({"x.ipynb": B0}),
    },
    "loose": {"x.ipynb": A0, "y.ipynb": A1, "z.ipynb": B0},
    "one notebook": {"a1/x.ipynb": notebook("a1", "00", "01"), "b2/x.ipynb": B0},
    "canvas": {
        "leeann_71_901_x.ipynb": A0,
        "leeann_71_902_y-1.ipynb": A1,
        "李波_LATE_72_903_hw_1_2_x.zip": zipped({"x.ipynb": B0, "__MACOSX/._x.ipynb": b""}),
    },
    "canvas, anonymous": {
        "anon_Qx3aB_901_x.ipynb": A0,
        "anon_Qx3aB_902_y.ipynb": A1,
        "LATE_anon_77zzP_903_x.ipynb": B0,
    },
    "moodle": {
        "Ann Lee_51_assignsubmission_file_/x.ipynb": A0,
        "Ann Lee_51_assignsubmission_file_/y.ipynb": A1,
        "Ann Lee_51_assignsubmission_onlinetext/onlinetext.html": b"",
        "Bo Li_52_assignsubmission_file/x.ipynb": B0,
    },
    "moodle, flat": {
        "Ann Lee_51_assignsubmission_file_x.ipynb": A0,
        "Ann Lee_51_assignsubmission_file_y.ipynb": A1,
        "Bo Li_52_assignsubmission_file_x.ipynb": B0,
    },
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=list(LAYOUTS))
@pytest.mark.parametrize("wrapper", ["", "week/", "downloads/week/"])
@pytest.mark.parametrize("packed", [False, True])
def test_every_layout_gives_the_same_students(students_in, layout, wrapper, packed):
    files = {wrapper + name: content for name, content in layout.items()}
    found = students_in({"all.zip": zipped(files)}, "all.zip") if packed else students_in(files)
    assert lessons(found) == {"a1": ["00", "01"], "b2": ["00"]}


def test_one_students_folder_is_not_taken_for_a_class(students_in):
    found = students_in({"s1/draft/x.ipynb": notebook("s1"), "s1/final/x.ipynb": notebook("s1")})
    assert lessons(found) == {"s1": ["00", "00"]}


def test_a_wrapped_class_without_ids_is_not_taken_for_one_student(students_in):
    found = students_in({"week/ann/x.ipynb": notebook(), "week/bo/x.ipynb": notebook("ann2")})
    assert lessons(found) == {"ann": ["00"], "ann2": ["00"]}


def test_a_learners_own_folder_is_one_student(students_in):
    files = {"00_sensor_networks_and_faults.ipynb": notebook("me"), "data/a.csv": b""}
    files |= {"01_cross_correlation_0.2.0.ipynb": notebook("your id", "01")}
    files |= {"torch_primer.ipynb": notebook("", "primer"), "Untitled.ipynb": b'{"cells": []}'}
    assert lessons(students_in(files)) == {"me": ["00", "01", "primer"]}


def test_the_lessons_as_they_come_are_one_student_even_with_two_ids(students_in):
    files = {path.name: path.read_bytes() for path in lab.lessons()}
    for name, typed in {"01_cross_correlation.ipynb": b"ann", "05_gcn_gru.ipynb": b"anne"}.items():
        files[name] = files[name].replace(b'STUDENT = \\"your id', b'STUDENT = \\"' + typed)
    [student] = students_in(files).values()
    assert len(student.notebooks) == len(files) and student.ids == ["ann", "anne"]


def test_two_students_with_a_lesson_each_under_its_own_name_are_not_merged(students_in):
    files = {"00_sensor_networks_and_faults.ipynb": B0, "01_cross_correlation.ipynb": A1}
    assert lessons(students_in(files)) == {"b2": ["00"], "a1": ["01"]}


def test_missing_and_shared_ids_are_reported_and_never_merged(students_in):
    typed = {"ann": "s1", "bo": "S1", "cy": "your id", "di": "cy", "ed": "e5"}
    found = students_in({f"{folder}/x.ipynb": notebook(text) for folder, text in typed.items()})
    assert list(found) == ["ann", "bo", "cy", "di", "e5"]
    assert "shared" in found["ann"].notes[0] and "shared" in found["bo"].notes[0]
    assert found["cy"].notes == ["No id was typed as STUDENT."] and not found["e5"].notes


def test_a_later_lesson_in_one_notebook_does_not_replace_an_earlier_ones_names(students_in):
    [book] = students_in({"s/x.ipynb": notebook("s", "03", "09")})["s"].notebooks
    assert "09" not in "".join(book.lessons["03"]) and "09" in "".join(book.lessons["09"])


def test_zips_stay_within_their_folder_and_their_limits(students_in, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_ZIP_BYTES", 5000)
    deep = zipped({"x.ipynb": A0})
    for _ in range(4):
        deep = zipped({"inner.zip": deep})
    found = students_in(
        {
            "out/h.zip": zipped({"../../x.ipynb": notebook("out"), f"{tmp_path}/y.txt": b""}),
            "big/h.zip": zipped({"x.ipynb": b" " * 5001}),
            "deep/h.zip": deep,
            "cut.zip": deep[:100],
        }
    )
    assert lessons(found) == {"out": ["00"], "big": [], "deep": [], "cut": []}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "scratch"]
    problems = {name: "".join(file.problem for file in found[name].files) for name in found}
    assert "holds over" in problems["big"] and "inside 4 others" in problems["deep"]
    assert "cannot be unpacked" in problems["cut"]
