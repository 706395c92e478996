"""The answers. Their fields are those of the program's JSON, and each is decoded when it is first read."""

import functools
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from . import _native, records
from ._decode import decoder, field_types
from .records import Goal, Positions, Rule, Status, Stopped


class Shown:
    """What can be shown as the program shows it. In a notebook it draws itself."""

    def _shown(self) -> _native.Answer:
        raise NotImplementedError

    def json(self) -> str:
        """One line, as from --json."""
        return self._shown().json()

    def svg(self) -> str:
        """A picture."""
        return self._shown().svg()

    def html(self) -> str:
        """A page that replays it or, for a study, the report."""
        return self._shown().html()

    def __str__(self) -> str:
        return self._shown().text()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._shown().headline()}>"

    def _repr_svg_(self) -> str:
        return self.svg()


class Answer(Shown):
    version: int
    file: str
    command: str
    stopped: Stopped | None
    measured: bool
    edits: records.Edits
    doubts: list[records.Doubt]

    def __init__(self, native: _native.Answer) -> None:
        self._native = native

    def _shown(self) -> _native.Answer:
        return self._native

    def __reduce__(self) -> tuple[type[Self], tuple[_native.Answer]]:
        # The fields that have been decoded are left out, as they come from the same.
        return type(self), (self._native,)

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        return cast(dict[str, Any], json.loads(self.json()))

    def __dir__(self) -> list[str]:
        kind: type = type(self)
        return [*super().__dir__(), *field_types(kind)]

    # A type checker that saw this would let any misspelt field pass.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = field_types(type(self)).get(name)
            if hint is None:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}", name=name, obj=self)
            value = decoder(hint)(self._fields.get(name))
            setattr(self, name, value)
            return value


class Route(Answer):
    """The fastest way, or why there is none."""

    lower_bound: float | None
    goal: Goal
    before: float | None
    lurd: str | None
    moves: list[records.Move] | None
    obstacles: list[records.Obstacle]

    @property
    def status(self) -> Status:
        return cast(Status, self._native.status)

    @property
    def time(self) -> float | None:
        return self._native.time

    @property
    def path(self) -> Positions | None:
        """Each position stood on, as a row of x, y and floor. A team has `moves` in its place."""
        packed = self._native.path()
        return None if packed is None else np.ndarray((len(packed) // 12, 3), np.int32, packed)


class Report(Answer):
    """Whether a level can be won, and whether the player can get stuck."""

    beatable: bool | None
    goal: Goal | None
    before: float | None
    findings: list[records.Finding]
    more_softlocks: bool
    unsettled: list[Rule]

    @property
    def time(self) -> float | None:
        return self._native.time

    @property
    def passes(self) -> bool | None:
        """The verdict, as the program's exit code gives it. It is None if a limit left it undecided."""
        return self._native.passes


class Evacuation(Answer):
    """The least time to get everyone out, with a plan, a proof and the bottleneck."""

    lower_bound: int | None
    people: int
    trapped: Positions
    left_behind: int | None
    left_behind_proof: records.Proof | None
    delay: int | None
    movement: int | None
    nearest_exit_time: int | None
    before: float | None
    out_in_time: int | None
    most_out_in_time: int | None
    proof: records.Proof | None
    bottleneck: records.Bottleneck | None
    sweep: list[records.Closure]
    to_meet_deadline: records.Remedy | None
    floors: list[records.FloorSummary]
    places: list[records.PlaceUse]
    out_over_time: list[tuple[int, int]]
    nearest_out_over_time: list[tuple[int, int]]
    openings: list[records.Opening]
    elements: list[records.Element]
    ledger: list[records.Account]
    density: float | None
    reading: int
    why_trapped: list[str]
    warnings: list[str]
    audit: list[records.Concern]
    caveat: str
    assumptions: list[str]
    unfinished: Stopped | None
    closed: list[str]
    plan: list[records.Party]

    @property
    def status(self) -> Status:
        return cast(Status, self._native.status)

    @property
    def time(self) -> int | None:
        time = self._native.time
        return None if time is None else int(time)


class Study(Answer):
    """What people would take left to themselves, beside the least time, and the checks of rooms and storeys."""

    failures: list[str]
    people: int
    runs: int
    seed: int
    max_density: float
    greatest_speed: float
    limits: records.DesignLimits
    cases: list[records.Case]
    rooms: list[records.Room]
    storeys: list[records.Storey]
    passages: list[records.Passage]
    changes: list[records.Change] | None
    audit: list[records.Concern]
    assumptions: list[records.Assumption]
    ledger: list[records.Account]
    caveat: str
    program: str
    inputs: list[records.Checksum]

    @property
    def passes(self) -> bool | None:
        """The verdict, as the program's exit code gives it. It is None if a limit left it undecided."""
        return self._native.passes

    def csv(self) -> dict[str, str]:
        """Each table by its name, as from --csv."""
        return dict(self._native.csv_tables())


@dataclass(frozen=True)
class Verdict:
    """What came of `verify`. `verified` is None if a limit left it undecided."""

    verified: bool | None
    message: str

    def __bool__(self) -> bool:
        return self.verified is True
