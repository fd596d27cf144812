package bwapi;

public interface BWEventListener {
    void onStart();

    void onFrame();

    void onUnitDestroy(Unit unit);

    void onEnd(boolean isWinner);
}
