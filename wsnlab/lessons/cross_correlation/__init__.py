"""Lesson 01: cross-correlation."""

from wsnlab.lessons.cross_correlation.experiment import correlation_detection
from wsnlab.lessons.cross_correlation.plots import curve_axes, mark_features
from wsnlab.lessons.cross_correlation.windows import (
    CLASSES,
    draw_windows,
    feature_view,
    split_by_time,
)
