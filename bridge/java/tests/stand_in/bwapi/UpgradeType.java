package bwapi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class UpgradeType {
    public final int id;

    private UpgradeType(int id) {
        this.id = id;
    }

    /** As in JBWAPI, some ids are missing, and the last two are no upgrades. */
    public static UpgradeType[] values() {
        return IntStream.range(0, 63).filter(id -> id != 18).mapToObj(UpgradeType::new).toArray(UpgradeType[]::new);
    }

    public List<UnitType> whatUses() {
        return Arrays.stream(UnitType.BY_ID).filter(type -> type.upgrade == id).collect(Collectors.toList());
    }
}
