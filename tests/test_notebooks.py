"""Every notebook runs, its widgets work, and its committed copy is fit to read."""

import ast
import inspect
import re

import jupytext
import nbformat
import pytest
from execute import NOTEBOOKS, RELEASE, WIDGET_VIEW, twins

from wsnlab.course.display import source_of
from wsnlab.course.exercises import Exercise
from wsnlab.course.lesson import Lesson

each_lesson = pytest.mark.parametrize("twin", twins(), ids=lambda twin: twin.stem)


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def committed(twin):
    return nbformat.read(NOTEBOOKS / f"{twin.stem}.ipynb", as_version=4)


def lesson_of(text):
    return Lesson(re.search(r'start_lesson\("(\w+)"\)', text)[1])


def imported_by(text):
    imports = [n for n in ast.parse(text).body if isinstance(n, ast.Import | ast.ImportFrom)]
    namespace = {}
    exec("\n".join(map(ast.unparse, imports)), namespace)
    return namespace


def grouped(twins):
    marks = [[pytest.mark.slow, pytest.mark.xdist_group(twin.stem)] for twin in twins]
    cases = [pytest.param(t, marks=m, id=t.stem) for t, m in zip(twins, marks, strict=True)]
    return pytest.mark.parametrize("twin", cases)


def assert_clean(cells, skipped):
    assert [out.text for out in outputs(cells) if out.get("name") == "stderr"] == []
    assert any("wsnlab download" in out.get("text", "") for out in outputs(cells)) == skipped


@grouped(twins())
def test_runs_offline_with_working_widgets(twin, run_lesson):
    run = run_lesson(twin.stem)
    assert_clean(run.offline, skipped="fetched(" in twin.read_text("utf-8"))
    assert run.widgets
    for widget in run.widgets:
        assert widget["idle"] == [], f"controls of {widget['name']} change nothing"
        assert widget["returns"], f"{widget['name']} draws another picture after Run All"


@pytest.mark.data
@grouped([twin for twin in twins() if "fetched(" in twin.read_text("utf-8")])
def test_runs_with_the_downloaded_data(twin, run_lesson):
    cells = run_lesson(twin.stem).with_data
    assert outputs(cells)
    assert_clean(cells, skipped=False)


@pytest.mark.parametrize("twin", twins(), ids=lambda t: t.stem)
def test_imports_at_most_five_of_the_packages_modules(twin):
    namespace = imported_by(twin.read_text("utf-8"))
    ours = [v for v in namespace.values() if getattr(v, "__name__", "").startswith("wsnlab")]
    sources = set(re.findall(r"^from (wsnlab\S*)", twin.read_text("utf-8"), re.MULTILINE))
    assert len(sources - {"wsnlab.methods"} | {module.__name__ for module in ours}) <= 5


@each_lesson
def test_committed_notebook_matches_its_twin(twin):
    saved, text = committed(twin), jupytext.read(twin)
    assert [cell.source for cell in saved.cells] == [cell.source for cell in text.cells]
    counts = [cell.execution_count for cell in saved.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@each_lesson
def test_committed_notebook_reads_without_a_kernel(twin):
    saved = committed(twin)
    assert "widgets" not in saved.metadata and saved.metadata.wsnlab.release == RELEASE
    for output in outputs(saved.cells):
        data = output.get("data", {})
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert WIDGET_VIEW not in data
        if "image/png" in data:
            assert len(output.metadata["image/png"]["alt"]) > 20
        text = output.get("text", "") + data.get("text/plain", "")
        assert not re.search(r"(?<![\w.])/(home|Users|root|tmp|work)/|site-packages", text)


@each_lesson
def test_every_exercise_has_a_stub_and_a_check(twin):
    text = twin.read_text("utf-8")
    lesson = lesson_of(text)
    stubs = {node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}
    for name, item in lesson.work.items():
        assert f"lesson.check({name}" in text
        if isinstance(item, Exercise):
            arguments = [argument.arg for argument in stubs[name].args.args]
            assert arguments == list(inspect.signature(item.solution).parameters)
        assert ast.unparse(stubs[name].body[-1]) == "..."


@each_lesson
def test_pasted_solutions_need_only_the_lessons_imports(twin):
    text = twin.read_text("utf-8")
    namespace = imported_by(text)
    for name, item in lesson_of(text).work.items():
        if isinstance(item, Exercise):
            exec(source_of(item.solution), namespace)
            assert item.judge(namespace[name]) == (1, "Correct.")


@each_lesson
def test_links_to_other_lessons_lead_somewhere(twin):
    links = re.findall(r"\]\((?!http)([^)#\s]+\.(?:ipynb|md))", twin.read_text("utf-8"))
    assert [link for link in links if not (NOTEBOOKS / link).exists()] == []
