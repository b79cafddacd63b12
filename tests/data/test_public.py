import numpy as np
import pytest

import wsnlab
from wsnlab.data.downloads import DataUnavailable, fetch
from wsnlab.data.public import sigfox
from wsnlab.data.sources import CREDITS, SOURCES
from wsnlab.graph import nearest_neighbours


@pytest.mark.parametrize("name", ["us_temperature", "sea_level_pressure", "intel_lab"])
def test_without_data_a_loader_says_what_to_do(name, tmp_path, monkeypatch):
    monkeypatch.setenv("WSNLAB_DATA", str(tmp_path))
    with pytest.raises(DataUnavailable, match="wsnlab download"):
        wsnlab.load(name)


def test_bad_options_are_refused_before_any_download():
    with pytest.raises(ValueError, match="1995 to 2014"):
        wsnlab.load("us_temperature", year=2020)
    with pytest.raises(ValueError, match="constant or random"):
        sigfox("high")


def test_every_source_has_a_credit():
    assert {source.dataset for source in SOURCES} == set(CREDITS)


@pytest.mark.data
def test_every_file_matches_its_digest():
    assert all(fetch(source.dataset, source.file).is_file() for source in SOURCES)


@pytest.mark.data
def test_us_temperature():
    network = wsnlab.load("us_temperature")
    values = network.values
    assert values.shape == (365, 150) and np.isnan(values).sum() == 175
    assert (np.nanmin(values), np.nanmax(values)) == (-14.0, 105.8)
    assert network.positions.loc["ARLIROCK"].tolist() == pytest.approx([34.75, -92.29], abs=0.2)
    assert network.positions.loc["WASEATTL"].tolist() == pytest.approx([47.45, -122.3], abs=0.2)
    assert "non-commercial" in network.notes[0]
    assert wsnlab.load("us_temperature", year=2012).readings.shape == (366, 146)


@pytest.mark.data
def test_sea_level_pressure():
    network = wsnlab.load("sea_level_pressure")
    assert network.readings.shape == (730, 561) and network.unit == "kPa"
    assert [network.values.min(), network.values.max()] == pytest.approx([96.23, 105.48], abs=0.01)
    assert (network.readings.index[::73].day_of_year == 1).all()
    # The Icelandic low and the Azores high stand where they should.
    usual = network.readings.mean()
    assert network.positions.loc[usual.idxmin()].tolist() == pytest.approx([62, -33], abs=8)
    assert network.positions.loc[usual.idxmax()].tolist() == pytest.approx([33, -33], abs=8)


@pytest.mark.data
def test_intel_lab():
    network = wsnlab.load("intel_lab")
    assert network.readings.shape == (14_400, 52)
    assert network.known_faults.to_numpy().sum() == 28
    assert network.positions.loc["mote06"].tolist() == [19.5, 12]
    # If columns and positions match, a mote agrees with its nearest far better than with most.
    alike = network.readings.corr().to_numpy()
    nearest = alike[np.arange(52), nearest_neighbours(network, k=1)[:, 0]]
    assert 1 - nearest.mean() < (1 - alike.mean()) / 2


@pytest.mark.data
@pytest.mark.parametrize(("gain", "sent", "lost"), [("constant", 1000, 23), ("random", 5000, 351)])
def test_sigfox(gain, sent, lost):
    packets = sigfox(gain)
    assert (len(packets), packets["rss"].isna().sum()) == (sent, lost)
    assert packets["rss"].dropna().between(-145, -70).all()
    assert (packets["gain"].nunique() == 1) == (gain == "constant")
