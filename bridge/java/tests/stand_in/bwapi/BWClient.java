package bwapi;

/** Plays the script that the property stand_in.script names. */
public class BWClient {
    private final BWEventListener listener;
    private Game game;

    public BWClient(BWEventListener listener) {
        this.listener = listener;
    }

    public Game getGame() {
        return game;
    }

    public void startGame() {
        game = new Game(new Script(System.getProperty("stand_in.script")));
        listener.onStart();
        listener.onFrame();
        while (game.getFrameCount() < game.data.frames) {
            game.advance().forEach(listener::onUnitDestroy);
            listener.onFrame();
        }
        listener.onEnd(game.data.won != 0);
    }
}
