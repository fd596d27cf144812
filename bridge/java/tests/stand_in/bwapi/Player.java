package bwapi;

import java.nio.charset.StandardCharsets;

public class Player {
    static final int RESEARCH_IDS = 64;

    static final class Data {
        byte[] name = {};
        int race, start_x, start_y, left, defeated, victorious;
        int minerals, gas, minerals_gathered, gas_gathered, supply_used, supply_total;
    }

    static final class Progress {
        int level, underway;
    }

    final Data data = new Data();
    final Progress[] techs = new Progress[RESEARCH_IDS];
    final Progress[] upgrades = new Progress[RESEARCH_IDS];
    private final int id;

    Player(int id) {
        this.id = id;
        for (int item = 0; item < RESEARCH_IDS; item++) {
            techs[item] = new Progress();
            upgrades[item] = new Progress();
        }
    }

    public int getID() {
        return id;
    }

    public String getName() {
        return new String(data.name, StandardCharsets.ISO_8859_1);
    }

    public Race getRace() {
        return Race.values()[data.race];
    }

    public TilePosition getStartLocation() {
        return new TilePosition(data.start_x, data.start_y);
    }

    public boolean leftGame() {
        return data.left != 0;
    }

    public boolean isDefeated() {
        return data.defeated != 0;
    }

    public boolean isVictorious() {
        return data.victorious != 0;
    }

    public int minerals() {
        return data.minerals;
    }

    public int gas() {
        return data.gas;
    }

    public int gatheredMinerals() {
        return data.minerals_gathered;
    }

    public int gatheredGas() {
        return data.gas_gathered;
    }

    public int supplyUsed() {
        return data.supply_used;
    }

    public int supplyTotal() {
        return data.supply_total;
    }

    public boolean hasResearched(TechType tech) {
        return techs[tech.id].level != 0;
    }

    public boolean isResearching(TechType tech) {
        return techs[tech.id].underway != 0;
    }

    public int getUpgradeLevel(UpgradeType upgrade) {
        return upgrades[upgrade.id].level;
    }

    public boolean isUpgrading(UpgradeType upgrade) {
        return upgrades[upgrade.id].underway != 0;
    }
}
