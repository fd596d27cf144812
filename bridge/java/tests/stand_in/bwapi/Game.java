package bwapi;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

public final class Game {
    private static final int NEUTRAL = 11;

    static final class Data {
        int width, height, self, latency, frames, won, sees_all;
        byte[] name, file, starts, walkable, buildable, ground_height, vision;
    }

    /** Not in JBWAPI: the texts that were drawn. */
    public final List<String> drawn = new ArrayList<>();

    final Data data = new Data();
    private final Script script;
    private final Map<Integer, Player> players = new TreeMap<>();
    private final Map<Integer, Unit> units = new HashMap<>();
    private final Set<Unit> listed = new HashSet<>();
    private final List<Player> enemies;
    private final List<Unit> neutrals;
    private List<Unit> allUnits;
    private int frame = -1;
    private int nextStep;

    /** Not in JBWAPI: the script at its frame 0. */
    public Game(Script script) {
        this.script = script;
        advance();
        enemies = players.values().stream()
                .filter(player -> self() != null && player != self() && player.getID() != NEUTRAL)
                .collect(Collectors.toList());
        neutrals = new TreeMap<>(units).values().stream()
                .filter(unit -> unit.data.initial != 0)
                .collect(Collectors.toList());
    }

    /** Not in JBWAPI: goes to the next frame, and returns the units that were destroyed in sight. */
    public List<Unit> advance() {
        frame++;
        Set<Unit> changed = new HashSet<>();
        for (; nextStep < script.steps.size() && script.steps.get(nextStep).frame <= frame; nextStep++) {
            apply(script.steps.get(nextStep), changed);
        }
        List<Unit> destroyed = new ArrayList<>();
        for (Unit unit : changed) {
            unit.update(player(unit.data.owner));
            if (unit.data.access == Unit.LISTED) {
                listed.add(unit);
            } else if (listed.remove(unit) && unit.data.access == Unit.DEAD) {
                destroyed.add(unit);
                units.remove(unit.getID()); // so that a benchmark sees only the bridge's memory grow
            }
        }
        // After frame 0 JBWAPI lists only what is visible, even with complete map information.
        allUnits = listed.stream().filter(unit -> frame == 0 || unit.isVisible()).collect(Collectors.toList());
        return destroyed;
    }

    private void apply(Script.Step step, Set<Unit> changed) {
        switch (step.subject) {
            case "unit":
                Unit unit = units.computeIfAbsent(step.index, Unit::new);
                step.assignTo(unit.data);
                changed.add(unit);
                break;
            case "player":
                step.assignTo(player(step.index).data);
                break;
            case "tech":
                step.assignTo(player(step.index / Player.RESEARCH_IDS).techs[step.index % Player.RESEARCH_IDS]);
                break;
            case "upgrade":
                step.assignTo(player(step.index / Player.RESEARCH_IDS).upgrades[step.index % Player.RESEARCH_IDS]);
                break;
            case "type":
                if (step.field.equals("upgrade")) step.assignTo(UnitType.BY_ID[step.index]);
                break;
            default:
                step.assignTo(data);
        }
    }

    private Player player(int id) {
        return players.computeIfAbsent(id, Player::new);
    }

    private static boolean bitAt(byte[] grid, int width, int x, int y) {
        return (grid[y * ((width + 7) / 8) + x / 8] & 0x80 >> x % 8) != 0;
    }

    public List<TilePosition> getStartLocations() {
        List<TilePosition> tiles = new ArrayList<>();
        for (int at = 0; at < data.starts.length; at += 2) {
            tiles.add(new TilePosition(data.starts[at] & 0xFF, data.starts[at + 1] & 0xFF));
        }
        return tiles;
    }

    /** A script knows only the tiles that a recording samples. */
    public boolean isVisible(int x, int y) {
        return x < data.width && x % 4 == 2 && y % 4 == 2 && bitAt(data.vision, (data.width + 3) / 4, x / 4, y / 4);
    }

    public void drawTextScreen(int x, int y, String text, Text... colours) {
        drawn.add(text);
    }

    public Player self() {
        return players.get(data.self);
    }

    public Player enemy() {
        return enemies.isEmpty() ? null : enemies.get(0);
    }

    public List<Player> enemies() {
        return enemies;
    }

    public List<Player> allies() {
        return Collections.emptyList();
    }

    public List<Unit> getAllUnits() {
        return allUnits;
    }

    public List<Unit> getStaticNeutralUnits() {
        return neutrals;
    }

    public int getFrameCount() {
        return frame;
    }

    public boolean isLatComEnabled() {
        return data.latency > 0;
    }

    public Latency getLatency() {
        return data.latency == Latency.LanLow.id ? Latency.LanLow : null;
    }

    public int getLatencyFrames() {
        return data.latency;
    }

    public boolean isFlagEnabled(Flag flag) {
        return data.sees_all != 0;
    }

    public String mapName() {
        return new String(data.name, StandardCharsets.ISO_8859_1);
    }

    public int mapWidth() {
        return data.width;
    }

    public int mapHeight() {
        return data.height;
    }

    public boolean isWalkable(int x, int y) {
        return bitAt(data.walkable, data.width * 4, x, y);
    }

    public boolean isBuildable(int x, int y) {
        return bitAt(data.buildable, data.width, x, y);
    }

    public int getGroundHeight(int x, int y) {
        return data.ground_height[y * data.width + x];
    }
}
