"""What the agent says over whole real games: whether its advice is steady and sound."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise, takewhile
from pathlib import Path

import numpy as np
from scipy.stats import entropy

from benchmarks.pages import markdown
from comsat.agent.agent import Options, advise
from comsat.agent.reports import Report
from comsat.combat.kinds import IN_AIR, SHOOTS_AIR
from comsat.game.clock import OPENING_FRAMES
from comsat.game.fog import setup_of
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.recording import Recording, read_recording
from comsat.game.rules import UNITS, VALUE
from comsat.storage import Array
from tests.agent.playout import fault_in

_UNITS = {unit.name: unit.id for unit in UNITS.values()}
_OUTCOMES = "would hold", "would help", "may not hold", "too little is in time"
_LOOKS = {"main": "looked.main_half", "natural": "looked.natural"}


def opening_reports(game: Recording, player: int, options: Options | None = None) -> Iterator[Report]:
    return takewhile(
        lambda report: report.frame < OPENING_FRAMES, advise(game, setup_of(game, player), options=options)
    )


def responses(data: Path) -> str:
    """Every fourth game is played twice: as it was, and with nothing ever scouted."""
    sides = defaultdict(list)
    for path in sorted(data.glob("recordings/*.npz"))[::4]:
        game = read_recording(path)
        blind = Recording(game.header, game.terrain, game.rows._replace(sightings=game.rows.sightings[:0]))
        for player in 0, 1:
            seeing, unseeing = ([report.response for report in opening_reports(each, player)] for each in (game, blind))
            changes = sum(one.opening != other.opening for one, other in pairwise(seeing))
            differs = any(one.opening != other.opening for one, other in zip(seeing, unseeing, strict=True))
            side = "v".join(game.header.players[at].race[0] for at in (player, 1 - player))
            for name in side, "**all**":
                sides[name].append((changes, differs, np.mean([response.decisive for response in seeing])))
    rows = (
        [name, len(games), *map(format, np.mean(games, 0), (".2f", ".0%", ".0%"))]
        for name, games in sorted(sides.items(), key=lambda side: side[0].strip("*"))
    )
    return markdown(
        ["side", "games", "changes a game", "games in which scouting changed it", "reports that are decisive"], rows
    )


def promises(data: Path) -> str:
    """What the advice must never say, and whether `defend` is borne out."""
    found = defaultdict(list)
    for path in sorted(data.glob("bot-games/*.npz")):
        game = read_recording(path)
        both = [list(advise(game, setup_of(game, player), options=Options(features=True))) for player in (0, 1)]
        for player, reports in enumerate(both):
            races = [game.header.players[at].race for at in (player, 1 - player)]
            lost = [50 * each.features["lost_workers"] + each.features["lost_buildings"] for each in reports]
            for at, (report, theirs) in enumerate(zip(reports, both[1 - player], strict=True)):
                response, army = report.response, _values(report.response.army)
                enemy = _values({name: theirs.features.get(f"count.{name}", 0) for name in _UNITS}) * (
                    PRESSURE_VALUE > 0
                )
                if army.any() and 2 * enemy @ IN_AIR > enemy.sum():
                    found["mostly cannot hit air, where most of the enemy flies"].append(
                        2 * army @ ~SHOOTS_AIR > army.sum()
                    )
                if races == ["Terran", "Protoss"] and report.frame >= OPENING_FRAMES:
                    found["names firebats against Protoss"].append("Terran_Firebat" in response.army)
                if max(report.facts["proxy"], report.facts["early_pool"]) > 0.8 and report.features["bases"] < 2:
                    greedy = re.search("nexus|center|Z.hatch|P.forge|P.gate|expand", response.opening)
                    found["says to expand, on one base against a proxy or an early pool"].append(bool(greedy))
                if response.defend:
                    verdict = "holds" if response.defend.holds else "does not hold"
                    found[f"value lost in two minutes, where it {verdict}"].append(lost[at : at + 13][-1] - lost[at])
    rows = ([name, f"{np.mean(values):,.3f}", len(values)] for name, values in sorted(found.items()))
    return markdown(["", "mean", "reports"], rows)


def orders(data: Path) -> str:
    """In every fourth engine game."""
    lists, faults = Counter(), Counter()
    for path in sorted(data.glob("engine-games/*.npz"))[::4]:
        game = read_recording(path)
        seats = (advise(game, setup_of(game, player), options=Options(on_sight=True)) for player in (0, 1))
        for report in chain.from_iterable(seats):
            if (defend := report.response.defend) and defend.orders:
                said = next(words for words in _OUTCOMES if words in defend.reason)
                lists[said] += 1
                if fault := fault_in(game, report):
                    faults[said] += 1
                    print(path.stem, report.player, report.frame, fault)
    rows = ([said, f"{lists[said]:,}", faults[said]] for said in _OUTCOMES)
    return markdown(["the reason says", "lists", "that cannot be carried out as stated"], rows)


def _values(counts: Mapping[str, float]) -> Array:
    values = np.zeros(len(VALUE))
    values[[_UNITS[name] for name in counts]] = list(counts.values())
    return values * VALUE


def looks(data: Path) -> str:
    """How far the entropy of the facts fell, in every fourth engine game."""
    fell = defaultdict(list)
    for path in sorted(data.glob("engine-games/*.npz"))[::4]:
        game = read_recording(path)
        for player in 0, 1:
            reports = list(opening_reports(game, player, Options(features=True)))
            for report, later in zip(reports, reports[2:], strict=False):
                if (scout := report.response.scout) and scout.place in _LOOKS:
                    seen = {place for place, name in _LOOKS.items() if later.features[name] > report.frame}
                    where = "there" if scout.place in seen else "only at the other" if seen else "at neither"
                    fell[where].append(_bits(report) - _bits(later))
    rows = ([where, f"{np.mean(bits):.2f}", len(bits)] for where, bits in sorted(fell.items(), reverse=True))
    return markdown(["the player looked", "bits of doubt removed from the facts", "reports"], rows)


def _bits(report: Report) -> float:
    chances = np.array(list(report.facts.values()))
    return float(entropy([chances, 1 - chances], base=2).sum())
