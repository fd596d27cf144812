package comsat;

import org.zeromq.ZMQ;

/** A DEALER socket that never waits, and that tells when its peer has gone. Only this class needs JeroMQ. */
@SuppressWarnings("deprecation") // socket types as numbers, which JeroMQ has had from 0.3 to 0.6
final class Connection {
    private static final long MAX_REPLY_BYTES = 32 << 20;

    private final String address;
    private final ZMQ.Context context = ZMQ.context(1);
    private ZMQ.Socket dealer;
    private ZMQ.Socket monitor;
    private int opened;
    private int events;

    Connection(String address) {
        this.address = address;
    }

    boolean isOpen() {
        return dealer != null;
    }

    void open() {
        events = 0;
        monitor = context.socket(ZMQ.PAIR);
        monitor.setLinger(0);
        // A full monitor would stop JeroMQ's thread.
        monitor.setRcvHWM(0);
        dealer = context.socket(ZMQ.DEALER);
        dealer.setLinger(0);
        dealer.setMaxMsgSize(MAX_REPLY_BYTES);
        // JeroMQ's own ipc is not libzmq's, so it would never reach the server.
        if (!address.startsWith("tcp://")) throw new Problem("cannot use the address " + address + ": only tcp works");
        String watched = "inproc://events-" + opened++;
        dealer.monitor(watched, ZMQ.EVENT_CONNECTED | ZMQ.EVENT_DISCONNECTED);
        monitor.connect(watched);
        try {
            dealer.connect(address);
        } catch (RuntimeException error) {
            throw new Problem("cannot use the address " + address + ": " + error.getMessage());
        }
    }

    boolean hasConnected() {
        return hasHad(ZMQ.EVENT_CONNECTED);
    }

    boolean wasDropped() {
        return hasHad(ZMQ.EVENT_DISCONNECTED);
    }

    boolean send(byte[][] parts) {
        for (int index = 0; index < parts.length; index++) {
            if (!dealer.send(parts[index], ZMQ.DONTWAIT | (index + 1 < parts.length ? ZMQ.SNDMORE : 0))) return false;
        }
        return true;
    }

    /** The first part of the next reply, or null. */
    byte[] receive() {
        byte[] first = dealer.recv(ZMQ.DONTWAIT);
        while (first != null && dealer.hasReceiveMore()) dealer.recv(ZMQ.DONTWAIT);
        return first;
    }

    /** What is not yet sent has that long to go out. */
    void close(int lingerMilliseconds) {
        if (dealer != null) {
            dealer.setLinger(hasConnected() ? lingerMilliseconds : 0);
            // JeroMQ's thread would wait for ever to report to a monitor that is closed.
            dealer.monitor(null, 0);
            dealer.close();
        }
        if (monitor != null) monitor.close();
        dealer = null;
        monitor = null;
    }

    /** Ends JeroMQ's threads. */
    void terminate() {
        close(0);
        context.term();
    }

    private boolean hasHad(int kind) {
        for (ZMQ.Event event; (event = ZMQ.Event.recv(monitor, ZMQ.DONTWAIT)) != null; ) events |= event.getEvent();
        return (events & kind) != 0;
    }
}
