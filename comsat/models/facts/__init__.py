"""The chance of each fact: from the known builds that fit what was scouted, with a learned correction."""
