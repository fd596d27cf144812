"""What the agent says. `docs/reports.md` defines each key."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from comsat.game.header import View

Place = Literal["main", "natural", "third", "start", "proxy"]


class Chance(Struct, kw_only=True):
    """An opening or an archetype."""

    id: str
    name: str
    probability: float


class WinFactor(Struct, kw_only=True):
    name: str
    text: str
    weight: float


class Threat(Struct, kw_only=True):
    unit: str
    probability: float
    earliest_frame: int | None
    likely_frame: int | None


class Deadlines(Struct, kw_only=True):
    detection: int | None
    anti_air: int | None


class ResearchThreat(Struct, kw_only=True):
    name: str
    probability: float
    earliest_frame: int | None
    likely_frame: int | None


class Need(Struct, kw_only=True, frozen=True):
    probability: float = 0.0
    likely_frame: int | None = None


class Needs(Struct, kw_only=True, frozen=True):
    detection: Need = Need()
    anti_air: Need = Need()


class Attack(Struct, kw_only=True, frozen=True):
    probability: float = 0.0
    likely_frame: int | None = None
    value: int = 0


class Rush(Struct, kw_only=True, frozen=True):
    probability: float = 0.0
    alarm: bool = False
    likely_frame: int | None = None
    reason: str = ""


class Order(Struct, kw_only=True):
    unit: str
    have: int
    start_by: int


class Defend(Struct, kw_only=True):
    frame: int
    value: int
    units: dict[str, int]
    strength: int
    holds: bool
    build: dict[str, int]
    reason: str
    orders: list[Order] = []


class Scout(Struct, kw_only=True):
    place: Place
    x: int
    y: int
    question: str


class Response(Struct, kw_only=True):
    opening: str
    name: str
    win_rate: float
    low: float
    high: float
    games: int
    decisive: bool
    reason: str
    army: dict[str, int] = {}
    army_reason: str = ""
    build: str | None = None
    build_reason: str = ""
    defend: Defend | None = None
    scout: Scout | None = None


class Report(Struct):
    """Give its fields by keyword. New ones go last, with a default, for programs and servers of earlier releases."""

    player: int
    frame: int
    view: View
    win_probability: float
    win_factors: list[WinFactor]
    openings: list[Chance]
    reason: str
    unfamiliar: bool
    response: Response
    threats: list[Threat]
    deadlines: Deadlines
    army: dict[str, float]
    army_samples: list[dict[str, int]]
    archetypes: list[Chance]
    features: dict[str, float] | UnsetType = UNSET
    facts: dict[str, float] = {}
    fact_reasons: dict[str, str] = {}
    attack: Attack = Attack()
    research: list[ResearchThreat] = []
    needs: Needs = Needs()
    rush: Rush = Rush()
    risk: float = 0.0
