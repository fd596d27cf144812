package comsat;

import static comsat.Constants.CELL_TILES;

import bwapi.Game;

/** The grids of docs/formats.md. */
final class Grids {
    private interface IsSet {
        boolean at(int x, int y);
    }

    private Grids() {}

    static byte[] walkable(Game game) {
        return pack(game.mapWidth() * 4, game.mapHeight() * 4, game::isWalkable);
    }

    static byte[] buildable(Game game) {
        return pack(game.mapWidth(), game.mapHeight(), game::isBuildable);
    }

    static byte[] groundHeight(Game game) {
        int width = game.mapWidth();
        byte[] heights = new byte[width * game.mapHeight()];
        for (int at = 0; at < heights.length; at++) heights[at] = (byte) game.getGroundHeight(at % width, at / width);
        return heights;
    }

    /** JBWAPI calls a tile beyond the map's edge not visible. */
    static byte[] vision(Game game) {
        return pack(
                (game.mapWidth() + CELL_TILES - 1) / CELL_TILES,
                game.mapHeight() / CELL_TILES,
                (x, y) -> game.isVisible(x * CELL_TILES + CELL_TILES / 2, y * CELL_TILES + CELL_TILES / 2));
    }

    private static byte[] pack(int width, int height, IsSet isSet) {
        int lineBytes = (width + 7) / 8;
        byte[] bytes = new byte[height * lineBytes];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                if (isSet.at(x, y)) bytes[y * lineBytes + x / 8] |= (byte) (0x80 >> x % 8);
            }
        }
        return bytes;
    }
}
