"""Find each student's notebooks, and tell which lesson each belongs to."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from wsnlab.course.saved_code import lessons_started, statements, translate
from wsnlab.lessons import SUBJECTS

MAX_NOTEBOOK_BYTES = 100_000_000


class Submission(NamedTuple):
    """One notebook. `lesson` is empty if unknown; `problem` says why it cannot be run."""

    student: str
    path: Path
    lesson: str
    cells: list[str]
    problem: str = ""


def find_submissions(folder: Path) -> dict[str, list[Submission]]:
    """The notebooks in each student's folder, at any depth."""
    students = [path for path in sorted(folder.iterdir()) if path.is_dir() and _visible(path.name)]
    found = {
        student.name: [
            _read(student.name, path)
            for path in sorted(student.rglob("*"))
            if path.suffix.lower() == ".ipynb"
            and all(map(_visible, path.relative_to(student).parts))
        ]
        for student in students
    }
    if not any(found.values()):
        raise ValueError(f"found no notebooks: {folder} must hold a folder for each student")
    if loose := next(folder.glob("[!.]*.ipynb"), None):
        raise ValueError(f"whose is {loose.name}? Move it into that student's folder")
    return found


def _visible(name: str) -> bool:
    """False for checkpoints, and for what macOS adds to a zip file."""
    return not name.startswith((".", "__MACOSX"))


def _read(student: str, path: Path) -> Submission:
    named = re.findall(r"(?<!\d)\d\d(?!\d)|primer", path.stem.lower())
    try:
        if not path.is_file() or path.stat().st_size > MAX_NOTEBOOK_BYTES:
            raise ValueError(f"it is not a file of at most {MAX_NOTEBOOK_BYTES // 10**6} MB")
        cells = json.loads(path.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        problem = f"{path.name} cannot be read as a notebook: {error}"
        return Submission(student, path, _first_lesson(named), [], problem)
    lesson = _first_lesson(lessons_started(code) + named)
    if (translated := translate(code)) != code:
        # An earlier release's own lines may fail now, and must not take an answer below with them.
        code = [statement for cell in translated for statement in statements(cell)]
    problem = "" if lesson else f"{path.name} names no lesson, in its code or in its file name."
    return Submission(student, path, lesson, code, problem)


def _first_lesson(candidates: list[str]) -> str:
    return next((name for name in candidates if name in SUBJECTS), "")
