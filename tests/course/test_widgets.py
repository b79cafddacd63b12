from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from wsnlab.course import explore


@pytest.mark.parametrize("limits", [(0, 10), None])
def test_a_redrawn_widget_equals_a_fresh_one(limits, monkeypatch):
    monkeypatch.setitem(plt.rcParams, "axes.titley", 1.0)  # as in the course's style

    def widget(start):
        ax = Figure().subplots()
        ax.plot([0, 1], color="grey")

        @explore(ax, alt="A line.", height=(1, 9, 1))
        def draw(ax, height=start):
            ax.plot([0, height])
            ax.set(title=f"Up to {height}", ylim=limits or (0, height))

        return draw

    moved = widget(2)
    moved.controls["height"].value = 7
    pictures = [plt.imread(BytesIO(w.image.value)) for w in (moved, widget(7), widget(2))]
    assert np.array_equal(pictures[0], pictures[1])
    assert not np.array_equal(pictures[0], pictures[2])
