"""Lesson 06: key indicators by PCA."""

from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.hundred_car import hundred_car
from wsnlab.lessons.pca_key_indicators.experiment import indicator_choice
from wsnlab.lessons.pca_key_indicators.plots import loadings_map
