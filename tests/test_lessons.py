"""Every notebook runs, its widgets work, and its committed copy is fit to read."""

import ast
import inspect
import re

import jupytext
import nbformat
import pytest
from execute import NOTEBOOKS, WIDGET_VIEW, probe, twins

from wsnlab.course.exercises import Exercise
from wsnlab.course.lesson import Lesson
from wsnlab.course.source import source_of

each_lesson = pytest.mark.parametrize("twin", twins(), ids=lambda twin: twin.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def committed(twin):
    return nbformat.read(NOTEBOOKS / f"{twin.stem}.ipynb", as_version=4)


def lesson_of(text):
    return Lesson(re.search(r'start_lesson\("(\w+)"\)', text)[1])


def assert_runs_cleanly(twin):
    notebook, report = probe(twin)
    assert [out.text for out in outputs(notebook) if out.get("name") == "stderr"] == []
    assert report["widgets"]
    for widget in report["widgets"]:
        assert widget["idle"] == [], f"controls of {widget['name']} change nothing"
        assert widget["returns"], f"{widget['name']} draws another picture after Run All"
    return notebook


@each_lesson
def test_runs_offline_with_working_widgets(twin, tmp_path, monkeypatch):
    monkeypatch.setenv("WSNLAB_DATA", str(tmp_path))
    notebook = assert_runs_cleanly(twin)
    advice = [out for out in outputs(notebook) if "wsnlab download" in out.get("text", "")]
    assert bool(advice) == ("fetched(" in twin.read_text("utf-8"))


@pytest.mark.data
@pytest.mark.parametrize(
    "twin", [t for t in twins() if "fetched(" in t.read_text("utf-8")], ids=lambda twin: twin.stem
)
def test_runs_with_the_downloaded_data(twin):
    notebook = assert_runs_cleanly(twin)
    assert not [out for out in outputs(notebook) if "wsnlab download" in out.get("text", "")]


@each_lesson
def test_committed_notebook_matches_its_twin(twin):
    saved, text = committed(twin), jupytext.read(twin)
    assert [cell.source for cell in saved.cells] == [cell.source for cell in text.cells]
    counts = [cell.execution_count for cell in saved.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@each_lesson
def test_committed_notebook_reads_without_a_kernel(twin):
    saved = committed(twin)
    assert "widgets" not in saved.metadata
    for output in outputs(saved):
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
    imports = [n for n in ast.parse(text).body if isinstance(n, ast.Import | ast.ImportFrom)]
    namespace = {}
    exec("\n".join(map(ast.unparse, imports)), namespace)
    for name, item in lesson_of(text).work.items():
        if isinstance(item, Exercise):
            exec(source_of(item.solution), namespace)
            assert item.judge(namespace[name]) == (1, "Correct.")


@each_lesson
def test_links_to_other_lessons_lead_somewhere(twin):
    links = re.findall(r"\]\((?!http)([^)#\s]+\.(?:ipynb|md))", twin.read_text("utf-8"))
    assert [link for link in links if not (NOTEBOOKS / link).exists()] == []
