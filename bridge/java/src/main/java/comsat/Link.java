package comsat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Carries a native game's messages to {@code comsat serve}, and its replies back.
 *
 * <p>One message is unanswered at a time, and the next holds what has piled up meanwhile. Whatever goes wrong with the
 * connection, the cure is the same: a new socket, and the game told from its start.
 */
final class Link {
    private static final String DEFAULT_PORT = "21998";
    private static final long CONNECT_TIME = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long BUSY_PAUSE = TimeUnit.SECONDS.toNanos(1);
    private static final long NAP = TimeUnit.MICROSECONDS.toNanos(500);
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);
    // Once the game is over there are no more frames to send on, so the rest goes out together.
    private static final int UNANSWERED_AT_END = 64;

    private final String address;
    private final NativeGame game;
    private final Inbox inbox;
    private final Connection connection;
    private int unanswered;
    private int mostUnanswered = 1;
    private int reportsDue;
    // In nanoseconds.
    private long openedAt = System.nanoTime();
    private long pause;
    private long waited;

    Link(String given, NativeGame game, Inbox inbox) {
        address = chooseAddress(given);
        this.game = game;
        this.inbox = inbox;
        connection = new Connection(address);
        inbox.problem = "no answer yet from " + address;
    }

    void onFrame(int frame) {
        int due = frame / Constants.REPORT_FRAMES + 1;
        if (due > reportsDue) waited = 0;
        reportsDue = due;
        exchange();
    }

    boolean await(Duration limit) {
        long began = System.nanoTime();
        while (!isAnswered() && waited + System.nanoTime() - began < nanoseconds(limit) && nap()) exchange();
        waited += System.nanoTime() - began;
        return isAnswered();
    }

    void end(Duration limit) {
        long began = System.nanoTime();
        mostUnanswered = UNANSWERED_AT_END;
        exchange();
        while (!isAnswered() && !isAbsent() && System.nanoTime() - began < nanoseconds(limit) && nap()) exchange();
        if (!isAnswered() && inbox.problem.isEmpty()) {
            inbox.problem = "the agent did not confirm the game's end in time";
        }
        connection.close((int) TimeUnit.NANOSECONDS.toMillis(CONNECT_TIME));
    }

    void close() {
        connection.terminate();
    }

    /** Sends and receives what it can without waiting. */
    void exchange() {
        if (!connection.isOpen()) {
            if (System.nanoTime() - openedAt < pause) return;
            connection.open();
            openedAt = System.nanoTime();
        }
        for (byte[] reply; unanswered > 0 && (reply = connection.receive()) != null; ) {
            unanswered--;
            int outcome = game.takeReply(reply);
            if (outcome == Library.TELL_AGAIN || outcome == Library.BUSY) {
                startOver(outcome == Library.BUSY ? BUSY_PAUSE : CONNECT_TIME);
                return;
            }
        }
        boolean alive = unanswered == 0 || !connection.wasDropped();
        for (byte[][] parts; alive && unanswered < mostUnanswered && (parts = game.nextMessage()).length > 0; ) {
            unanswered++;
            alive = !connection.wasDropped() && connection.send(parts);
        }
        if (!alive) {
            inbox.problem = "lost the agent at " + address;
            startOver(CONNECT_TIME);
        }
    }

    /** An open socket queues what is due at once, even before it has connected. */
    private boolean isAnswered() {
        return connection.isOpen() && unanswered == 0;
    }

    private boolean isAbsent() {
        return connection.isOpen() && !connection.hasConnected() && System.nanoTime() - openedAt > CONNECT_TIME;
    }

    private void startOver(long sinceOpening) {
        connection.close(0);
        game.rewind();
        unanswered = 0;
        pause = sinceOpening;
    }

    /** Returns false if the bot's thread is interrupted, and leaves it so. */
    private static boolean nap() {
        LockSupport.parkNanos(NAP);
        return !Thread.currentThread().isInterrupted();
    }

    private static long nanoseconds(Duration limit) {
        return limit.isNegative() ? 0 : (limit.compareTo(LONGEST_WAIT) < 0 ? limit : LONGEST_WAIT).toNanos();
    }

    /** Takes PORT and HOST:PORT too, as {@code comsat serve} does, so that one setting serves both. */
    private static String chooseAddress(String given) {
        String address = (given.isEmpty() ? System.getenv().getOrDefault("COMSAT_ADDRESS", "") : given).trim();
        if (address.isEmpty()) address = DEFAULT_PORT;
        if (address.matches("[0-9]+")) address = "127.0.0.1:" + address;
        return address.contains("://") ? address : "tcp://" + address;
    }
}
