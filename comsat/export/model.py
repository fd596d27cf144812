"""All that the runtime knows, gathered into one tree."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import to_builtins
from msgspec.structs import asdict

from comsat.agent.habits import JITTER
from comsat.agent.repertoire import Build, check_repertoire
from comsat.errors import FilePath, naming
from comsat.export.constants import constants
from comsat.export.container import as_source, lines, pack
from comsat.export.defence import defence
from comsat.export.enemy import enemy, network
from comsat.export.game import units
from comsat.export.matchup import matchup
from comsat.game.facts.files import parse_facts
from comsat.game.rules import RACES
from comsat.models.model import Model
from comsat.models.openings.vocabulary import all_ids
from comsat.models.rush import FIRST_WAVES
from comsat.models.win import FACTOR_TEXTS
from comsat.storage import atomic_write, check_replaceable

SOURCE_SUFFIXES = ".cpp", ".cc", ".cxx"


def exported(model: Model, facts: str = "", repertoire: Sequence[Build] = ()) -> bytes:
    """`facts` is the text of a user's own, in TOML."""
    with naming("the facts"):
        own_facts = parse_facts(facts, model.declared_facts)
    win, fact_names = model.fog_win, model.fact_set(own_facts).names
    return pack(
        {
            "constants": constants(),
            "units": units(),
            "race_names": lines(RACES),
            "races": {race: enemy(model, race, own_facts) for race in RACES},
            "matchups": {own: {race: matchup(model, own, race, own_facts) for race in RACES} for own in RACES},
            "belief_until": model.belief_until,
            "belief_power": model.belief_power,
            "rush_leeway": model.rush_leeway,
            "attack": network(model.attack.network),
            "given_soon": int(model.attack.given_soon),
            "memory": asdict(model.memory) | {"jitter": JITTER},
            "rush": {
                "network": network(model.rush.network),
                "threshold": model.rush.threshold,
                "first_waves": {race: wave._asdict() for race, wave in FIRST_WAVES.items()},
            },
            "defence": defence(model),
            "win": {
                "knots": win.knots,
                "inertia": win.inertia,
                "stalemate": to_builtins(win.stalemate),
                "factor_of": np.array([list(FACTOR_TEXTS).index(factor) for factor in win.factors], int),
                "factors": lines(FACTOR_TEXTS),
                "texts": lines(text for pair in FACTOR_TEXTS.values() for text in pair),
            },
            "fact_names": lines(fact_names),
            "own_facts": facts,
            "opening_ids": lines(all_ids()),
            "repertoire": check_repertoire(repertoire, fact_names),
        }
    )


def write_export(content: bytes, path: FilePath) -> None:
    """Atomically, and as C++ if the name says so."""
    check_replaceable(path, "model for a bot")
    with atomic_write(path) as file:
        file.write(as_source(content) if Path(path).suffix.lower() in SOURCE_SUFFIXES else content)
