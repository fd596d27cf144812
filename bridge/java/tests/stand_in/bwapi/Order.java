package bwapi;

public enum Order {
    Nothing,
    AttackUnit,
    PlaceAddon,
    ResearchTech,
    Upgrade
}
