"""Tell a long table from a wide one, and name each row's sensor."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import tidy
from wsnlab.data.reader.layout import Layout
from wsnlab.data.reader.names import names_cycle, names_sensor
from wsnlab.data.reader.numbers import is_whole
from wsnlab.data.reader.table import distinct

SAMPLE = 200_000


def sensor_column(rows: pd.DataFrame, ticks: np.ndarray, layout: Layout) -> str | None:
    """The column of `rows` that says which sensor each row is from; None for a wide table.

    Its name says so, or it tells apart the rows of one time, or its labels take turns.
    """
    if len(ticks) > SAMPLE:  # the earliest rows hold every sensor, however the file is sorted
        early = ticks <= np.partition(ticks, SAMPLE)[SAMPLE]
        rows, ticks = rows[early], ticks[early]
    order = np.argsort(ticks, kind="stable")
    moments = np.cumsum(np.diff(ticks[order], prepend=0) != 0)
    repeats = 1 - len(np.unique(moments)) / len(moments)
    merits, doubtful = {}, None
    for name in rows:
        hinted, worded = names_ids(name, layout), layout.kinds[name] == "word"
        if not (hinted or worded or is_whole(rows[name])):
            continue
        codes, labels = pd.factorize(rows[name].to_numpy()[order])
        count = len(labels)
        if np.mean(codes < 0) > 0.5 or (count > max(len(codes) / 2, 1) and repeats < 0.3):
            continue
        clashes = 1 - len(pd.unique(moments * (count + 1) + codes)) / len(codes)
        separates = repeats > 0.3 and clashes < repeats / 4
        compact = count <= 3 / (1 - repeats)  # readings also differ, but take far more values
        turns = repeats <= 0.3 and _take_turns(codes) and not names_cycle(name)
        if not (hinted or worded) and turns and np.mean(np.diff(labels[codes]) == 1) > 0.45:
            doubtful = name
        elif hinted or turns or (separates and (worded or compact)):
            merits[name] = (separates, count > 1, hinted, worded, -round(clashes, 2))
    if doubtful and not merits:
        raise ValueError(
            f"{doubtful!r} counts round and round, so it may number the sensors; "
            f"give sensor= {doubtful} if it does, or sensor= none if not"
        )
    return max(merits, key=merits.__getitem__, default=None)


def names_ids(name: str, layout: Layout) -> bool:
    """Whether a column is headed like one of sensor names, and does not hold readings instead."""
    cells = layout.sample[name]
    fractions = (cell for cell in cells if re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", cell))
    return names_sensor(name) and len(set(fractions)) <= len(cells) / 10


def _take_turns(codes: np.ndarray) -> bool:
    """Whether a label follows itself clearly less often than by chance. Readings do so more."""
    by_chance = np.sum(np.bincount(codes + 1) ** 2) / len(codes)
    return np.sum(np.diff(codes) == 0) < min(0.7 * by_chance, by_chance - 3 * np.sqrt(by_chance))


def rows_by_sensor(column: pd.Series, ticks: np.ndarray, notes: list[str]) -> dict[str, np.ndarray]:
    """Each sensor's row numbers, in the order of the sensors' names."""
    codes, labels = distinct(column)
    merged, names = pd.factorize(np.array([sensor_name(label) for label in labels], object))
    codes = merged.astype(np.min_scalar_type(len(names)))[codes]
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    found: dict[str, np.ndarray] = {}
    spelling: dict[str, str] = {}
    for name, rows in sorted(zip(names, parts, strict=False), key=lambda pair: -len(pair[1])):
        usual = spelling.setdefault(tidy(name).casefold().rstrip("."), name)
        if usual != name and not np.isin(ticks[rows], ticks[found[usual]]).any():
            notes.append(f"Took {name!r} for another spelling of {usual!r}.")
            found[usual] = np.union1d(found[usual], rows)
        elif len(rows):
            found[name] = rows
    return {name: found[name] for name in sorted(found, key=_natural)}


def sensor_name(label: object) -> str:
    """A label as text. A spreadsheet may have turned the id 12 into 12.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", normalize("NFC", str(label)).strip())


def _natural(name: str) -> list:
    """A key that puts sensor 2 before sensor 10."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
