"""Copy the lessons into a folder and open them in JupyterLab. Files already there are kept."""

import os
import shutil
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from wsnlab.files import staged

PACKAGE = Path(__file__).parents[1]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where your copies of the lessons live")
    parser.add_argument("jupyter", nargs=REMAINDER, help="options for JupyterLab: --no-browser ...")


def lessons() -> list[Path]:
    """The notebooks: inside the package when installed, beside it in a checkout."""
    inside, beside = PACKAGE / "notebooks", PACKAGE.parent / "notebooks"
    return sorted((inside if inside.is_dir() else beside).glob("*.ipynb"))


def copy_lessons(folder: Path) -> None:
    """Copy the lessons that `folder` lacks."""
    with staged(folder) as scratch:
        for lesson in lessons():
            if not os.path.lexists(folder / lesson.name):
                shutil.copyfile(lesson, scratch / lesson.name)


def run(options: Namespace) -> None:
    from jupyterlab.labapp import main

    copy_lessons(options.folder)
    os.chdir(options.folder)
    settings = [
        f"--LabApp.default_url=/lab/tree/{lessons()[0].name}",
        "--allow-root",  # often the only user in a container; the token protects it as usual
        # Jupyter drops an upload in lesson 09 without a word if it is over this size.
        f"--ServerApp.tornado_settings={ {'websocket_max_message_size': 2**30} }",
    ]
    main(argv=[*settings, *options.jupyter])
