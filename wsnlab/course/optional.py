"""Let a lesson carry on when its downloaded data are out of reach."""

from collections.abc import Callable
from typing import Any, TypeVar

from wsnlab.data.downloads import DataUnavailable

Data = TypeVar("Data")


def fetched(loader: Callable[..., Data], *args: Any, **options: Any) -> Data | None:
    """What `loader` returns; or None, after one line on how to get the data."""
    try:
        return loader(*args, **options)
    except DataUnavailable:
        print(
            "Skipped: this needs downloaded data. Run `wsnlab download` online, then run it again."
        )
        return None
