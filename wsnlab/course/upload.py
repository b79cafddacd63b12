"""A box in which learners hand their own files to `wsnlab.read`."""

from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from wsnlab.course.display import png_of
from wsnlab.data.reader import read
from wsnlab.network import Network
from wsnlab.palette import COLOURS

EXAMPLES = {
    "value": "the quantity, or columns with ; between",
    "time": "Date; Time",
    "sensor": "station",
    "names": "time; node; temperature",
    "date_order": "dmy, mdy or ymd",
    "zone": "Europe/Brussels",
    "step": "10min",
    "missing": "-999; offline",
    "separator": "tab",
    "decimal": ". or ,",
    "sheet": "Sheet1",
    "encoding": "cp1252",
}
LISTS = ("value", "time", "names", "missing")
WAITING = "No file yet. Choose a CSV, text or xlsx file of up to 10 MB, or one file a sensor."


class Upload:
    """The box. `network` holds what was read; None before an upload and after an error."""

    def __init__(self) -> None:
        self.network: Network | None = None
        self.files = ipywidgets.FileUpload(multiple=True, description="Upload")
        self.positions = ipywidgets.FileUpload(description="Positions")
        self.fields = {
            name: ipywidgets.Text(
                description=f"{name}=", placeholder=example, continuous_update=False
            )
            for name, example in EXAMPLES.items()
        }
        self.message = ipywidgets.HTML()
        value, *others = self.fields.values()
        value.layout.width = "26em"
        more = ipywidgets.HBox([*others, self.positions], layout={"flex_flow": "row wrap"})
        folded = ipywidgets.Accordion([more], titles=["The reader's other arguments"])
        self.box = ipywidgets.VBox([ipywidgets.HBox([self.files, value]), folded, self.message])
        for control in (self.files, self.positions, *self.fields.values()):
            control.observe(lambda change: self._update(), "value")
        self._update()

    def _update(self) -> None:
        self.network = None
        if not self.files.value:
            return self._say(WAITING)
        self._say("Reading ...")
        try:
            self.network = self._read()
        except (OSError, ValueError) as error:
            return self._say(f"Could not read it: {error}")
        self._say(f"Read it. Now run the cells below.\n{self.network!r}")

    def _read(self) -> Network:
        typed = {name: field.value.strip() for name, field in self.fields.items()}
        arguments: dict[str, Any] = {
            name: [part.strip() for part in text.split(";")] if name in LISTS else text
            for name, text in typed.items()
            if text
        }
        with TemporaryDirectory() as scratch:
            for file in self.positions.value:
                arguments["positions"] = _saved(file, Path(scratch, "positions"))
            uploads = enumerate(self.files.value)
            return read([_saved(file, Path(scratch, str(n))) for n, file in uploads], **arguments)

    def _say(self, text: str) -> None:
        page = '<pre class="tex2jax_ignore" style="white-space: pre-wrap; line-height: 1.4">'
        self.message.value = f"{page}{escape(text)}</pre>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live box, and a still picture for viewers without a kernel."""
        alt = "In the live notebook, an upload button and fields for the reader's arguments."
        figure = Figure(figsize=(8, 0.5), dpi=100)
        button = {"boxstyle": "round,pad=0.6", "color": COLOURS["grey"], "alpha": 0.3}
        figure.text(0.03, 0.5, "Upload", va="center", bbox=button)
        figure.text(0.13, 0.5, alt, va="center")
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        still = {"image/png": png_of(canvas, compression=6), "text/plain": alt}
        return self.box._repr_mimebundle_(**options) | still, {"image/png": {"alt": alt}}


def _saved(file: Any, folder: Path) -> Path:
    folder.mkdir()
    path = folder / Path(file["name"]).name
    path.write_bytes(file["content"])
    return path
