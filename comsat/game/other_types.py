"""BWAPI's ids of the types that `tables/units.csv` leaves out, because no player builds them."""

SCANNER_SWEEP, MAP_REVEALER, DISRUPTION_WEB = 33, 101, 105
MINERALS, GEYSER = (176, 177, 178), 188
RESOURCES = (*MINERALS, GEYSER)
NONE, UNKNOWN = 228, 233
