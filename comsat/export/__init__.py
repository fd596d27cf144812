"""A model as the one file that the C++ runtime reads. `docs/runtime.md` is the guide."""
