package comsat;

import bwapi.Game;
import bwapi.Player;
import bwapi.Unit;
import java.io.IOException;
import java.time.Duration;

/** One game, from JBWAPI to the native library and perhaps on to a server. {@link Bridge} explains the methods. */
final class Match {
    private static final int NO_WINNER = -1;
    private static final int LEFT = -2;

    private final Game game;
    private final Observer observer;
    private final NativeGame nativeGame;
    private Link link; // null in process
    private int lastFrame = -1;
    private boolean resigned;
    private boolean failed;

    Match(Game game, Options options, Inbox inbox) throws IOException {
        Setup.requireOneOnOne(game);
        Library.load();
        this.game = game;
        String address = options.address == null ? "" : options.address;
        boolean inProcess = !options.server && address.isEmpty();
        observer = new Observer(game);
        nativeGame = new NativeGame(Setup.read(game), options, inProcess, inbox);
        try {
            nativeGame.begin();
            if (!inProcess) {
                link = new Link(address, nativeGame, inbox);
                link.exchange();
            }
        } catch (Throwable error) {
            close();
            throw error;
        }
    }

    void noteDeath(Unit unit) {
        if (!failed) observer.noteDeath(unit);
    }

    void takeFrame() {
        int frame = game.getFrameCount();
        // A paused game repeats its frame.
        if (failed || frame <= lastFrame || isOut(game.self()) || isOut(game.enemy())) return;
        lastFrame = frame;
        nativeGame.observe(observer.read(frame, nativeGame.wantsVision(frame)));
        if (link != null) link.onFrame(frame);
    }

    boolean await(Duration limit) {
        return link == null ? !failed : link.await(limit);
    }

    boolean setBuild(String name) {
        return nativeGame.setBuild(name);
    }

    void resign() {
        resigned = true;
    }

    /** Returns whether it is still to be ended: in process, the game so far can be remembered with its result. */
    boolean fail() {
        failed = true;
        return link == null;
    }

    void end(boolean isWinner, Duration limit) {
        nativeGame.end(winner(isWinner));
        if (link != null) link.end(limit);
    }

    void close() {
        nativeGame.free();
        if (link != null) link.close();
    }

    /** BWAPI says "not the winner" of a draw and of a game that the bot leaves, and OpenBW calls a leaver defeated. */
    private int winner(boolean isWinner) {
        int player = Setup.player(game);
        if (isWinner) return player;
        boolean destroyed = game.self().isDefeated() && !observer.hasBuildings() && !game.enemy().isDefeated();
        if (resigned || destroyed || game.enemy().isVictorious()) return 1 - player;
        return isOut(game.enemy()) ? NO_WINNER : LEFT;
    }

    /** From then on the player's units are neutral, which is no death. */
    private static boolean isOut(Player player) {
        return player.leftGame() || player.isDefeated();
    }
}
