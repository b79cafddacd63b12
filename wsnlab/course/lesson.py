"""A lesson as its notebook sees it: the checks for its exercises, and its open task."""

import pkgutil
from html import escape
from importlib import import_module

from IPython.display import display

from wsnlab.course import practice
from wsnlab.course.exercises import NOT_ATTEMPTED, Exercise, Function, OpenTask
from wsnlab.course.source import source_of
from wsnlab.palette import COLOURS

LESSONS = [found.name.removeprefix("lesson_") for found in pkgutil.iter_modules(practice.__path__)]
UNSEEN_DRAW = 1_000_003  # far from the small numbers that students practise on


class Lesson:
    """The exercises and the open task of lesson `number` ("00" to "09", or "primer")."""

    def __init__(self, number: str) -> None:
        if number not in LESSONS:
            raise ValueError(f"there is no lesson {number!r}; choose from {', '.join(LESSONS)}")
        module = import_module(f"wsnlab.course.practice.lesson_{number}")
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
        verdict = item.judge(function, student, UNSEEN_DRAW)
        colour = "grey" if verdict is NOT_ATTEMPTED else "green" if verdict.mark >= 0.5 else "red"
        page = f"<p><code>{name}</code> &ndash; {escape(verdict.feedback)}</p>"
        if isinstance(item, Exercise):
            page += _folded("Hint", f"<p>{escape(item.hint)}</p>")
            page += _folded("Solution", f"<pre>{escape(source_of(item.solution))}</pre>")
        style = f"border-left: 4px solid {COLOURS[colour]}; padding-left: 1em"
        page = f'<div class="tex2jax_ignore" style="{style}">{page}</div>'
        display({"text/html": page, "text/plain": f"{name}: {verdict.feedback}"}, raw=True)


def start_lesson(number: str) -> Lesson:
    """Set the course's plot style and return the lesson's checks."""
    from wsnlab.course.style import use_style

    use_style()
    return Lesson(number)


def _folded(title: str, content: str) -> str:
    return f'<details><summary style="cursor: pointer">{title}</summary>{content}</details>'
