"""The date, the time of day and the zone that one cell spells out.

Times are counted in ticks: microseconds since 1970. NaN stands for a time that is not known.
"""

import re
from functools import lru_cache
from math import nan
from typing import NamedTuple

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

CLOCK = re.compile(
    r"""(?: (?<![\d:+]) (?=\d\d?[:h]\d\d)                 # 18:30 and 18h30 may stand anywhere,
          | (?<=\d[T _]) (?=\d\d?[.-]\d\d(?![./-]\d{4}))  # 18.30 and 18-30 only after a date,
          | (?<=\d{8}T) )                                 # and 1830 only after 20240331T
        (?P<hour>\d\d?) [:h.-]? (?P<minute>\d\d)
        (?: (?: : | [.-](?=\d\d(?![\d:])) )? (?P<second>\d\d(?:[.,:]\d+)?) )?
        [ ]? (?: (?P<half>[ap]) (?:\.?[ ]?m)?\b\.? | uhr | h\b )?
        [ ]? (?P<zone> (?:z|utc|mes?z|[a-z]{2,3}t)? [ ]? (?:[-+]\d\d?(?::?\d\d)?)? )
        (?: [ ]\([a-z ]+\) )?                             # the zone's name in full""",
    re.IGNORECASE | re.VERBOSE,
)
MONTH = re.compile(
    r"(?<![^\W\d])(?:(jan|ene|gen)|(feb|fév)|(mar|mär|mrz|mrt|maa)|(apr|avr|abr)|(may|mai|mei|mag)"
    r"|(jun|juin|giu)|(jul|juil|lug)|(aug|aoû|ago)|(sep|set)|(oct|okt|ott|out)|(nov)"
    r"|(dec|dez|déc|dic))[^\W\d]*"
)
FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th|t$)|\b(at|of|de)\b")
# Each way to write a date, and its plain form. <3> stands for the name of the third month.
DATES = {
    r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)": r"\1/\3/\4",
    r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?": r"\1-\2-\3",
    r"(\d\d)年 ?(\d\d?)月 ?(\d\d?)日?": r"\1-\2-\3",
    r"(\d{4})(\d\d)(\d\d)": r"\1-\2-\3",
    r"(\d{4})-(\d\d)": r"\1-\2-1",
    r"(\d{4})\W*<(\d+)>\W*(\d\d?)": r"\1-\2-\3",
    r"(\d\d?)\W*<(\d+)>\W*(\d{4})": r"\3-\2-\1",
    r"(\d\d?)\W*<(\d+)>\W*(\d\d)": r"\1.\2.\3",  # day first, unless the user says otherwise
    r"<(\d+)>\W*(\d\d?)\W+(\d{4}|\d\d)": r"\3-\1-\2",
}
# Only abbreviations with one meaning: CST, IST and BST each name several zones.
ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONE_HOURS |= {"WET": 0, "WEST": 1, "MEZ": 1, "MESZ": 2}


class Stamp(NamedTuple):
    """A date in plain form, the ticks since midnight, and the offset from UTC; each if stated."""

    date: str = ""
    clock: float = nan
    offset: float = nan


def stamp(cell: str) -> Stamp:
    """What a cell says of the time; nothing if anything else stands in it."""
    if "午" in cell:  # Chinese puts "am" and "pm" in front
        cell = re.sub(r"上午 ?([\d:]+)", r"\1am", re.sub(r"下午 ?([\d:]+)", r"\1pm", cell))
    match = CLOCK.search(cell)
    if not match:
        return Stamp(date(cell))
    hour, minute = int(match["hour"]), int(match["minute"])
    second = float((match["second"] or "0").replace(",", ".").replace(":", "."))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    rest = f"{cell[: match.start()]} {cell[match.end() :]}".strip()
    if hour > 24 or minute > 59 or second >= 61 or (rest and not date(rest)):
        return Stamp()
    return Stamp(date(rest), hour * HOUR + minute * MINUTE + second * SECOND, offset(match["zone"]))


def time_of_day(cell: str) -> Stamp:
    """As `stamp`, for a cell that holds no date: here 18.00.00 is a time."""
    return stamp(f"2000-01-01 {cell}")


@lru_cache(maxsize=4096)
def date(text: str) -> str:
    """A date as year-month-day; as 1/2/3 if its spelling leaves the order open; else empty."""
    text = MONTH.sub(lambda month: f"<{month.lastindex}>", FILLER.sub("", text.lower()))
    for spelling, plain in DATES.items():
        if match := re.fullmatch(spelling, text.strip(" ,._")):
            return match.expand(plain)
    return ""


@lru_cache(maxsize=256)
def offset(zone: str) -> float:
    """How far a zone such as "+02:00" or "CET" is ahead of UTC; NaN if it does not say."""
    zone = zone.strip().upper()
    match = re.fullmatch(r"(?:UTC|GMT)? ?([-+])(0?\d|1[0-4]):?(\d\d)?", zone)
    if not match:
        return ZONE_HOURS.get(zone, nan) * HOUR
    size = int(match[2]) * HOUR + int(match[3] or 0) * MINUTE
    return size if match[1] == "+" else -size
