package comsat;

import com.google.gson.JsonObject;
import com.sun.jna.Pointer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** A comsat_game, whose advice goes into an inbox. A method throws once there can be no more advice. */
final class NativeGame {
    private final Struct setup; // a field, so that the collector cannot free it while comsat_start reads it
    private final Inbox inbox;
    private final Pointer game;

    NativeGame(Struct setup, Options options, boolean inProcess, Inbox inbox) throws IOException {
        this.setup = setup;
        this.inbox = inbox;
        JsonObject wanted = Json.GSON.toJsonTree(options).getAsJsonObject();
        wanted.remove("server");
        if (!inProcess) wanted.remove("model");
        byte[] text = terminated(wanted.toString());
        if (inProcess && (options.model == null || options.model.isEmpty())) {
            byte[] model = bundledModel();
            game = Library.comsat_start_with_model(setup.finish(), text, model, model.length);
        } else {
            game = Library.comsat_start(setup.finish(), text);
        }
    }

    /** Fetches the advice before the first frame. */
    void begin() {
        // Only a game that failed to start has no use for the vision of frame 0.
        if (!wantsVision(0)) throw new Problem(problem());
        collect();
        // Gson is slow the first time that it meets a class, and that should not be in a frame.
        Json.GSON.fromJson(Json.GSON.toJson(new Advice()), Advice.class);
    }

    boolean wantsVision(int frame) {
        return Library.comsat_wants_vision(game, frame) != 0;
    }

    void observe(Pointer observation) {
        int outcome = Library.comsat_observe(game, observation);
        if (outcome == Library.HOPELESS) throw new Problem(problem());
        if (outcome == Library.NEW_ADVICE) collect();
    }

    boolean setBuild(String name) {
        return Library.comsat_set_build(game, terminated(name)) != 0;
    }

    void end(int winner) {
        Library.comsat_end(game, winner);
        if (!problem().isEmpty()) inbox.problem = problem();
    }

    /** The parts of the next message for a server, or none if none is due. */
    byte[][] nextMessage() {
        byte[][] parts = new byte[Library.comsat_next_message(game)][];
        for (int index = 0; index < parts.length; index++) {
            int[] size = {0};
            Pointer part = Library.comsat_message_part(game, index, size);
            parts[index] = part == null ? new byte[0] : part.getByteArray(0, size[0]);
        }
        return parts;
    }

    /** Returns as comsat_take_reply does. */
    int takeReply(byte[] reply) {
        int outcome = Library.comsat_take_reply(game, reply, reply.length);
        inbox.problem = problem();
        if (outcome == Library.HOPELESS) throw new Problem(inbox.problem);
        if (outcome == Library.NEW_ADVICE) collect();
        return outcome;
    }

    void rewind() {
        Library.comsat_rewind(game);
    }

    void free() {
        Library.comsat_free(game);
    }

    private void collect() {
        inbox.problem = problem();
        inbox.advice = parse(Library.comsat_report(game), Advice.class);
        if (inbox.advice.isPresent()) {
            inbox.response = Optional.of(inbox.advice.get().response);
            // JBWAPI draws the low byte of each letter.
            inbox.overlay = Library.comsat_overlay(game).getString(0, "ISO-8859-1").split("\n");
        } else {
            inbox.response = parse(Library.comsat_response(game), Advice.Response.class);
        }
    }

    private String problem() {
        return Library.comsat_problem(game).getString(0, "UTF-8");
    }

    private static <T> Optional<T> parse(Pointer json, Class<T> type) {
        return json == null ? Optional.empty() : Optional.of(Json.GSON.fromJson(json.getString(0, "UTF-8"), type));
    }

    private static byte[] terminated(String text) {
        return (text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] bundledModel() throws IOException {
        URL place = NativeGame.class.getResource("comsat.model");
        if (place == null) throw new Problem("the jar holds no comsat/comsat.model, so Options.model must name one");
        URLConnection resource = place.openConnection();
        try (DataInputStream stream = new DataInputStream(resource.getInputStream())) {
            byte[] model = new byte[resource.getContentLength()];
            stream.readFully(model);
            return model;
        }
    }
}
