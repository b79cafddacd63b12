"""The papers' experiments, from their lessons' folders. Each returns a table of scores."""

from wsnlab.lessons.dqn_cleaning.experiment import rss_cleaning
from wsnlab.lessons.gcn_gru.experiment import graph_detection
from wsnlab.lessons.predicting_hazards.forecasting import vehicle_prediction
from wsnlab.lessons.prototypical_networks.experiment import few_shot
from wsnlab.lessons.rbf_correction.experiment import correction

__all__ = ["correction", "few_shot", "graph_detection", "rss_cleaning", "vehicle_prediction"]
