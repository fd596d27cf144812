"""Games in hindsight: what decided one, and what costs a bot the most of many. Nothing here draws."""
