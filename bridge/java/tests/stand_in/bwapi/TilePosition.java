package bwapi;

public final class TilePosition {
    public final int x;
    public final int y;

    TilePosition(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public boolean isValid(Game game) {
        return x >= 0 && y >= 0 && x < game.mapWidth() && y < game.mapHeight();
    }
}
