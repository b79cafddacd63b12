"""The one progress bar: a widget in a notebook, a line in a terminal, nothing in a log."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm.auto import tqdm

Item = TypeVar("Item")


def track(items: Iterable[Item], label: str) -> Iterator[Item]:
    """Go through `items`, with a progress bar if that takes more than a moment."""
    bar = tqdm(items, desc=label, leave=False, delay=0.5, mininterval=0.25, disable=None)
    try:
        for item in items:
            yield item
            bar.update()
    finally:
        bar.total = bar.n  # or an error leaves a red bar in the notebook, beside its own message
        bar.close()
