"""Games, models and histories as plain data: what `--json` prints, and what the other views draw."""

from collections import Counter
from typing import Any

import msgspec
import numpy as np

from comsat.agent.history import History
from comsat.agent.memory import Memory
from comsat.game.facts.verdicts import FactSet, facts_in_hindsight
from comsat.game.rules import RACES, UNITS
from comsat.game.summary import GameSummary
from comsat.models.model import Model, Side
from comsat.models.openings.vocabulary import RUSHES
from comsat.models.payoffs import Payoffs, balance_of
from comsat.review.opponent_builds import builds_of
from comsat.review.past_games import WATCHED

Outline = dict[str, Any]
FEWEST_REPLY_GAMES = 3
_LEAST_REPLY_LEAD = 0.2  # which is a true majority, though a game that was stopped counts less


def outline_game(file: str, game: GameSummary, model: Model, facts: FactSet | None = None) -> Outline:
    players = [
        {
            "name": player.name,
            "race": player.race,
            "opening": model.label(game, at),
            "facts": facts_in_hindsight(facts or model.fact_set(), game, at),
            "build": [{"frame": step.frame, "type": UNITS[step.type].name} for step in player.build or []],
        }
        for at, player in enumerate(game.players)
    ]
    about = {
        "kind": game.kind,
        "frames": game.frames,
        "map": game.map,
        "date": game.date,
        "winner": game.outcome.winner,
    }
    return {"file": file, **about, "skipped": game.unfit, "players": players}


def outline_model(model: Model) -> Outline:
    return {
        "provenance": msgspec.to_builtins(model.provenance),
        "sides": {name: _side(side) for name, side in model.sides.items()},
    }


def _side(side: Side) -> Outline:
    catalogue = side.catalogue
    openings = [
        {
            "id": opening.id,
            "name": opening.name,
            "games": opening.games,
            "prior": opening.prior,
            "typical": [
                msgspec.to_builtins(step) | {"type": UNITS[step.type].name, "label": UNITS[step.type].label}
                for step in opening.typical
            ],
        }
        for opening in sorted(catalogue.openings, key=lambda opening: -opening.prior)
    ]
    archetypes = {phase.name: msgspec.to_builtins(phase.archetypes) for phase in side.phases}
    return {
        "pooled": catalogue.borrowed,
        "cpcc": catalogue.cpcc,
        "openings": openings,
        "payoffs": _payoffs(side.payoffs),
        "archetypes": archetypes,
    }


def _payoffs(payoffs: Payoffs) -> Outline:
    """Of the openings that were played, commonest first. Rushes are so few that they would be noise."""
    rows, columns = (
        [at for at in np.argsort(-games, kind="stable").tolist() if games[at] and ids[at] not in RUSHES]
        for ids, games in ((payoffs.rows, payoffs.games.sum(1)), (payoffs.columns, payoffs.games.sum(0)))
    )
    if not rows or not columns:
        return {"mean": payoffs.mean, "value": payoffs.mean, "columns": [], "rows": []}
    column_ids = [payoffs.columns[at] for at in columns]
    table = payoffs.table([payoffs.rows[at] for at in rows], column_ids)
    balance = balance_of(table.mean)
    figures = np.stack([table.mean, *table.interval(), payoffs.lead()[np.ix_(rows, columns)], table.games], 2)
    cells = [
        [
            {"win_rate": rate, "low": low, "high": high, "lead": lead, "games": int(games)}
            for rate, low, high, lead, games in row
        ]
        for row in figures.round(4).tolist()
    ]
    return {
        "mean": payoffs.mean,
        "value": balance.value,
        "columns": column_ids,
        "rows": [
            {
                "opening": payoffs.rows[row],
                "equilibrium": float(balance.mix[at]),
                "exploitability": float(balance.exploitability[at]),
                "best_reply": _best_reply(column_ids, cells[at], payoffs.mean),
                "cells": cells[at],
            }
            for at, row in enumerate(rows)
        ],
    }


def _best_reply(columns: list[str], cells: list[Outline], usual: float) -> str | None:
    """The best by estimate, of those that have won most of a few games against it."""
    shown = {
        column: cell["win_rate"]
        for column, cell in zip(columns, cells, strict=True)
        if cell["games"] >= FEWEST_REPLY_GAMES and cell["lead"] <= -_LEAST_REPLY_LEAD and cell["win_rate"] < usual
    }
    return min(shown, key=shown.__getitem__, default=None)


def outline_opponent(history: History, model: Model) -> Outline:
    matchups = []
    for own in RACES:
        for enemy in RACES:
            memory = Memory(model, own, enemy, history.games)
            prior, openings = memory.prior(), model.side(enemy, own).catalogue.openings
            if prior is None or not memory.games:
                continue
            facts = model.race_facts(enemy)
            wins = Counter(name for name, game in zip(memory.played, memory.games, strict=True) if game.won)
            matchups.append(
                {
                    "race": own,
                    "enemy_race": enemy,
                    "openings": [openings[at].id for at in memory.beliefs.argmax(1)],
                    "next_opening": [
                        {"id": openings[at].id, "name": openings[at].name, "probability": float(prior[at])}
                        for at in np.argsort(-prior)
                    ],
                    "facts": dict(zip(facts.names, memory.next_facts(facts).round(4).tolist(), strict=True)),
                    "attacks": [
                        {"frame": game.attack[0], "value": game.attack[1]} for game in memory.games if game.attack
                    ],
                    "soonest": memory.soonest(),
                    "played": {
                        name: {"games": games, "won": wins[name]}
                        for name, games in Counter(memory.played).most_common()
                        if name != WATCHED
                    },
                }
            )
    results = Counter(game.won for game in history.games)
    return {
        "opponent": history.opponent,
        "games": len(history.games),
        "won": results[True],
        "lost": results[False],
        "matchups": matchups,
        "watched": sum(game.build == WATCHED for game in history.games),
        "races": msgspec.to_builtins(builds_of(history.games, model)),
    }
