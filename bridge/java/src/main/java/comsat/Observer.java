package comsat;

import static comsat.Constants.BUSY;
import static comsat.Constants.COMMAND_SLACK_FRAMES;
import static comsat.Constants.COMPLETED;
import static comsat.Constants.DETECTED;
import static comsat.Constants.HALLUCINATION;
import static comsat.Constants.LIFTED;
import static comsat.Constants.LOADED;
import static comsat.Constants.TECH_IDS;
import static comsat.Constants.UPGRADE_IDS;

import bwapi.Game;
import bwapi.Latency;
import bwapi.Order;
import bwapi.Player;
import bwapi.Position;
import bwapi.TechType;
import bwapi.Unit;
import bwapi.UnitType;
import bwapi.UpgradeType;
import com.sun.jna.Pointer;
import java.util.BitSet;

/** Reads each frame as JBWAPI shows it, as a comsat_observation. What to believe of it is for the native library. */
final class Observer {
    private static final int UNIT_FIELDS = 11;
    private static final TechType[] TECHS = TechType.values();
    private static final UpgradeType[] UPGRADES = UpgradeType.values();
    private static final byte[] NO_VISION = {};

    private final Game game;
    private final Player self;
    private final Player enemy;
    private final int player;
    private final Struct observation = new Struct(3, 10 + 2 * TECH_IDS + 3 * UPGRADE_IDS);
    private final Ints units = new Ints();
    private final Ints deaths = new Ints();
    private final BitSet finishedEnemyTypes = new BitSet();
    // By id. JBWAPI has no constant for an id that the game does not use, and those stay 0.
    private final int[] techLevels = new int[TECH_IDS];
    private final int[] techsUnderway = new int[TECH_IDS];
    private final int[] upgradeLevels = new int[UPGRADE_IDS];
    private final int[] upgradesUnderway = new int[UPGRADE_IDS];
    private final int[] enemyUpgradeLevels = new int[UPGRADE_IDS];
    private boolean hasBuildings = true;

    Observer(Game game) {
        this.game = game;
        self = game.self();
        enemy = game.enemy();
        player = Setup.player(game);
    }

    /** Whether the bot had any on the last frame that was read. */
    boolean hasBuildings() {
        return hasBuildings;
    }

    void noteDeath(Unit unit) {
        deaths.add(unit.getID());
    }

    /** The result lasts until the next call. */
    Pointer read(int frame, boolean withVision) {
        int commandFrames = commandFrames();
        readUnits(frame, commandFrames);
        readResearch();
        observation
                .pointerTo(units.values, units.size)
                .pointerTo(deaths.values, deaths.size)
                .pointerTo(withVision ? Grids.vision(game) : NO_VISION)
                .integers(units.size / UNIT_FIELDS, deaths.size, frame, commandFrames)
                .integers(self.minerals(), self.gas(), self.gatheredMinerals(), self.gatheredGas())
                .integers(self.supplyUsed(), self.supplyTotal())
                .integers(techLevels)
                .integers(techsUnderway)
                .integers(upgradeLevels)
                .integers(upgradesUnderway)
                .integers(enemyUpgradeLevels);
        deaths.size = 0;
        return observation.finish();
    }

    /**
     * For how many frames after a command its effect may be showing unconfirmed. JBWAPI itself shows it on the frame of
     * the command, and BWAPI's server from then on.
     */
    private int commandFrames() {
        if (!game.isLatComEnabled()) return 0;
        Latency latency = game.getLatency(); // null unless it is one of StarCraft's seven settings
        return Math.max(latency == null ? 0 : latency.id, game.getLatencyFrames()) + COMMAND_SLACK_FRAMES;
    }

