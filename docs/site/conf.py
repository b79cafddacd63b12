"""Sphinx settings for `make site`. The notebooks are shown as committed, not run."""

import json
from pathlib import Path

from sphinx.application import Sphinx

project = html_title = "wsnlab"
html_show_copyright = False
html_theme = "furo"
html_css_files = ["site.css"]
html_static_path = ["static"]
exclude_patterns = ["docs/site", "api/modules.rst"]
extensions = [
    "myst_nb",
    "sphinx.ext.apidoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx-mathjax-offline",
]

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath", "deflist"]
myst_heading_anchors = 3

apidoc_modules = [
    {
        "path": str(Path(__file__).parents[2] / "wsnlab"),
        "destination": "api",
        "exclude_patterns": ["*/commands/*", "*/lessons/*/exercises.py", "*/plots.py"],
        "max_depth": 1,
        "module_first": True,
        "automodule_options": {"members"},
    }
]
autodoc_member_order = "bysource"
default_role = "literal"
napoleon_use_ivar = True


def pass_on_alt_text(app: Sphinx, name: str, source: list[str]) -> None:
    """A figure keeps its alt text in its output, but myst-nb looks for it in the cell."""
    if name.startswith("notebooks/"):
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            for output in cell.get("outputs", []):
                if picture := output.get("metadata", {}).get("image/png"):
                    cell["metadata"]["mystnb"] = {"image": {"alt": picture["alt"]}}
        source[0] = json.dumps(notebook)


def skip_tuple_field(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """A named tuple describes its fields in its own docstring."""
    return str(member.__doc__).startswith("Alias for field") or None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_tuple_field)
    app.connect("source-read", pass_on_alt_text)
