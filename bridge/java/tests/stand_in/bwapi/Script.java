package bwapi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A game for the stand-in to play. tests/bots/script.py says what the file holds. */
public final class Script {
    static final class Step {
        final int frame;
        final String subject;
        final int index;
        final String field;
        final int number;
        final byte[] bytes;

        Step(String line) {
            String[] words = line.split(" ");
            frame = Integer.parseInt(words[0]);
            subject = words[1].intern();
            index = Integer.parseInt(words[2]);
            field = words[3].intern();
            String value = words[4];
            number = value.startsWith("#") ? 0 : Integer.parseInt(value);
            bytes = value.startsWith("#") ? new byte[value.length() / 2] : null;
            for (int at = 0; bytes != null && at < bytes.length; at++) {
                bytes[at] = (byte) Integer.parseInt(value.substring(2 * at + 1, 2 * at + 3), 16);
            }
        }

        /** A script's fields are named as those of the data classes. */
        void assignTo(Object data) {
            try {
                data.getClass().getDeclaredField(field).set(data, bytes == null ? (Object) number : bytes);
            } catch (ReflectiveOperationException error) {
                throw new IllegalArgumentException(error);
            }
        }
    }

    final List<Step> steps;

    public Script(String path) {
        try (Stream<String> lines = Files.lines(Paths.get(path))) {
            steps = lines.map(Step::new).collect(Collectors.toList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
