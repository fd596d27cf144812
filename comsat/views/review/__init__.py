"""A review of many games, as a folder of pages that needs no server."""
