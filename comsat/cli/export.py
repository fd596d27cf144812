from typing import Annotated

import typer

from comsat.cli.common import FactsPath, ModelPath, RepertoirePath, tell
from comsat.cli.model import ModelArgument

_USUAL_BYTES = 5_000_000


def export(
    path: ModelArgument = None,
    model: ModelPath = None,
    out: Annotated[
        str, typer.Option(metavar="FILE", help="Where to write it. A name that ends in .cpp gives C++ source.")
    ] = "comsat.model",
    facts: FactsPath = None,
    repertoire: RepertoirePath = None,
) -> None:
    """Write a model as the one file that a bot needs to run Comsat in its own process."""
    from comsat.agent.repertoire import read_repertoire
    from comsat.export.model import exported, write_export
    from comsat.game.facts.files import read_facts_text
    from comsat.models.model import load_model

    loaded = load_model(path or model)
    own_facts = read_facts_text(facts, loaded.declared_facts)
    content = exported(loaded, own_facts, read_repertoire(repertoire) if repertoire else ())
    write_export(content, out)
    tell(f"Wrote {out}: a model of {len(content) / 1e6:.1f} MB.")
    if len(content) > _USUAL_BYTES:
        tell("warning: that is over 5 MB. Fewer facts or fewer training games make it smaller.", "yellow")
