"""Cluster one side's builds into a catalogue of openings."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from comsat.game.rules import Race
from comsat.game.summary import PlayerSummary
from comsat.models.clustering import (
    LINKAGES,
    SET_ASIDE,
    Linkage,
    cophenetic_correlation,
    join_nearest,
    link,
    partitions,
    separation_over_cohesion,
)
from comsat.models.openings.catalogue import LEAST_SIMILARITY, Catalogue, Opening, TypicalStep, describe
from comsat.models.openings.recipes import RecipeName, recipe_of
from comsat.models.openings.rules import OpeningRules
from comsat.models.openings.sequences import pack
from comsat.models.openings.symbols import alphabet_of
from comsat.models.openings.vocabulary import name_of, other_id, rules_of, start_of
from comsat.storage import Array

MOST_CLUSTERED = 800  # all pairs cost the square of this; the other builds are assigned
_MOST_CLUSTERS = 20
_MOST_OPENINGS = 10
_UNSEEN_GAMES = 0.4  # each opening counts as played this much more often, so that none has a prior of 0
_TYPICAL_SHARE = 0.5
_OWN_VOTES, _LEAST_VOTES, _MOST_GUESTS = 4, 4, 12
_LEAST_VOTES_WITH_KIN = 10
_LEAST_GAMES, _LEAST_SHARE = 5, 0.06


def fit_catalogue(
    race: Race,
    players: Sequence[PlayerSummary],
    weights: Array,
    recipe_name: RecipeName = "openings",
    linkage: Linkage | None = None,
    borrowed: bool = False,
    elsewhere: Sequence[PlayerSummary] = (),
) -> Catalogue:
    """`weights` has each build's weight in the prior. There must be one build or more.

    `elsewhere` has the race's builds in other matchups, for the ways to start that this side's own games lack.
    """
    recipe, rules = recipe_of(recipe_name, race), rules_of(race)
    sample = [players[at] for at in np.sort(np.random.default_rng(0).permutation(len(players))[:MOST_CLUSTERED])]
    described = [describe(rules, recipe_name, player) for player in sample]
    rushes = [id_ if id_ in rules.rush_ids else None for id_ in described]
    usual = [player for player, rush in zip(sample, rushes, strict=True) if rush is None]
    known = usual + [player for player, rush in zip(sample, rushes, strict=True) if rush]

    sequences = [recipe.encode(player) for player in known]
    said = [id_ for id_ in described if id_ not in rules.rush_ids]
    cpcc: dict[Linkage, float | None] = dict.fromkeys(LINKAGES)
    tree, named = np.zeros((0, 4)), said
    similarity = recipe.similarity(sequences[: len(usual)], sequences[: len(usual)])
    if len(usual) > 1:
        trees = {method: link(similarity, method) for method in LINKAGES}
        cpcc = {method: cophenetic_correlation(trees[method], similarity) for method in LINKAGES}
        tree = trees[linkage or recipe.linkage]
        named = _cut(tree, similarity, said, other_id(race))

    # Timing may put two plans in one cluster. A common one is split off, or it would bear the other's name.
    common = [id_ for id_, games in Counter(said).items() if games >= max(_LEAST_GAMES, _LEAST_SHARE * len(said))]
    rare, guests = _rare_openings(rules, recipe_name, usual, {*named, *common}, elsewhere[:MOST_CLUSTERED])
    known += [player for _, player in guests]
    ids = sorted({*named, *common, *rare, *rules.rush_ids, other_id(race)})
    # A build that does just what an opening's id says belongs to that opening, whichever cluster it fell in.
    labels = [own if own in ids else cluster for own, cluster in zip(said, named, strict=True)]
    labels += [*filter(None, rushes), *(id_ for id_, _ in guests)]
    catalogue = Catalogue(
        race,
        recipe_name,
        rules,
        borrowed,
        [Opening(id_, name_of(id_), 0, 1.0, [], []) for id_ in ids],
        pack(sequences + [recipe.encode(player) for _, player in guests]),
        pack([alphabet_of(race).encode(player.build or []) for player in known]),
        np.array([ids.index(id_) for id_ in labels], np.int64),
        cpcc,
        tree,
    )
    catalogue = replace(catalogue, labels=np.array(catalogue.label(known), np.int64))
    members = np.array(catalogue.label(players))
    weight = np.bincount(members, weights / weights.mean(), len(ids)) + _UNSEEN_GAMES
    for index, opening in enumerate(catalogue.openings):
        opening.games = int((members == index).sum())
        opening.prior = float(weight[index] / weight.sum())
        opening.typical = _typical_build(race, [players[at] for at in np.flatnonzero(members == index).tolist()])
        if literal := [at for at, id_ in enumerate(said) if id_ == opening.id]:
            central = literal[similarity[np.ix_(literal, literal)].sum(1).argmax()]
            opening.example = [(step.frame, step.type) for step in alphabet_of(race).steps(usual[central].build or [])]
    return catalogue


def _rare_openings(
    rules: OpeningRules,
    recipe: RecipeName,
    own: Sequence[PlayerSummary],
    ids: set[str],
    elsewhere: Sequence[PlayerSummary],
) -> tuple[list[str], list[tuple[str, PlayerSummary]]]:
    """An opening for builds that none of `ids` could stand for, and builds from other matchups that show it.

    What is rare between humans in one matchup may be all that some bot plays.
    """
    builds = defaultdict(list)
    for players, votes in (own, _OWN_VOTES), (elsewhere, 1):
        for player, bounds in ((player, rules.bounds_of(player)) for player in players):
            builds[describe(rules, recipe, player, bounds)].append((votes, bounds, player))
    rare: list[str] = []
    for id_ in sorted(builds, key=lambda id_: -sum(votes for votes, _, _ in builds[id_])):
        if id_ in (*ids, *rules.rush_ids, rules.other):
            continue
        kin = [other for other in (*ids, *rare) if start_of(other) == start_of(id_) and other not in rules.rush_ids]
        orphans = sum(
            votes
            for votes, bounds, _ in builds[id_]
            if not any(recipe != "openings" or rules.has_all_named(other, bounds) for other in kin)
        )
        if orphans >= (_LEAST_VOTES_WITH_KIN if kin else _LEAST_VOTES):
            rare.append(id_)
    guests = ([(id_, player) for votes, _, player in builds[id_] if votes == 1][:_MOST_GUESTS] for id_ in rare)
    return rare, [guest for some in guests for guest in some]


def _cut(tree: Array, similarity: Array, said: list[str], other: str) -> list[str]:
    """The id of each build's cluster. Clusters that do the same thing share an id, and so become one opening.

    Erickson's criterion nearly always prefers fewer clusters, so it chooses among the cuts that tell enough apart.
    """
    enough = min(max(round(len(said) ** 0.5 / 1.6), 3), _MOST_OPENINGS)

    def names(labels: Array) -> list[str]:
        return [
            Counter(said[at] for at in np.flatnonzero(labels == label)).most_common(1)[0][0]
            for label in range(labels.max() + 1)
        ]

    def fault(labels: Array) -> tuple[int, float]:
        return -min(len(set(names(labels))), enough), separation_over_cohesion(similarity, labels)

    best = min(partitions(tree, max(3, len(said) // 30), _MOST_CLUSTERS), key=fault)
    ids = names(best)
    return [other if label == SET_ASIDE else ids[label] for label in join_nearest(similarity, best, LEAST_SIMILARITY)]


def _typical_build(race: Race, players: Sequence[PlayerSummary]) -> list[TypicalStep]:
    frames: dict[tuple[int, int], list[int]] = defaultdict(list)
    for player in players:
        copies: Counter[int] = Counter()
        for step in alphabet_of(race).steps(player.build or []):
            copies[step.type] += 1
            frames[step.type, copies[step.type]].append(step.frame)
    steps = [
        TypicalStep(type_, copy, len(when) / len(players), *np.quantile(when, [0.1, 0.5, 0.9]).astype(int).tolist())
        for (type_, copy), when in frames.items()
        if len(when) >= _TYPICAL_SHARE * len(players)
    ]
    return sorted(steps, key=lambda step: step.frame)
