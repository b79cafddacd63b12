import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wsnlab
from wsnlab import Network
from wsnlab.network import resolution


def test_importing_the_package_loads_nothing_heavy():
    code = (
        "import sys, wsnlab; wsnlab.load('vlinder'); wsnlab.methods.rules.apriori;"
        "assert not {'torch', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not hasattr(wsnlab, "nothing") and not hasattr(wsnlab.methods, "nothing")


def test_dir_lists_the_public_names():
    assert {"Network", "clean", "experiments", "load", "read"} <= set(dir(wsnlab))
    assert all(getattr(wsnlab, name) for name in dir(wsnlab))


def test_vlinder_and_its_known_faults():
    vlinder = wsnlab.load("vlinder")
    assert vlinder.readings.shape == (4320, 28)
    assert vlinder.readings.loc["2022-09-10":"2022-09-11", "vlinder05"].eq(16.8).all()
    frozen = (vlinder.readings.diff() == 0).all(axis=1)
    assert frozen.sum() > 500 and vlinder.known_faults[frozen].all(axis=None)
    healthy = vlinder.without_faults()
    assert list(healthy.positions.index) == [s for s in vlinder.readings if s != "vlinder05"]
    assert healthy.readings[frozen].isna().all(axis=None)
    assert wsnlab.load("vlinder", value="humidity").readings.max(axis=None) <= 100


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match="choose from .*vlinder"):
        wsnlab.load("butterfly")
    with pytest.raises(ValueError, match="temperature and humidity"):
        wsnlab.load("vlinder", value="wind")


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        (pd.DataFrame({"east": [0, 1]}), "lat and lon, or x and y"),
        (pd.DataFrame({"x": [0], "y": [0]}), "no position for sensor 1"),
        (pd.DataFrame({"lat": [5e5, 6e5], "lon": [0, 1]}), "degrees"),
        (pd.DataFrame({"x": [0, 1], "y": [0, 1]}, index=[0, 0]), "two positions"),
    ],
)
def test_bad_positions(positions, message):
    with pytest.raises(ValueError, match=message):
        Network(pd.DataFrame(np.zeros((3, 2))), positions)


def test_resolution_survives_gaps_round_off_and_a_few_unrounded_readings():
    readings = np.random.default_rng(0).integers(150, 200, 2000) * 0.1
    readings[:4] = np.nan, np.inf, 17.123, 0.1 + 0.2 + 17
    assert resolution(readings) == pytest.approx(0.1)
    assert resolution(np.full(9, 3.0)) == resolution(np.full(9, np.nan)) == 0


def test_positions_follow_the_sensors():
    positions = pd.DataFrame({"Latitude": [2, 1], "LON": [4, 3]}, index=["b", "a"])
    network = Network(pd.DataFrame({"a": [1], "b": [2]}), positions)
    assert network.positions.to_numpy().tolist() == [[1, 3], [2, 4]]
