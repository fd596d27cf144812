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
    from comsat.export.model import write_export

    content = _exported(path or model, facts, repertoire)
    write_export(content, out)
    tell(f"Wrote {out}: a model of {len(content) / 1e6:.1f} MB.")


def embed(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to write them.")],
    model: ModelPath = None,
    facts: FactsPath = None,
    repertoire: RepertoirePath = None,
    compile_in: Annotated[
        bool, typer.Option("--compile-in", help="Write the model as C++ too, for a bot that is one file.")
    ] = False,
) -> None:
    """Write all that a C++ bot needs to run Comsat in its own process: a header, a source file and a model."""
    from comsat.export.project import write_project

    header, source, model_file = write_project(_exported(model, facts, repertoire), folder, compile_in)
    tell(f"Wrote {header}, {source} and {model_file}.")
    tell("Add the C++ files to your project, and build all of it as C++17. With MSVC, comsat.cpp needs /bigobj.")
    if compile_in:
        tell("Then set options.model_bytes = comsat::exportedModel().")
    else:
        tell('Then put the model in bwapi-data/AI, and set options.model = "bwapi-data/AI/comsat.model".')


def _exported(model: ModelPath, facts: FactsPath, repertoire: RepertoirePath) -> bytes:
    from comsat.agent.repertoire import read_repertoire
    from comsat.export.model import exported
    from comsat.game.facts.files import read_facts_text
    from comsat.models.model import load_model

    loaded = load_model(model)
    own_facts = read_facts_text(facts, loaded.declared_facts)
    content = exported(loaded, own_facts, read_repertoire(repertoire) if repertoire else ())
    if len(content) > _USUAL_BYTES:
        tell("warning: the model is over 5 MB. Fewer facts or fewer training games make it smaller.", "yellow")
    return content