    private void readUnits(int frame, int commandFrames) {
        units.size = 0;
        finishedEnemyTypes.clear();
        hasBuildings = false;
        for (Unit unit : game.getAllUnits()) {
            UnitType type = unit.getType();
            Player owner = unit.getPlayer();
            // A refinery dies by turning back into its geyser, with no event.
            if (type == UnitType.Resource_Vespene_Geyser) noteDeath(unit);
            if (owner == self) {
                addUnit(unit, type, player, commandFrames > 0 && frame - unit.getLastCommandFrame() <= commandFrames);
                hasBuildings |= type.isBuilding();
            } else if (owner == enemy && unit.isVisible()) {
                addUnit(unit, type, 1 - player, false);
            }
        }
    }

    private void addUnit(Unit unit, UnitType type, int owner, boolean commanded) {
        Position place = unit.getPosition();
        boolean completed = unit.isCompleted();
        if (completed && owner != player) finishedEnemyTypes.set(type.id);
        // Each getter that latency compensation can change misses the cache once, so few units are asked this.
        boolean training = completed && (type.isBuilding() || type.canProduce()) && unit.isTraining();
        // Not getTrainingQueue, which makes a list, and throws if latency compensation has added a sixth to it.
        int queue = training ? unit.getTrainingQueueCount() : 0;
        units.add(unit.getID()).add(owner).add(type.id).add(place.x).add(place.y);
        units.add(unit.getHitPoints()).add(unit.getShields()).add(queue);
        units.add(flagsOf(unit, type, completed)).add(isFiring(unit, type)).add(commanded);
    }

    private static int flagsOf(Unit unit, UnitType type, boolean completed) {
        int flags = completed ? COMPLETED : 0;
        if (unit.isDetected()) flags |= DETECTED;
        if (unit.isHallucination()) flags |= HALLUCINATION;
        if (type.isBuilding()) {
            if (completed && isBusy(unit)) flags |= BUSY;
            if (unit.isLifted()) flags |= LIFTED;
        } else if (unit.isLoaded() && type != UnitType.Terran_Vulture_Spider_Mine) {
            // BWAPI treats a mine like an interceptor, and may give a planted one a transport.
            flags |= LOADED;
        }
        return flags;
    }

    private static boolean isBusy(Unit building) {
        Order order = building.getOrder();
        return building.isTraining()
                || building.isConstructing()
                || order == Order.ResearchTech
                || order == Order.Upgrade
                || (order == Order.PlaceAddon && !building.isLifted());
    }

    private static boolean isFiring(Unit unit, UnitType type) {
        if (type == UnitType.Protoss_Carrier) return unit.getOrder() == Order.AttackUnit;
        // Mining cools a worker's weapon down too.
        return (unit.getGroundWeaponCooldown() > 0 || unit.getAirWeaponCooldown() > 0)
                && (!type.isWorker() || unit.getOrder() == Order.AttackUnit);
    }

    private void readResearch() {
        for (TechType tech : TECHS) {
            if (tech.id >= TECH_IDS) continue;
            techLevels[tech.id] = self.hasResearched(tech) ? 1 : 0;
            techsUnderway[tech.id] = self.isResearching(tech) ? 1 : 0;
        }
        boolean seesAll = Setup.seesAll(game);
        for (UpgradeType upgrade : UPGRADES) {
            if (upgrade.id >= UPGRADE_IDS) continue;
            upgradeLevels[upgrade.id] = self.getUpgradeLevel(upgrade);
            upgradesUnderway[upgrade.id] = self.isUpgrading(upgrade) ? 1 : 0;
            int theirs = enemy.getUpgradeLevel(upgrade);
            enemyUpgradeLevels[upgrade.id] = theirs > 0 && seesAll && !hasUserInSight(upgrade) ? 0 : theirs;
        }
    }

    /** BWAPI shows an enemy's upgrade only then, unless the bot has complete map information. */
    private boolean hasUserInSight(UpgradeType upgrade) {
        for (UnitType user : upgrade.whatUses()) {
            if (finishedEnemyTypes.get(user.id)) return true;
        }
        return false;
    }
}
