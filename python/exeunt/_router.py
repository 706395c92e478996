"""Many routes on one map."""

from typing import Unpack

from . import _native
from ._answers import Route
from ._map import Spot, position
from ._questions import Reading, Source, prepared


class Router:
    """Finds routes between any two cells of a map, as it was when the router was made.

    On one floor of walls and plain floor with 8 moves, it studies the map once, and no question copies it.
    """

    def __init__(
        self,
        source: Source,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        """What does not fit the limits is left unstudied, which slows the answers and changes no time."""
        self._router = _native.Router(prepared(source, reading), (time_limit, memory_limit, None))

    def route(
        self,
        start: Spot,
        exit: Spot,
        *,
        before: float | None = None,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> Route:
        """As `exeunt.route` with this start and this exit."""
        return Route(self._router.route(position(start), position(exit), before, (time_limit, memory_limit, None)))
