"""Bring times onto UTC: by their own offsets, by the header's zone, or by the one given."""

import re

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import read_each
from wsnlab.data.reader.layout import Table
from wsnlab.data.reader.names import suits
from wsnlab.data.reader.stamps import DAY, offset

# A header that names both winter and summer time means the clock on the wall.
CIVIL_ZONES = {
    "CET CEST": "Europe/Berlin",
    "MEZ MESZ": "Europe/Berlin",
    "EET EEST": "Europe/Athens",
    "WET WEST": "Europe/Lisbon",
    "GMT BST": "Europe/London",
    "EST EDT": "America/New_York",
    "CST CDT": "America/Chicago",
    "MST MDT": "America/Denver",
    "PST PDT": "America/Los_Angeles",
}


def header_zone(table: Table, timing: list[str]) -> str:
    """The zone that the time columns' names or units state; empty unless they state just one."""
    text = " ".join(f"{name} {table.units[name]}" for name in timing).upper().replace("_", " ")
    found = re.findall(r"(?:UTC|GMT) ?[-+]\d\d?(?::?\d\d)?|[-+]\d\d:\d\d|\b[A-Z]{3,4}\b", text)
    for pair, zone in CIVIL_ZONES.items():
        if set(pair.split()) <= set(found):
            return zone
    stated = {offset(zone): zone for zone in found if not np.isnan(offset(zone))}
    return stated.popitem()[1] if len(stated) == 1 else ""


def obey_zones(
    table: Table, ticks: pd.Series, offsets: pd.Series, zone: str
) -> tuple[pd.Series, str]:
    """The times and their scale, by their `offsets`, a column of them, or the header's `zone`."""
    for name in table.rows:
        if suits(name, "zone") and set(map(_is_offset, table.sample[name])) == {True}:
            offsets = offsets.fillna(read_each(table.rows.pop(name), offset)[0])
    stated = offsets[ticks.notna()].notna()
    if stated.any():
        if not stated.all():
            raise ValueError("only some times have a UTC offset; give all of them one, or none")
        table.notes.append("Times carry their own zone or UTC offset.")
        return ticks - offsets, "UTC"
    if zone and zone not in CIVIL_ZONES.values():
        table.notes.append(f"Times are in {zone}, as the header says.")
        return ticks - offset(zone), "UTC"
    if zone := table.options.zone or zone:
        table.notes.append(f"Times without a fixed offset were taken to be in {zone}.")
    return ticks, zone or "local"


def _is_offset(cell: str) -> bool:
    """Whether a cell names a zone. A bare -5 may as well be a sensor's offset."""
    return bool(re.search(r"[A-Z]|[-+]\d\d:?\d\d", cell)) and not np.isnan(offset(cell))


def in_utc(ticks: np.ndarray, zone: str) -> np.ndarray:
    """One sensor's times, which were read off a clock in `zone`.

    When clocks go back, an hour comes twice, and only the order of the rows tells which is which.
    """
    if ticks[0] > ticks[-1]:  # newest first
        return in_utc(ticks[::-1], zone)[::-1]
    local = pd.DatetimeIndex(ticks.astype("datetime64[us]"))
    twice = np.flatnonzero(local.tz_localize(zone, "NaT", nonexistent="shift_forward").isna())
    summer = np.ones(len(ticks), bool)
    for _, times in pd.Series(ticks[twice], twice).groupby(ticks[twice] // DAY):
        if times.diff().min() <= 0:
            summer[times.loc[times.diff().idxmin() :].index] = False
    zoned = local.tz_localize(zone, ambiguous=summer, nonexistent="NaT")
    if zoned.hasnans:
        raise ValueError(
            f"{local[zoned.isna()][0]} never happened in {zone}, as the clocks went forward; "
            "if the logger ignores summer time, give zone= a fixed offset such as +01:00"
        )
    return zoned.asi8
