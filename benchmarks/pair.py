"""One row of the speed table: the same work, done by wsnlab and by its usual library."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Pair(NamedTuple):
    """`ours` and `peer` are timed in turn. `agree` gets their results, in that order, and says
    whether they are the same or of equal quality. `target` is the speed-up aimed for."""

    work: str
    peer_name: str
    target: float
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool]
