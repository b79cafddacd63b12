"""Lesson 05: GCN-GRU."""

from wsnlab.data.simulator import simulate
from wsnlab.lessons.gcn_gru.baselines import change_residual
from wsnlab.lessons.gcn_gru.experiment import (
    METHODS,
    fit_detectors,
    fresh_faults,
    score_table,
    stress_table,
)
from wsnlab.lessons.gcn_gru.plots import error_bars, f1_grid, mark_outcomes, outcome_legend
from wsnlab.lessons.gcn_gru.protocol import WindowSplit, windows_ending
