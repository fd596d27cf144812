package comsat;

import bwapi.Game;
import bwapi.Unit;
import java.time.Duration;
import java.util.Optional;

/**
 * Tells the agent what the bot sees, and keeps its latest advice. The agent is a part of the bot or, with
 * {@link Options#server}, {@code comsat serve}. One Bridge serves any number of games. docs/bots.md is the guide.
 *
 * <p>Call it from the thread that JBWAPI calls. Nothing here throws, and only {@link #await} and {@link #onEnd} wait.
 */
public final class Bridge {
    private static final Duration END_LIMIT = Duration.ofMillis(500);

    private final Options options;
    private Inbox inbox = new Inbox();
    private Game game;
    private Match match;

    public Bridge() {
        this(new Options());
    }

    /** The options are read at each {@link #onStart}. */
    public Bridge(Options options) {
        this.options = options;
    }

    public void onStart(Game game) {
        close();
        this.game = game;
        inbox = new Inbox();
        try {
            match = new Match(game, options, inbox);
        } catch (Throwable error) {
            fail(error);
        }
    }

    /** Call it on every frame, before the bot gives any command. */
    public void onFrame() {
        try {
            if (match != null) match.takeFrame();
        } catch (Throwable error) {
            fail(error);
        }
    }

    public void onUnitDestroy(Unit unit) {
        try {
            if (match != null && unit != null) match.noteDeath(unit);
        } catch (Throwable error) {
            fail(error);
        }
    }

    /** Writes the opponent's history. A draw has no winner, and nor has a game left without {@link #resign}. */
    public void onEnd(boolean isWinner) {
        onEnd(isWinner, END_LIMIT);
    }

    /** The same, where a connected server has up to {@code limit} to take the rest of the game. */
    public void onEnd(boolean isWinner, Duration limit) {
        try {
            if (match != null) match.end(isWinner, limit);
        } catch (Throwable error) {
            fail(error);
        }
        close();
    }

    /** The latest report of this game, if there is one yet. Each report is a new object. */
    public Optional<Advice> advice() {
        return inbox.advice;
    }

    /** The latest report's response or, until there is a report, the advice before the first frame. */
    public Optional<Advice.Response> response() {
        return inbox.response;
    }

    /** Why the advice has stopped or not begun, for a log. Empty if nothing is known to be wrong. */
    public String problem() {
        return inbox.problem;
    }

    /**
     * Waits until the agent has answered all that is due, and returns whether it has. In process it always has.
     *
     * <p>All the calls between one report and the next share {@code limit}, so an absent server costs that much in 240
     * frames.
     */
    public boolean await(Duration limit) {
        try {
            return match != null && match.await(limit);
        } catch (Throwable error) {
            fail(error);
            return false;
        }
    }

    /** Says which build the bot plays, from the next frame on. False if there is no game, or no such build. */
    public boolean setBuild(String name) {
        try {
            return match != null && name != null && match.setBuild(name);
        } catch (Throwable error) {
            fail(error);
            return false;
        }
    }

    /** Says that the bot gives this game up, so that it counts as a loss when the bot leaves. */
    public void resign() {
        if (match != null) match.resign();
    }

    /** Draws the advice, or the problem, for one frame. */
    public void draw() {
        draw(10, 10);
    }

    /** The same, at that point of the screen. */
    public void draw(int x, int y) {
        try {
            if (game != null) inbox.draw(game, x, y);
        } catch (Throwable error) {
            // JBWAPI throws once a frame holds too many shapes, which is no reason to end the advice.
        }
    }

    /** A step that fails ends the advice for this game, and nothing else. */
    private void fail(Throwable error) {
        inbox.problem = Problem.explain(error);
        if (match == null || !match.fail()) close();
    }

    private void close() {
        Match ended = match;
        match = null;
        try {
            if (ended != null) ended.close();
        } catch (Throwable error) {
            if (inbox.problem.isEmpty()) inbox.problem = Problem.explain(error);
        }
    }
}
