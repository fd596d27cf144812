package bwapi;

public final class Position {
    public final int x;
    public final int y;

    Position(int x, int y) {
        this.x = x;
        this.y = y;
    }
}
