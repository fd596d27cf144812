package comsat;

import bwapi.Flag;
import bwapi.Game;
import bwapi.Player;
import bwapi.Position;
import bwapi.Race;
import bwapi.TilePosition;
import bwapi.Unit;
import bwapi.UnitType;
import java.nio.charset.StandardCharsets;

/** Reads what is known before the first frame, as a comsat_setup. */
final class Setup {
    private static final int NEUTRAL_FIELDS = 4;

    private Setup() {}

    static void requireOneOnOne(Game game) {
        if (game == null) throw new Problem("onStart was called before JBWAPI had a game");
        if (game.self() == null || game.enemies().size() != 1 || !game.allies().isEmpty()) {
            throw new Problem("Comsat advises only a player of a one-on-one game");
        }
    }

    /** The bot's place among the two players. */
    static int player(Game game) {
        return game.enemy().getID() < game.self().getID() ? 1 : 0;
    }

    static boolean seesAll(Game game) {
        return game.isFlagEnabled(Flag.CompleteMapInformation);
    }

    static Struct read(Game game) {
        Struct setup = new Struct(10, 9);
        for (int index = 0; index < 2; index++) writePlayer(setup, game, index == player(game));
        Ints starts = new Ints();
        for (TilePosition tile : game.getStartLocations()) starts.add(centreX(tile)).add(centreY(tile));
        Ints neutrals = readNeutrals(game);
        return setup.pointerTo(storedBytes(game.mapName()))
                .pointerTo(starts.values, starts.size)
                .pointerTo(neutrals.values, neutrals.size)
                .pointerTo(Grids.walkable(game))
                .pointerTo(Grids.buildable(game))
                .pointerTo(Grids.groundHeight(game))
                .integers(player(game), game.mapWidth(), game.mapHeight())
                .integers(starts.size / 2, neutrals.size / NEUTRAL_FIELDS);
    }

    private static void writePlayer(Struct setup, Game game, boolean isBot) {
        Player player = isBot ? game.self() : game.enemy();
        // Complete map information gives away the enemy's start, and the race of one who chose Random.
        String race = !isBot && seesAll(game) ? "Unknown" : raceName(player.getRace());
        setup.pointerTo(storedBytes(player.getName())).pointerTo(storedBytes(race));
        TilePosition start = player.getStartLocation();
        if (isBot && start.isValid(game)) {
            setup.integers(centreX(start), centreY(start));
        } else {
            setup.integers(-1, -1);
        }
    }

    /** JBWAPI lists them in the order of their ids. */
    private static Ints readNeutrals(Game game) {
        Ints rows = new Ints();
        for (Unit unit : game.getStaticNeutralUnits()) {
            UnitType type = unit.getInitialType();
            // Resources count as buildings. Critters and power-ups block nothing for long.
            if (!type.isBuilding() && !Constants.isBlockingEgg(type.id)) continue;
            Position place = unit.getInitialPosition();
            rows.add(type.id).add(place.x).add(place.y).add(unit.getInitialResources());
        }
        return rows;
    }

    private static String raceName(Race race) {
        return race == Race.Protoss || race == Race.Terran || race == Race.Zerg ? race.name() : "Unknown";
    }

    /** JBWAPI makes a letter of each byte of a name, whatever its encoding. The native library works that out. */
    private static byte[] storedBytes(String name) {
        return name.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** BWAPI gives the top left tile of a depot of 4 by 3. */
    private static int centreX(TilePosition depot) {
        return depot.x * 32 + 64;
    }

    private static int centreY(TilePosition depot) {
        return depot.y * 32 + 48;
    }
}
