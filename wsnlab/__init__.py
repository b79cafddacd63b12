"""Find and fix faults in sensor-network data: `load` or `read` a network, then `clean` it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsnlab import faults, graph, methods, metrics
from wsnlab.data.catalogue import load
from wsnlab.data.reader import read
from wsnlab.network import Network

if TYPE_CHECKING:
    from wsnlab import cleaning, course, experiments
    from wsnlab.cleaning import clean

__all__ = ["Network", "clean", "load", "read"]
__all__ += ["cleaning", "course", "experiments", "faults", "graph", "methods", "metrics"]


def __getattr__(name: str) -> Any:
    """Import on first use whatever needs torch or matplotlib, which take seconds to load."""
    if name == "clean":
        return import_module("wsnlab.cleaning").clean
    if name in __all__:
        return import_module(f"wsnlab.{name}")
    raise AttributeError(f"module 'wsnlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
