"""Each check passes its solution and names each likely mistake; each open task can be marked."""

import pickle

import numpy as np
import pytest

from wsnlab.course.exercises import NOT_ATTEMPTED, Exercise, difference, plain
from wsnlab.course.lesson import UNSEEN_DRAW, Lesson
from wsnlab.lessons import SUBJECTS

WORK = {f"{n}-{name}": item for n in SUBJECTS for name, item in Lesson(n).work.items()}
EXERCISES = {key: item for key, item in WORK.items() if isinstance(item, Exercise)}
TASKS = {key: item for key, item in WORK.items() if key not in EXERCISES}
DRAWS = [UNSEEN_DRAW, *range(20)]

each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=list(EXERCISES))
each_task = pytest.mark.parametrize("task", TASKS.values(), ids=list(TASKS))


@each_exercise
def test_solution_passes(exercise):
    for draw in DRAWS:
        assert exercise.judge(exercise.solution, draw=draw).mark == 1
    assert exercise.judge(lambda *inputs: None) is NOT_ATTEMPTED


@each_exercise
@pytest.mark.slow
def test_each_mistake_is_named(exercise):
    assert exercise.mistakes
    for feedback, mistake in exercise.mistakes.items():
        for draw in DRAWS:
            assert exercise.judge(mistake, draw=draw) == (0, feedback)


@each_exercise
def test_memorised_answers_fail_on_fresh_inputs(exercise):
    seen = []

    def record(*inputs):
        seen.append(exercise.solution(*pickle.loads(pickle.dumps(inputs))))
        return seen[-1]

    assert exercise.judge(record, draw=UNSEEN_DRAW).mark == 1
    assert exercise.judge(lambda *inputs: seen.pop(0), draw=1).mark == 0


@pytest.mark.slow
@each_task
def test_baseline_earns_half_and_nonsense_nothing(task):
    assert task.judge(task.baseline, "s1").mark == 0.5
    assert task.judge(lambda *inputs: None, "s1") is NOT_ATTEMPTED
    assert task.judge(lambda *inputs: np.zeros((2, 1, 3)), "s1").mark == 0


@pytest.mark.slow
@each_task
def test_data_depend_on_the_student_and_the_draw_alone(task):
    def answer(student, draw):
        inputs = pickle.loads(pickle.dumps(task.example(student, draw).inputs))
        return [plain(task.baseline(*inputs))]

    first = answer("s1", 0)
    assert not difference(answer(" S1", 0), first)
    assert difference(answer("s2", 0), first)
    assert difference(answer("s1", 1), first)


@pytest.mark.slow
@each_task
def test_a_memorised_or_constant_answer_earns_nothing(task):
    memorised = task.baseline(*task.example("s1", 0).inputs)
    assert task.judge(lambda *inputs: memorised, "s1", draw=1).mark == 0
    if isinstance(memorised, np.ndarray):
        assert task.judge(lambda *inputs: np.zeros_like(memorised), "s1", draw=0).mark == 0
