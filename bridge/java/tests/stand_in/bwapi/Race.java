package bwapi;

/** In the order of a script's numbers. */
public enum Race {
    Zerg,
    Terran,
    Protoss,
    Unknown
}
