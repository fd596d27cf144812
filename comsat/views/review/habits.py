"""The bundled facts as a player would say them of the enemy."""

from comsat.views.wording import fact_name

_HABITS = {
    "early_pool": "open with a very early pool",
    "nine_pool": "open 9-pool",
    "overpool": "open overpool",
    "twelve_pool": "open 12-pool",
    "hatchery_first": "open hatchery first",
    "five_pool": "open 4- or 5-pool",
    "hatchery_in_our_natural": "build a hatchery in our natural",
    "lurkers_first": "go for lurkers first",
    "mutalisks_first": "go for mutalisks first",
    "two_gateways": "open two-gate",
    "nine_nine_gateways": "open 9/9 gateways",
    "ten_twelve_gateways": "open 10/12 gateways",
    "mass_gateways": "mass gateways on one base",
    "proxy_gateways": "proxy their gateways",
    "cannon_rush": "cannon rush",
    "dark_templar_rush": "rush to dark templar",
    "two_barracks": "open two barracks",
    "proxy_barracks": "proxy their barracks",
    "bunker_rush": "bunker rush",
    "two_port_wraiths": "go for two-port wraiths",
    "siege_expand": "siege expand",
    "bio": "play bio",
    "mech": "play mech",
    "fast_expand": "expand early",
    "one_base": "stay on one base",
    "proxy": "build a proxy",
    "turtle": "turtle behind static defence",
    "gas_steal": "steal our gas",
    "worker_rush": "rush with workers",
    "wall": "wall in",
    "few_workers": "cut workers for an early army",
    "drop": "go for drops",
}


def habit_of(fact: str) -> str:
    """A user's own fact goes by the name that they gave it."""
    return f"They {_HABITS[fact]}" if fact in _HABITS else f"They play “{fact_name(fact)}”"
