package comsat;

import bwapi.Game;
import bwapi.Script;
import bwapi.Unit;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A bot for tests and benchmarks to steer. tests/bots/processes.py describes its commands. A line that is no command
 * holds the options of a new bot, which saves starting Java again.
 */
public final class ScriptedBot {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Bridge bridge;
    private Game game;
    private int frame;
    private Advice noted;
    private JsonArray reports = new JsonArray();
    private long allocated;

    private ScriptedBot(JsonObject options) {
        bridge = new Bridge(Json.GSON.fromJson(options, Options.class));
    }

    private JsonObject obey(JsonObject command) {
        JsonObject answer = new JsonObject();
        answer.add("result", Json.GSON.toJsonTree(run(command)));
        noteAdvice();
        answer.add("reports", reports);
        answer.add("response", Json.GSON.toJsonTree(bridge.response().orElse(null)));
        answer.addProperty("problem", bridge.problem());
        reports = new JsonArray();
        return answer;
    }

    private Object run(JsonObject command) {
        Duration limit = Duration.ofMillis(command.has("milliseconds") ? command.get("milliseconds").getAsLong() : 0);
        switch (command.get("do").getAsString()) {
            case "start":
                game = new Game(new Script(command.get("script").getAsString()));
                frame = -1;
                bridge.onStart(game);
                return null;
            case "play":
                return play(command.get("until").getAsInt(), command.get("every").getAsInt(), limit);
            case "wait":
                return bridge.await(limit);
            case "build":
                return bridge.setBuild(command.get("name").getAsString());
            case "resign":
                bridge.resign();
                return null;
            case "end":
                bridge.onEnd(command.get("won").getAsBoolean(), limit);
                return null;
            case "draw":
                game.drawn.clear();
                bridge.draw();
                return game.drawn;
            case "allocated": // bytes, by the bridge in all the frames so far
                return allocated;
            case "heap": // bytes in use
                System.gc();
                return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            case "threads":
                return THREADS.getThreadCount();
            case "misuse":
                return misuse();
            default:
                throw new IllegalArgumentException(command.toString());
        }
    }

    /** Returns the microseconds that the bridge took on each frame. */
    private List<Double> play(int until, int every, Duration limit) {
        List<Double> costs = new ArrayList<>();
        if (until == frame) bridge.onFrame(); // as in a paused game
        while (frame < until) {
            List<Unit> destroyed = ++frame > 0 ? game.advance() : Collections.emptyList();
            allocated -= THREADS.getThreadAllocatedBytes(Thread.currentThread().getId());
            long began = System.nanoTime();
            for (Unit unit : destroyed) bridge.onUnitDestroy(unit);
            if (frame % every == 0) bridge.onFrame();
            long ended = System.nanoTime();
            allocated += THREADS.getThreadAllocatedBytes(Thread.currentThread().getId());
            costs.add((ended - began) / 1000.0);
            if (!limit.isZero()) bridge.await(limit);
            noteAdvice();
        }
        return costs;
    }

    /** Gives each call null, during a game and outside one. Returns the problem after each onStart. */
    private List<String> misuse() {
        List<String> problems = new ArrayList<>();
        for (Game given : new Game[] {game, null}) {
            bridge.onStart(given);
            problems.add(bridge.problem());
            bridge.onUnitDestroy(null);
            bridge.onFrame();
            bridge.setBuild(null);
            bridge.resign();
            bridge.draw();
            bridge.await(null);
            bridge.onEnd(true, null);
            bridge.onEnd(true);
        }
        return problems;
    }

    private void noteAdvice() {
        Advice advice = bridge.advice().orElse(noted);
        if (advice != noted) reports.add(Json.GSON.toJsonTree(advice));
        noted = advice;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream output = new PrintStream(System.out, true, "UTF-8");
        ScriptedBot bot = null;
        for (String line; (line = input.readLine()) != null; ) {
            JsonObject given = Json.GSON.fromJson(line, JsonObject.class);
            if (given.has("do")) {
                output.println(bot.obey(given));
            } else {
                if (bot != null) bot.bridge.onStart(null);
                bot = new ScriptedBot(given);
            }
        }
        // So that a thread which the bridge leaves behind keeps Java from ending, and fails the test.
        if (bot != null) bot.bridge.onStart(null);
    }
}
