package bwapi;

import java.util.stream.IntStream;

/** An enum in JBWAPI, like TechType and UpgradeType. */
public final class UnitType {
    static final UnitType[] BY_ID = IntStream.range(0, 234).mapToObj(UnitType::new).toArray(UnitType[]::new);
    public static final UnitType Terran_Vulture_Spider_Mine = BY_ID[13];
    public static final UnitType Protoss_Carrier = BY_ID[72];
    public static final UnitType Resource_Vespene_Geyser = BY_ID[188];

    public final int id;
    int upgrade = -1;

    private UnitType(int id) {
        this.id = id;
    }

    public boolean isBuilding() {
        return id >= 106 && id <= 201;
    }

    /** Right only for what is no building: carriers and reavers. */
    public boolean canProduce() {
        return id == 72 || (id >= 81 && id <= 83);
    }

    public boolean isWorker() {
        return id == 7 || id == 41 || id == 64;
    }
}
