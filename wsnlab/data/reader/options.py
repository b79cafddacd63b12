"""What the user settled, the size limit, and the wording that all the reader's messages share."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

MOST_READINGS = 50_000_000
DATE_ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}


@dataclass(frozen=True)
class Options:
    """The arguments of `read` that concern each file; None or empty leaves it to the file."""

    encoding: str
    value: Sequence[str] = ()
    time: Sequence[str] = ()
    sensor: str | None = None
    names: Sequence[str] = ()
    date_order: str | None = None
    zone: str | None = None
    missing: list[str] | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise ValueError(f"date_order= takes {listed(DATE_ORDERS)}, not {self.date_order!r}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal= takes '.' or ',', not {self.decimal!r}")
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"separator= takes one character, not {self.separator!r}")
        try:
            problem = f"encoding= takes a name such as cp1252, not {self.encoding!r}"
            codecs.lookup(self.encoding)
            problem = f"zone= takes a name such as Europe/Paris, or +01:00; not {self.zone!r}"
            pd.Timestamp(0, tz=self.zone)
        except (LookupError, ValueError, OSError):
            raise ValueError(problem) from None


def check_size(readings: int, cause: str) -> None:
    """Refuse more readings than the limit; `cause` says where they come from and what to do."""
    if readings > MOST_READINGS:
        raise ValueError(f"{readings:,} readings pass the limit of {MOST_READINGS:,}: {cause}")


def listed(names: Iterable[object], most: int = 25) -> str:
    """Names in quotes, for a message."""
    quoted = [repr(str(name)[:80]) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'s' * (int(count) != 1)}"
