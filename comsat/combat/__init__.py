"""Battles: finding them in a game, playing them out in a simulator, and what to build for the next."""
