"""Facts: what is true or false of a player's opening, each declared once, in words. `docs/facts.md` is the guide."""
