package bwapi;

import java.util.stream.IntStream;

public final class TechType {
    public final int id;

    private TechType(int id) {
        this.id = id;
    }

    /** As in JBWAPI, some ids are missing, and the last three are no techs. */
    public static TechType[] values() {
        return IntStream.range(0, 47).filter(id -> id < 35 || id > 42).mapToObj(TechType::new).toArray(TechType[]::new);
    }
}
