from typing import TYPE_CHECKING

from comsat.cli.common import FactsPath, Games, Json, ModelPath, each_source, print_json

if TYPE_CHECKING:
    from comsat.replays.sources import Source


def inspect(paths: Games, model: ModelPath = None, facts: FactsPath = None, as_json: Json = False) -> None:
    """Show the players, builds, openings, facts and winner of games."""
    from comsat.game.facts.files import parse_facts, read_facts_text
    from comsat.game.recording import Recording
    from comsat.game.summary import summarise
    from comsat.models.model import load_model
    from comsat.replays.games import parse_game
    from comsat.views.outlines import outline_game
    from comsat.views.terminal.games import show_game

    loaded = load_model(model)
    fact_set = loaded.fact_set(parse_facts(read_facts_text(facts, loaded.declared_facts)))

    def show(source: "Source") -> None:
        game = parse_game(source.read())
        summary = summarise(game) if isinstance(game, Recording) else game
        outline = outline_game(source.name, summary, loaded, fact_set)
        print_json(outline) if as_json else show_game(outline, summary.outcome)

    each_source(paths, show, as_json)
