package bwapi;

public enum Latency {
    LanLow(5);

    public final int id;

    Latency(int id) {
        this.id = id;
    }
}
