"""A figure with sliders: one fixed-size picture, swapped in place as they move."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, cast

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from wsnlab.course.display import png_of


def explore(
    axes: Axes | Iterable[Axes], alt: str, **choices: Any
) -> Callable[[Callable[..., None]], "Explorer"]:
    """Turn `draw(*axes, **settings)` into a widget, and show it.

    Each keyword makes a control: a slider from `(low, high, step)`, a slider over the values of a
    list of numbers, a menu from a list of words, a tick box from a bool. Controls start at
    `draw`'s default arguments. Whatever is on the axes beforehand stays as a backdrop; whatever
    `draw` adds is replaced at each change. Fix limits and labels beforehand: they are slow to draw.
    """

    def decorate(draw: Callable[..., None]) -> Explorer:
        defaults = inspect.signature(draw).parameters
        controls = {name: _control(name, choices[name], defaults[name].default) for name in choices}
        explorer = Explorer(list(np.ravel(np.array(axes, object))), draw, controls, alt)
        display(explorer)
        return explorer

    return decorate


class Explorer:
    """The controls and the picture of one widget."""

    def __init__(
        self, axes: list[Axes], draw: Callable[..., None], controls: dict[str, Any], alt: str
    ) -> None:
        self.axes, self.draw, self.controls, self.alt = axes, draw, controls, alt
        self.figure = cast(Figure, axes[0].get_figure(root=True))
        plt.close(self.figure)
        self.canvas = FigureCanvasAgg(self.figure)
        self.backdrop = {artist for ax in axes for artist in ax.get_children()}
        self.frame: list[Any] = []

        self._call_draw()
        self.figure.draw_without_rendering()  # lay out once, so that nothing jumps later
        self.figure.set_layout_engine("none")
        width, height = self.canvas.get_width_height()
        self.image = ipywidgets.Image(value=self._render(), width=width, height=height)
        row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.box = ipywidgets.VBox([row, self.image])
        for control in controls.values():
            control.observe(lambda change: self.redraw(), "value")

    def redraw(self) -> None:
        """Bring the picture up to date with the controls."""
        for artist in self._added():
            artist.remove()
        self._call_draw()
        self.image.value = self._render()

    def _call_draw(self) -> None:
        for ax in self.axes:
            ax.set_prop_cycle(None)
            ax.containers.clear()
        self.draw(*self.axes, **{name: control.value for name, control in self.controls.items()})

    def _added(self) -> list[Artist]:
        return [a for ax in self.axes for a in ax.get_children() if a not in self.backdrop]

    def _render(self) -> bytes:
        """Paint the changing parts over a saved copy of the rest: ticks cost the most to draw."""
        changing = [*self._added(), *(ax.title for ax in self.axes), *self.figure.texts]
        frame = [
            (*axis.get_view_interval(), axis.get_label_text(), axis.get_major_formatter())
            for ax in self.axes
            for axis in (ax.xaxis, ax.yaxis)
        ]
        if frame != self.frame:
            for artist in changing:
                artist.set_visible(False)
            self.canvas.draw()
            self.frame, self.saved = frame, self.canvas.copy_from_bbox(self.figure.bbox)
        self.canvas.restore_region(self.saved)
        for artist in sorted(changing, key=Artist.get_zorder):
            artist.set_visible(True)
            self.figure.draw_artist(artist)
        return png_of(self.canvas, compression=1)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a still picture for viewers without a kernel."""
        still = {"image/png": png_of(self.canvas, compression=6), "text/plain": self.alt}
        return self.box._repr_mimebundle_(**options) | still, {"image/png": {"alt": self.alt}}


def _control(name: str, choices: Any, default: Any) -> Any:
    if isinstance(choices, list) and not isinstance(choices[0], str):
        control = ipywidgets.SelectionSlider(options=choices, value=default)
    else:
        control = ipywidgets.interactive.widget_from_abbrev(choices)
        control.value = default
    if isinstance(control, ipywidgets.FloatSlider):
        decimals = np.format_float_positional(control.step).partition(".")[2]
        control.readout_format = f".{len(decimals)}f"
    control.description = control.tooltip = name.replace("_", " ")
    control.style.description_width = "initial"
    return control
