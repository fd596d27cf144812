"""A model as the one file that the C++ runtime reads. `docs/bots.md` is the guide."""
