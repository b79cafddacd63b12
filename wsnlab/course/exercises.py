"""Exercises and open tasks. Each judges a function by calling it, in a lesson or in the grader."""

import hashlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]
CASES = 6


class Grade(NamedTuple):
    """A mark from 0 to 1, and the reason for it in the learner's terms."""

    mark: float
    feedback: str


NOT_ATTEMPTED = Grade(0.0, "Not attempted yet: the function returns nothing.")


@dataclass(frozen=True)
class Exercise:
    """A function for the learner to write, which must agree with `solution`.

    Attributes:
        solution: The worked solution. The learner's function has the same name.
        inputs: Draws one tuple of arguments from a random generator.
        hint: A nudge that does not give the answer away.
        mistakes: Likely wrong functions, each under the feedback that it should get.
    """

    solution: Function
    inputs: Callable[[np.random.Generator], tuple]
    hint: str
    mistakes: dict[str, Function] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name of the learner's function."""
        return self.solution.__name__

    def judge(self, function: Function, student: str = "", draw: int = 0) -> Grade:
        """Compare `function` with the solution, on inputs drawn from the seed `draw`."""
        rng = np.random.default_rng(draw)
        cases = [self.inputs(rng) for _ in range(CASES)]
        try:
            answers = _answers(function, cases)
        except Exception as error:
            return _failure(error)
        if all(answer is None for answer in answers):
            return NOT_ATTEMPTED
        problem = difference(answers, _answers(self.solution, cases))
        if not problem:
            return Grade(1.0, "Correct.")
        for feedback, mistake in self.mistakes.items():
            if not difference(answers, _answers(mistake, cases)):
                return Grade(0.0, feedback)
        return Grade(0.0, problem)


class Case(NamedTuple):
    """The arguments for an open task's function, and the truth that it is scored against."""

    inputs: tuple
    truth: Any


@dataclass(frozen=True)
class OpenTask:
    """Coursework with no published solution: beat `baseline` on data that you have not seen.

    Attributes:
        name: The name of the student's function.
        make_case: From two generators to a `Case`. The first is the student's own and sets what
            stays fixed for them; the second draws what is new each time.
        baseline: The function to beat.
        error: From the truth and an answer to a number that is 0 for a perfect answer. It raises
            ValueError, with the reason, for an answer that cannot be scored.
        error_name: What that number is called.
    """

    name: str
    make_case: Callable[[np.random.Generator, np.random.Generator], Case]
    baseline: Function
    error: Callable[[Any, Any], float]
    error_name: str

    def example(self, student: str, draw: int = 0) -> Case:
        """A case to practise on. The same student id and `draw` always give the same one."""
        digest = hashlib.sha256(str(student).strip().casefold().encode()).digest()
        own = int.from_bytes(digest[:8])
        return self.make_case(np.random.default_rng(own), np.random.default_rng([own, draw, 1]))

    def judge(self, function: Function, student: str = "", draw: int = 0) -> Grade:
        """Mark `function` on a new case: 0.5 for the baseline's error, 1 for half of it."""
        case = self.example(student, draw)
        try:
            [answer] = _answers(function, [case.inputs])
            if answer is None:
                return NOT_ATTEMPTED
            error = float(self.error(case.truth, answer))
        except Exception as problem:
            return _failure(problem)
        if not np.isfinite(error):
            return Grade(0.0, "The answer holds missing or infinite values.")
        baseline = self.error(case.truth, *_answers(self.baseline, [case.inputs]))
        ratio = (error + 1e-12) / (baseline + 1e-12)
        # Marks fall quickly past the baseline: a guess is often not much worse than a weak one.
        mark = round(float(np.interp(ratio, [0.5, 1, 1.1], [1, 0.5, 0])), 2)
        scores = f"Your {self.error_name} is {error:.3f}; the baseline's is {baseline:.3f}."
        return Grade(mark, f"{scores} Mark: {mark:.2f} of 1.")


def _answers(function: Function, cases: list[tuple]) -> list[Any]:
    # Copies, because a function may change its arguments.
    return [plain(function(*deepcopy(inputs))) for inputs in cases]


def _failure(error: Exception) -> Grade:
    if isinstance(error, NotImplementedError):
        return NOT_ATTEMPTED
    return Grade(0.0, f"It stopped with {type(error).__name__}: {error}")


def plain(answer: Any) -> Any:
    """The answer as nested lists of numbers and text, which is also how the grader receives it."""
    if answer is None or answer is ...:
        return None
    if hasattr(answer, "to_numpy"):
        answer = answer.to_numpy()
    if hasattr(answer, "tolist"):
        if str(answer.dtype) != "object":
            return answer.tolist()
        answer = answer.tolist()
    if isinstance(answer, bool | int | float | str):
        return answer
    if isinstance(answer, dict):
        return sorted(([plain(key), plain(answer[key])] for key in answer), key=lambda p: str(p[0]))
    if isinstance(answer, set | frozenset):
        return sorted(map(plain, answer), key=str)
    if isinstance(answer, list | tuple | range):
        return [plain(part) for part in answer]
    raise TypeError(f"expected numbers or text as the answer, not a {type(answer).__name__}")


def difference(answers: list[Any], expected: list[Any]) -> str:
    """How the first of the plain `answers` that is wrong differs; empty if all are right."""
    for answer, wanted in zip(answers, expected, strict=True):
        if problem := _difference(answer, wanted):
            return problem
    return ""


def _difference(answer: Any, wanted: Any) -> str:
    got, right = _numbers(answer), _numbers(wanted)
    if got is not None and right is not None:
        if got.shape != right.shape:
            return f"Expected {_shape(right)}, but got {_shape(got)}."
        wrong = ~np.isclose(got, right, rtol=1e-4, atol=1e-5, equal_nan=True)
        if not wrong.any():
            return ""
        found = f"{got[wrong][0]:.5g} where {right[wrong][0]:.5g} was expected"
        return f"Right shape, but on a test input it gives {found}."
    if isinstance(answer, list) and isinstance(wanted, list) and len(answer) == len(wanted):
        return difference(answer, wanted)
    return "" if answer == wanted else f"Expected {wanted!r:.150}, but got {answer!r:.150}."


def _numbers(answer: Any) -> np.ndarray | None:
    try:
        array = np.array(answer)
    except ValueError:  # parts of unequal shapes
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _shape(array: np.ndarray) -> str:
    return f"the shape {array.shape}" if array.ndim else "a single value"
