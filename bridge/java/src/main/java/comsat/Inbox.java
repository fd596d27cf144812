package comsat;

import bwapi.Game;
import java.util.Optional;

/** What the bot may ask of a game, during it and after it. */
final class Inbox {
    private static final int LINE_PIXELS = 11;
    private static final int LINE_LETTERS = 110; // what fits across the screen

    Optional<Advice> advice = Optional.empty();
    Optional<Advice.Response> response = Optional.empty();
    String problem = "";
    String[] overlay = {};

    void draw(Game game, int x, int top) {
        int y = top;
        if (!problem.isEmpty()) {
            String line = "Comsat: " + problem;
            game.drawTextScreen(x, y, line.substring(0, Math.min(line.length(), LINE_LETTERS)));
            y += LINE_PIXELS;
        }
        for (String line : overlay) {
            game.drawTextScreen(x, y, line);
            y += LINE_PIXELS;
        }
    }
}
