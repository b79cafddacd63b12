"""A lesson as its notebook sees it: its checks, its open task, and its optional data."""

from collections.abc import Callable
from html import escape
from importlib import import_module
from typing import Any, TypeVar

from IPython.display import display

from wsnlab.course.display import source_of, use_style
from wsnlab.course.exercises import NOT_ATTEMPTED, Exercise, Function, OpenTask
from wsnlab.data.downloads import DataUnavailable
from wsnlab.lessons import SUBJECTS
from wsnlab.palette import COLOURS

UNSEEN_DRAW = 1_000_003  # far from the small numbers that students practise on
Data = TypeVar("Data")


class Lesson:
    """The exercises and the open task of lesson `number` ("00" to "09", or "primer")."""

    def __init__(self, number: str) -> None:
        if number not in SUBJECTS:
            raise ValueError(f"there is no lesson {number!r}; choose from {', '.join(SUBJECTS)}")
        module = import_module(f"wsnlab.lessons.{SUBJECTS[number]}.exercises")
        self.task: OpenTask | None = getattr(module, "TASK", None)
        self.work: dict[str, Exercise | OpenTask] = {
            item.name: item for item in [*module.EXERCISES, self.task] if item
        }

    def check(self, function: Function, student: str = "") -> None:
        """Say whether `function` is right, and if not, why. The open task needs a student id."""
        name = getattr(function, "__name__", "")
        if name not in self.work:
            raise ValueError(f"check takes a function named one of: {', '.join(self.work)}")
        item = self.work[name]
        grade = item.judge(function, student, UNSEEN_DRAW)
        colour = "grey" if grade is NOT_ATTEMPTED else "green" if grade.mark >= 0.5 else "red"
        page = f"<p><code>{name}</code> &ndash; {escape(grade.feedback)}</p>"
        if isinstance(item, Exercise):
            page += _folded("Hint", f"<p>{escape(item.hint)}</p>")
            page += _folded("Solution", f"<pre>{escape(source_of(item.solution))}</pre>")
        style = f"border-left: 4px solid {COLOURS[colour]}; padding-left: 1em"
        page = f'<div class="tex2jax_ignore" style="{style}">{page}</div>'
        display({"text/html": page, "text/plain": f"{name}: {grade.feedback}"}, raw=True)


def start_lesson(number: str) -> Lesson:
    """Set the course's plot style and return the lesson's checks."""
    use_style()
    return Lesson(number)


def _folded(title: str, content: str) -> str:
    return f'<details><summary style="cursor: pointer">{title}</summary>{content}</details>'


def fetched(loader: Callable[..., Data], *args: Any, **options: Any) -> Data | None:
    """What `loader` returns; or None, after one line on how to get the data."""
    try:
        return loader(*args, **options)
    except DataUnavailable:
        print(
            "Skipped: this needs downloaded data. Run `wsnlab download` online, then run it again."
        )
        return None
