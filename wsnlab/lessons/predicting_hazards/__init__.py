"""Lesson 08: predicting hazards."""

from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.hundred_car import hundred_car
from wsnlab.lessons.predicting_hazards.experiment import (
    SHARES,
    by_vehicle,
    learning_curve,
    road_accuracy,
    scale_aucs,
    scale_forecasts,
    wind_alarms,
)
from wsnlab.lessons.predicting_hazards.forecasting import (
    compare,
    hold_out,
    learn,
    look_ahead,
    split_by_vehicle,
)
from wsnlab.lessons.predicting_hazards.platoon import EMERGENCY, platoon
from wsnlab.lessons.predicting_hazards.plots import (
    METHOD_COLOURS,
    map_grid,
    platoon_lines,
    vehicle_shares,
)
