"""The papers' experiments. Each returns a table with a row a method."""

from typing import TYPE_CHECKING, Any

from wsnlab import _import_on_use

if TYPE_CHECKING:
    from wsnlab.experiments.graph_faults import graph_detection
    from wsnlab.experiments.hazards import vehicle_prediction
    from wsnlab.experiments.naming import few_shot
    from wsnlab.experiments.repair import correction
    from wsnlab.experiments.rss import rss_cleaning

__all__ = ["correction", "few_shot", "graph_detection", "rss_cleaning", "vehicle_prediction"]


def __getattr__(name: str) -> Any:
    homes = {
        "correction": "repair",
        "few_shot": "naming",
        "graph_detection": "graph_faults",
        "rss_cleaning": "rss",
        "vehicle_prediction": "hazards",
    }
    return _import_on_use(__name__, name, homes)
