"""What a bot may ask of the agent."""

from typing import Annotated

from msgspec import Meta, Struct

from comsat.agent.repertoire import MAX_BUILDS, Build

MAX_SAMPLES = 64


class Options(Struct, frozen=True):
    features: bool = False
    samples: Annotated[int, Meta(ge=0, le=MAX_SAMPLES)] = 0
    repertoire: Annotated[tuple[Build, ...], Meta(max_length=MAX_BUILDS)] = ()
    remember: bool = True
    facts: str = ""  # the text of a user's own facts, in TOML
    on_sight: bool = False  # also report at the next 24th frame after a telling sighting
