"""Tell a long table from a wide one, and name each row's sensor."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import tidy
from wsnlab.data.reader.layout import Table
from wsnlab.data.reader.names import suits
from wsnlab.data.reader.stamps import DAY

SAMPLE = 200_000


def sensor_column(table: Table, chosen: list[str]) -> str | None:
    """The column that says what sensor each row is from; None for a wide table.

    Its name says so, or it tells apart the rows of one time, or its labels take turns.
    """
    ticks = table.ticks.sort_values(kind="stable").head(SAMPLE)  # these hold every sensor
    repeats = ticks.duplicated().mean()  # the share of rows whose time another row has too
    numeric = [name for name in table.numeric if name in table.rows]
    readings = chosen or (numeric if len(numeric) == 1 else [])
    merits, doubtful = {}, None
    for name in (name for name in table.rows if name not in readings and not suits(name, "unit")):
        hinted, worded = names_ids(table, name), table.kinds[name] == "word"
        if not (hinted or worded or is_whole(table.rows[name])):
            continue
        labels = table.rows[name].loc[ticks.index]
        codes = pd.Series(labels.factorize()[0], ticks.index)
        count = codes.max() + 1
        if (codes < 0).mean() > 0.5 or (count > max(len(codes) / 2, 1) and repeats < 0.3):
            continue
        clashes = pd.concat([ticks, codes], axis=1).duplicated().mean()  # and their label too
        shared = repeats > 0.3 or (worded and repeats > max(0.02, 4 / len(codes)))
        separates = shared and clashes <= repeats / 4
        compact = count <= 3 / (1 - repeats)  # readings also differ, but take far more values
        turns = repeats <= 0.3 and not suits(name, "cycle") and _take_turns(codes, worded)
        period = _period(codes, ticks) if turns and not hinted else 0
        if period > 0.9 * DAY and count >= 5:
            continue  # the time of day, or the day of the week
        if worded:
            unsure = period > 0.9 * DAY
        elif hinted:  # but under the heading "sensor" may stand its readings
            wanders = (codes.diff() != 0).sum() > 2 * count + 1 and not (separates or turns)
            unsure = wanders and suits(name, "instrument") and (count > 20 or _even_gap(ticks) > 0)
        else:  # minutes and counters go round as well
            unsure = period > 0 or (turns and (labels.diff() == 1).mean() > 0.45)
        if unsure:
            doubtful = name
        elif hinted or turns or (separates and (worded or compact)):
            merits[name] = (separates, count > 1, hinted, worded, -round(clashes, 2))
    if doubtful and not merits:
        raise ValueError(
            f"{doubtful!r} may or may not name the sensors; "
            f"give sensor= {doubtful} if it does, or sensor= none if not"
        )
    return max(merits, key=merits.__getitem__, default=None)


def names_ids(table: Table, name: str) -> bool:
    """Whether a column is headed like one of sensor names, and does not hold readings instead."""
    cells = table.sample[name]
    fractions = (cell for cell in cells if re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", cell))
    return suits(name, "sensor") and len(set(fractions)) <= len(cells) / 10


def is_whole(column: pd.Series) -> bool:
    """Whether a column holds only whole numbers, as counters and ids do."""
    values = column.to_numpy()
    return values.dtype.kind in "iuf" and not np.any(values > np.floor(values))


def _take_turns(codes: pd.Series, worded: bool) -> bool:
    """Whether a label comes back soon clearly less often than by chance. Readings do so more.

    Numbers must also be about equally common, and stay away for half a round: a tide in whole
    millimetres seldom repeats itself at once either.
    """
    shares = codes.value_counts(normalize=True)
    chance = (shares**2).sum()
    waits = pd.Series(np.arange(len(codes)), codes.index).groupby(codes).diff().dropna()
    soon = 1 if worded else max(int(0.5 / chance), 1)
    expected = (1 - (1 - chance) ** soon) * len(waits)
    most = min((0.7 if worded else 0.4) * expected, expected - 3 * np.sqrt(expected))
    return (waits <= soon).sum() < most and (worded or chance < 2 / len(shares))


def _period(codes: pd.Series, ticks: pd.Series) -> float:
    """How long the labels take to go round, if they fill that time evenly, like a clock; else 0."""
    wait = ticks.groupby(codes).diff().quantile(0.1, interpolation="lower")
    return wait if (codes.max() + 1) * _even_gap(ticks) > 0.7 * wait else 0


def _even_gap(ticks: pd.Series) -> float:
    """The step of times that could be one sensor's; else 0."""
    gap = np.quantile(np.diff(ticks), 0.1, method="lower")
    return gap if gap and np.mean((np.diff(ticks) / gap + 0.05) % 1 < 0.2) > 0.9 else 0


def rows_by_sensor(table: Table, sensor: str) -> dict:
    """Each sensor's row numbers, in the order of the sensors' names."""
    table.notes.append(f"Sensor names come from {sensor!r}.")
    column, ticks = table.rows.pop(sensor), table.ticks.to_numpy()
    groups = column.groupby(column.to_numpy(object, na_value=""), sort=False).indices
    found: dict[str, np.ndarray] = {}
    spellings: dict[str, str] = {}
    for label, rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        name = sensor_name(label)
        usual = spellings.setdefault(tidy(name).casefold().rstrip("."), name)
        if usual != name and not np.isin(ticks[rows], ticks[found[usual]]).any():
            table.notes.append(f"Took {name!r} for another spelling of {usual!r}.")
            name = usual
        found[name] = np.union1d(found[name], rows) if name in found else rows
    nameless = pd.Series("", column.index[found.pop("", [])])
    table.leave_out(nameless, "row", "without a sensor", "sensor=")
    return {name: found[name] for name in sorted(found, key=_natural)}


def sensor_name(label: object) -> str:
    """A label as text. A spreadsheet may have turned the id 12 into 12.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", normalize("NFC", str(label)).strip("\0").strip())


def _natural(name: str) -> list:
    """A key that puts sensor 2 before sensor 10."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
