import numpy as np
import pytest
import torch

from wsnlab.course.exercises import NOT_ATTEMPTED, Case, Exercise, OpenTask
from wsnlab.course.lesson import Lesson
from wsnlab.metrics import rmse


def double(values):
    return 2 * values


DOUBLE = Exercise(double, lambda rng: (rng.normal(size=3),), "Add it to itself.")
GUESS = OpenTask(
    "guess",
    lambda own, draw: Case((), [0.0]),
    baseline=lambda: [4.0],
    error=rmse,
    error_name="RMSE",
)


@pytest.mark.parametrize("form", [list, tuple, np.float32, torch.tensor])
def test_any_container_of_the_right_numbers_passes(form):
    assert DOUBLE.judge(lambda values: form(2 * values)).mark == 1


@pytest.mark.parametrize(
    ("function", "feedback"),
    [
        (lambda values: 2 * values[:, None], "Expected the shape (3,), but got the shape (3, 1)"),
        (lambda values: 2.0, "but got a single value"),
        (lambda values: values * np.nan, "Right shape, but on a test input it gives nan"),
        (lambda values: 1 / 0, "ZeroDivisionError"),
        (lambda values: object(), "numbers or text"),
        (lambda values: "six", "but got 'six'"),
    ],
)
def test_wrong_answers_are_described(function, feedback):
    grade = DOUBLE.judge(function)
    assert grade.mark == 0 and feedback in grade.feedback


def test_changing_the_arguments_does_not_change_the_answer():
    assert DOUBLE.judge(lambda values: np.multiply(values, 2, out=values)).mark == 1
    assert DOUBLE.judge(lambda values: np.multiply(values, 0, out=values)).mark == 0


@pytest.mark.parametrize(
    ("guess", "mark"), [(0, 1), (2, 1), (3, 0.75), (4, 0.5), (4.2, 0.25), (5, 0)]
)
def test_marks_for_an_open_task(guess, mark):
    assert GUESS.judge(lambda: [guess], "s1").mark == mark
    assert GUESS.judge(lambda: None, "s1") is NOT_ATTEMPTED


def test_feedback_stays_text_in_the_page(monkeypatch):
    shown = []
    monkeypatch.setattr("wsnlab.course.lesson.display", lambda data, raw: shown.append(data))

    def f1_score(truth, flagged):
        raise ValueError("<b>oops</b>")

    Lesson("00").check(f1_score)
    assert "&lt;b&gt;oops" in shown[0]["text/html"] and "Solution" in shown[0]["text/html"]
    with pytest.raises(ValueError, match="named one of: longest_run"):
        Lesson("00").check(double)
