"""Lesson 07: association rules by Apriori."""

from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.hundred_car import hundred_car
from wsnlab.lessons.apriori_rules.experiment import (
    factor_recovery,
    factors_named,
    hazard_rules,
    main_factors,
    paper_rules,
    transactions,
)
from wsnlab.lessons.apriori_rules.plots import draw_fates, lattice_axes, readable
