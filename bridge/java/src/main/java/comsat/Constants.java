// Written by `python -m bridge.write_constants` from comsat/game, which explains them. Do not edit.
package comsat;

final class Constants {
    static final int COMPLETED = 1;
    static final int DETECTED = 4;
    static final int BUSY = 16;
    static final int LIFTED = 32;
    static final int LOADED = 64;
    static final int HALLUCINATION = 128;
    static final int REPORT_FRAMES = 240;
    static final int CELL_TILES = 4;
    static final int TECH_IDS = 44;
    static final int UPGRADE_IDS = 61;
    static final int COMMAND_SLACK_FRAMES = 2;

    private Constants() {}

    static boolean isBlockingEgg(int type) {
        return type == 36 || type == 97;
    }
}
