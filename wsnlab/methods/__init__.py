"""One algorithm a file: arrays or tensors in, arrays or tensors out."""

from typing import Any

from wsnlab import _import_on_use


def __getattr__(name: str) -> Any:
    return _import_on_use(__name__, name, {})
