"""Find and fix faults in sensor-network data: `load` or `read` a network, then `clean` it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wsnlab.cleaning import clean
    from wsnlab.data.catalogue import load
    from wsnlab.data.reader import read
    from wsnlab.network import Network

__all__ = ["Network", "clean", "load", "read"]


def __getattr__(name: str) -> Any:
    homes = {
        "Network": "network",
        "clean": "cleaning",
        "load": "data.catalogue",
        "read": "data.reader",
    }
    return _import_on_use(__name__, name, homes)


def _import_on_use(package: str, name: str, homes: dict[str, str]) -> Any:
    """Import a public name or submodule when it is first used: torch alone takes seconds."""
    if name in homes:
        return getattr(import_module(f"{package}.{homes[name]}"), name)
    try:
        return import_module(f"{package}.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"{package}.{name}":
            raise
        raise AttributeError(f"module {package!r} has no attribute {name!r}") from None
