"""Find the columns that tell the time, from their names and first rows."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from wsnlab.data.reader import cells
from wsnlab.data.reader.dates import EPOCH_UNITS, number_form
from wsnlab.data.reader.layout import Layout
from wsnlab.data.reader.names import names_day_of_year, names_elapsed, names_time, one_column, words
from wsnlab.data.reader.options import Options, listed

PARTS = [
    "year|yr|yyyy|yy",
    "month|mo|mm",
    "day|dy|dd",
    "hour|hr|hh",
    "minute|min|mn|mm",
    "second|sec",
]


def time_columns(layout: Layout, options: Options) -> list[str]:
    """One column, a date and a time of day, or a year, month, day and so on."""
    names, sample = layout.names, layout.sample
    if options.time:
        by_row = options.time == ["row"] and "row" not in names
        return [] if by_row else [one_column("time", name, names) for name in options.time]
    forms = {name: _sample_form(layout, name) for name in names if layout.kinds[name] == "number"}
    timed = [name for name in names if layout.kinds[name] == "time"]
    clocks = [
        name for name in timed if _mostly(cells.clock(c)[0] is not None for c in sample[name])
    ]
    dated = [name for name in timed if _mostly(cells.stamp(cell)[0] for cell in sample[name])]
    dated = [name for name in dated if name not in clocks] or dated  # 21.04.08 could be either
    dated += [name for name in forms if forms[name] and names_time(name)]
    clocks += [name for name in forms if names_time(name) and not forms[name]]
    clocks += [name for name in forms if re.fullmatch(PARTS[3], words(name))]

    def with_clock(name: str) -> list[str]:
        whole_days = forms.get(name) in (None, "days", "%Y%m%d") and not any(
            "." in cell.rstrip("0")[:-1] if name in forms else cells.stamp(cell)[1]
            for cell in sample[name]
        )
        others = [other for other in clocks if other != name and whole_days]
        others.sort(key=lambda other: abs(names.index(other) - names.index(name) - 0.5))
        return [name, *others[:1]]

    def merit(found: list[str]) -> tuple[bool, bool, bool]:
        first = sample[found[0]][0]
        since_1970 = forms.get(found[0]) in EPOCH_UNITS
        timely = len(found) > 1 or since_1970 or cells.stamp(first)[1] is not None
        zoned = since_1970 or bool(cells.stamp(first)[2] or header_zone(found))
        return timely, any(len(set(sample[name])) > 1 for name in found), zoned

    if dated:
        _refuse_paired_columns(layout, dated)
        return max(map(with_clock, dated), key=merit)
    parts: list[str] = []
    for part in PARTS:
        fitting = (name for name in forms if re.fullmatch(part, words(name)) and name not in parts)
        parts.append(next(fitting, ""))
    if all(parts[:3]):
        return parts[: [*parts, ""].index("")]
    if parts[0] and (days := list(filter(names_day_of_year, forms))):
        return [parts[0], days[0], *clocks[:1]]
    found = [name for name in forms if forms[name] in EPOCH_UNITS]
    found += [name for name in forms if names_elapsed(name) and _rises(layout, name)]
    if not found and not timed:
        raise ValueError(
            f"found no column of times among {listed(names)}; name it with time=, or give "
            "time= row if the rows are simply consecutive steps"
        )
    return (found or timed)[:1]


def _refuse_paired_columns(layout: Layout, dated: list[str]) -> None:
    """Where each series has times of its own beside it, one column of times would misplace some."""
    order = "".join("t" if name in dated else layout.kinds[name][0] for name in layout.names)
    if re.search("tn+tn", order) and len({tuple(layout.sample[name]) for name in dated}) > 1:
        raise ValueError(
            f"{listed(dated)} hold different times; choose one with time=, and the readings "
            "that belong to it with value="
        )


def zone_column(layout: Layout) -> list[str]:
    """The column, if there is one, that gives each row's zone or UTC offset."""
    for name, sample in layout.sample.items():
        named = re.search(r"\b(tz|zone|timezone|offset)\b", words(name))
        spelt = (re.search(r"[A-Z]|[-+]\d\d:?\d\d", cell) for cell in sample)
        if named and sample and all(spelt) and None not in map(cells.offset, sample):
            return [name]
    return []


def header_zone(names: list) -> str:
    """The zone that the time columns' names or units state; empty if they state none."""
    text = " ".join(names).upper().replace("_", " ")
    found = re.findall(r"(?:UTC|GMT) ?[-+]\d\d?(?::?\d\d)?|[-+]\d\d:\d\d|\b[A-Z]{3,4}\b", text)
    return next((zone for zone in found if cells.offset(zone) is not None), "")


def _sample_numbers(layout: Layout, name: str) -> np.ndarray:
    text = pd.Series(layout.sample[name], dtype=object).str.replace(",", ".")
    return pd.to_numeric(text, errors="coerce").to_numpy(float)


def _sample_form(layout: Layout, name: str) -> str:
    return number_form(_sample_numbers(layout, name)) if len(layout.sample[name][0]) > 4 else ""


def _rises(layout: Layout, name: str) -> bool:
    numbers = _sample_numbers(layout, name)
    falls = numbers[1:] < numbers[:-1]
    return names_time(name) or bool(falls.sum() <= 0.1 * len(falls))


def _mostly(checks: Iterable[object]) -> bool:
    return bool(np.mean([bool(check) for check in checks]) > 0.5)
