"""The feature vector: one definition, which the agent runs live and the trainer runs over recordings."""
