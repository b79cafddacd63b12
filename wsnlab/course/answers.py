"""Compare answers by their content, whether they come as lists, arrays, tensors or tables."""

from typing import Any

import numpy as np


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
