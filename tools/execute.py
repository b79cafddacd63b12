"""Execute lessons from their text twins and save them as they are committed.

python tools/execute.py 02 primer --figures DIR
"""

import argparse
import base64
import json
import tomllib
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
PROJECT = tomllib.loads((NOTEBOOKS.parent / "pyproject.toml").read_text("utf-8"))["project"]
RELEASE = PROJECT["version"]  # by which `wsnlab lab` tells that a student's copy is outdated
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def twins(names: list[str] | None = None) -> list[Path]:
    """The text twins whose file names hold one of `names`; all of them by default."""
    paths = sorted((NOTEBOOKS / "text").glob("*.py"))
    return [path for path in paths if any(name in path.stem for name in names or [""])]


def execute(twin: Path, *afterwards: str) -> NotebookNode:
    """Run a lesson in a fresh kernel, with `afterwards` as extra cells."""
    notebook = jupytext.read(twin)
    notebook.metadata = NotebookNode(kernelspec=KERNEL, wsnlab={"release": RELEASE})
    notebook.cells += map(nbformat.v4.new_code_cell, afterwards)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    return NotebookClient(notebook, timeout=900, **options).execute(cwd=NOTEBOOKS)


def probe(twin: Path, *afterwards: str) -> tuple[NotebookNode, dict]:
    """Run a lesson, then probe.py in its kernel; return the notebook and the probe's report."""
    script = str(Path(__file__).with_name("probe.py"))
    notebook = execute(
        twin, *afterwards, f"import runpy; runpy.run_path({script!r}, run_name='__main__');"
    )
    *problems, report = notebook.cells.pop().outputs
    if problems:
        raise RuntimeError(f"moving the widgets of {twin.stem} gave {problems}")
    return notebook, json.loads(report.text)


def freeze(notebook: NotebookNode) -> None:
    """Keep each widget's still picture and drop its live view, which is dead without a kernel."""
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).pop(WIDGET_VIEW, None) and "image/png" not in output.data:
                cell.outputs.remove(output)


def pictures(notebook: NotebookNode) -> list[bytes]:
    """The notebook's figures, as PNG files' bytes."""
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    return [base64.b64decode(data["image/png"]) for data in outputs if "image/png" in data]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of lessons' file names; default: all")
    parser.add_argument("--figures", type=Path, help="also write each figure into this folder")
    arguments = parser.parse_args()
    for twin in twins(arguments.names):
        notebook = execute(twin)
        freeze(notebook)
        nbformat.write(notebook, NOTEBOOKS / f"{twin.stem}.ipynb")
        print(f"executed {twin.stem}", flush=True)
        if arguments.figures:
            arguments.figures.mkdir(parents=True, exist_ok=True)
            for number, picture in enumerate(pictures(notebook), 1):
                (arguments.figures / f"{twin.stem}_{number:02}.png").write_bytes(picture)


if __name__ == "__main__":
    main()
