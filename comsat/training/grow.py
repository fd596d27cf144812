"""Add games to a model whose own games are not at hand.

What is kept as examples or counts grows: the known builds, the openings, the payoffs and the metagame. The networks
stay as they are, and go on correcting what the examples suggest.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from comsat.game.rules import RACES, Race
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.meta import Tally
from comsat.models.model import Model, Side, side_name
from comsat.models.network import Network
from comsat.models.openings.recipes import recipe_of
from comsat.models.openings.sequences import pack
from comsat.models.openings.symbols import alphabet_of
from comsat.models.payoffs import SHRINK_GAMES, FactPayoff, Payoffs
from comsat.training.examples import GameExamples
from comsat.training.fit import provenance_of
from comsat.training.known_builds import fit_known_builds
from comsat.training.meta import tally
from comsat.training.openings import fit_catalogue
from comsat.training.payoffs import Ratings, labels_of, scouted_labels
from comsat.training.players import PlayerExamples, seats_of

NEW_WEIGHT = 3.0  # a user's games are of the players whom their bot meets, so each counts as this many
_MOST_BUILDS = 1200  # of a race or a side, since each report weighs them all. The newest stay
_FEWEST_FOR_OPENING = 5


def unknown_to(base: Model, games: Sequence[GameExamples]) -> list[GameExamples]:
    """The games of which the model does not hold every build already."""
    held = {table.tobytes() for known in base.known_builds.values() for table in known.tables}
    builders = ([seat for seat in seats_of([game]) if seat.has_opening] for game in games)
    return [
        game
        for game, seats in zip(games, builders, strict=True)
        if not seats or any(game.starts[seat.player].tobytes() not in held for seat in seats)
    ]


def grow_model(base: Model, games: Sequence[GameExamples], half_life_days: float | None = None) -> Model:
    """Every opening of `base` stays."""
    pairs = list(product(RACES, RACES))
    sides = {side_name(*pair): _side(base.side(*pair), _builders(games, *pair)) for pair in pairs}
    known = {race: _known(base.known_builds[race], _builders(games, race)) for race in RACES}
    labels = labels_of(games, sides)
    for race, enemy in pairs:
        seats, side = seats_of(games, race, enemy), sides[side_name(race, enemy)]
        labels |= scouted_labels(seats, side, base.hidden[race].inputs, known[race])
    ratings = Ratings(games, labels)
    for race, enemy in pairs:
        side, theirs = sides[side_name(race, enemy)], sides[side_name(enemy, race)].catalogue
        side.payoffs = _payoffs(side.payoffs, ratings.payoffs(race, enemy, side.catalogue.ids, theirs.ids))
    old, new = base.provenance, provenance_of(games, half_life_days, base.provenance.borrowed)
    dates = [date for each in (old, new) for date in (each.first_date, each.last_date) if date]
    provenance = replace(
        new,
        games=dict(sorted((Counter(old.games) + Counter(new.games)).items())),
        first_date=min(dates, default=None),
        last_date=max(dates, default=None),
    )
    meta = _tallies([*base.meta, *tally(games, sides)])
    return replace(base, provenance=provenance, sides=sides, known_builds=known, meta=meta)


def _builders(games: Sequence[GameExamples], race: Race, enemy: Race | None = None) -> list[PlayerExamples]:
    return [seat for seat in seats_of(games, race, enemy) if seat.has_opening]


def _known(old: KnownBuilds, seats: Sequence[PlayerExamples]) -> KnownBuilds:
    if not seats:
        return old
    new = fit_known_builds(old.race, seats[: _MOST_BUILDS // 2])
    tables, ends = [*new.tables, *old.tables][:_MOST_BUILDS], np.concatenate([new.ends, old.ends])[:_MOST_BUILDS]
    ends[:, 0] = np.cumsum([len(table) for table in tables])
    weights = np.concatenate([NEW_WEIGHT * new.weights, old.weights], dtype=np.float32)[:_MOST_BUILDS]
    origins = np.concatenate([new.origins, old.origins])[:_MOST_BUILDS]
    return replace(old, starts=np.concatenate(tables), ends=ends, weights=weights, origins=origins)


def _side(old: Side, seats: Sequence[PlayerExamples]) -> Side:
    if not seats:
        return replace(old)
    catalogue, players = old.catalogue, [seat.summary for seat in seats]
    weights = NEW_WEIGHT * np.array([seat.game.weight for seat in seats])
    found = fit_catalogue(catalogue.race, players, weights, catalogue.recipe).openings
    added = [each for each in found if each.id not in catalogue.ids and each.games >= _FEWEST_FOR_OPENING]
    catalogue = replace(catalogue, openings=[*catalogue.openings, *(replace(each, games=0) for each in added)])
    labels = np.array(catalogue.label(players), np.int64)
    games = np.bincount(labels, minlength=len(catalogue.ids))
    before = np.pad(old.catalogue.prior, (0, len(added))) * max(sum(each.games for each in catalogue.openings), 1)
    prior = np.maximum(before + np.bincount(labels, weights, len(games)), 1e-6)
    openings = [
        replace(opening, games=opening.games + count, prior=share)
        for opening, count, share in zip(
            catalogue.openings, games.tolist(), (prior / prior.sum()).tolist(), strict=True
        )
    ]
    # The tree is over the first builds, so those stay where they are.
    players, first = players[: _MOST_BUILDS // 2], len(catalogue.tree) + 1
    dropped = range(first, min(first + len(catalogue.labels) + len(players) - _MOST_BUILDS, len(catalogue.labels)))
    kept = [at for at in range(len(catalogue.labels) + len(players)) if at not in dropped]
    sequences = [*catalogue.sequences.split(), *map(recipe_of(catalogue.recipe, catalogue.race).encode, players)]
    beginnings = [
        *catalogue.beginnings.split(),
        *(alphabet_of(catalogue.race).encode(each.build or []) for each in players),
    ]
    catalogue = replace(
        catalogue,
        openings=openings,
        sequences=pack([sequences[at] for at in kept]),
        beginnings=pack([beginnings[at] for at in kept]),
        labels=np.concatenate([catalogue.labels, labels])[kept],
    )
    return replace(old, catalogue=catalogue, belief=old.belief and _with_items(old.belief, len(added)))


def _with_items(network: Network, count: int) -> Network:
    """A new item gets what the items share, and nothing of its own."""
    rows = {
        name: np.pad(getattr(network, name), ((0, count), (0, 0)))
        for name in ("item_hidden", "hidden_item", "input_item")
    }
    return replace(network, state_item=np.pad(network.state_item, ((0, 0), (0, count))), **rows)


def _payoffs(old: Payoffs, new: Payoffs) -> Payoffs:
    """The two fits, each by its games. `new` has all the rows and columns."""
    if not new.games.any():
        return old
    table, added = old.table(new.rows, new.columns), new.table(new.rows, new.columns)
    games, won, played = old.cells(new.rows, new.columns)
    # A row's games all bear on each of its cells.
    weights = [each.sum(1, keepdims=True) / len(new.columns) + each for each in (played, new.played)]
    share = weights[1] / (weights[0] + weights[1] + 1e-9)
    row_share, whole_share = share.mean(1), new.played.sum() / (played.sum() + new.played.sum())
    old_gains, against = dict(zip(old.against, old.gains(new.rows).T, strict=True)), {}
    for name in old.against | new.against:
        before, now = old.against.get(name) or new.against[name], new.against.get(name) or old.against[name]
        gains = old_gains.get(name, 0 * row_share)
        if name in new.against:
            gains = gains + row_share * (now.gains - gains)
        against[name] = FactPayoff(float(before.usual + whole_share * (now.usual - before.usual)), gains.tolist())
    return Payoffs(
        new.rows,
        new.columns,
        games + new.games,
        won + new.won,
        played + new.played,
        float(old.mean + whole_share * (new.mean - old.mean)),
        table.mean + share * (added.mean - table.mean),
        table.worth + added.worth - SHRINK_GAMES,
        against,
    )


def _tallies(tallies: Sequence[Tally]) -> list[Tally]:
    merged: dict[tuple[str, str, str], Tally] = {}
    for each in tallies:
        key = each.side, each.by, each.group
        old = merged.get(key, replace(each, games=0, openings={}, archetypes={}))
        counts = {
            name: Counter(getattr(old, name)) + Counter(getattr(each, name)) for name in ("openings", "archetypes")
        }
        merged[key] = replace(each, games=old.games + each.games, **counts)
    return sorted(merged.values(), key=lambda each: (each.side, each.by == "map", each.by == "year" and each.group))
