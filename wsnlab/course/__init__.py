"""What the lessons are made with: figures, widgets, source listings, exercises and grading."""

from typing import TYPE_CHECKING, Any

from wsnlab import _import_on_use

if TYPE_CHECKING:
    from wsnlab.course.lesson import start_lesson
    from wsnlab.course.source import show_source
    from wsnlab.course.style import COLOURS, show
    from wsnlab.course.widgets import explore

__all__ = ["COLOURS", "explore", "show", "show_source", "start_lesson"]


def __getattr__(name: str) -> Any:
    homes = {
        "COLOURS": "style",
        "explore": "widgets",
        "show": "style",
        "show_source": "source",
        "start_lesson": "lesson",
    }
    return _import_on_use(__name__, name, homes)
