import bwapi.BWClient;
import bwapi.DefaultBWListener;
import bwapi.Unit;
import comsat.Advice;
import comsat.Bridge;
import comsat.Build;
import comsat.Options;
import java.time.Duration;

/** Lets Comsat choose among its builds, and prints each report. With --server, it asks {@code comsat serve}. */
public final class ExampleBot extends DefaultBWListener {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Bridge comsat;
    private BWClient client;
    private Advice latest;

    private ExampleBot(Options options) {
        comsat = new Bridge(options);
    }

    @Override
    public void onStart() {
        comsat.onStart(client.getGame());
        comsat.await(PATIENCE); // only a server is ever waited for
        String build = comsat.response().flatMap(response -> response.build).orElse("standard");
        comsat.setBuild(build);
        System.out.println("Playing " + build);
        if (!comsat.problem().isEmpty()) System.out.println("Comsat: " + comsat.problem());
    }

    @Override
    public void onFrame() {
        comsat.onFrame(); // first, before any command
        comsat.advice().filter(advice -> advice != latest).ifPresent(this::onReport);
        comsat.draw();
    }

    private void onReport(Advice advice) {
        latest = advice;
        if (!advice.openings.isEmpty()) {
            System.out.println("Frame " + advice.frame + ": " + advice.openings.get(0).name);
        }
        if (advice.rush.alarm) System.out.println("Rush: " + advice.rush.reason);
        advice.response.defend.filter(defend -> !defend.holds).ifPresent(defend -> System.out.println(defend.reason));
    }

    @Override
    public void onUnitDestroy(Unit unit) {
        comsat.onUnitDestroy(unit);
    }

    @Override
    public void onEnd(boolean isWinner) {
        comsat.onEnd(isWinner, PATIENCE);
    }

    public static void main(String[] arguments) {
        Options options = new Options();
        options.repertoire.add(new Build("standard"));
        options.repertoire.add(new Build("rush"));
        options.saveGames = 20; // for `comsat review`, once the ladder hands them back
        options.onSight = true;
        options.server = arguments.length > 0 && arguments[0].equals("--server");
        ExampleBot bot = new ExampleBot(options);
        bot.client = new BWClient(bot);
        bot.client.startGame();
    }
}
