"""Lesson 03: correction with RBF networks."""

from wsnlab.lessons.cross_correlation.windows import split_by_time
from wsnlab.lessons.rbf_correction.correctors import ResidualRBF
from wsnlab.lessons.rbf_correction.experiment import (
    PrototypeDetector,
    correct,
    correction,
    fit_correctors,
)
from wsnlab.methods.ridge import fit_ridge
