package comsat;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;

/** bridge/include/comsat.h, which says what each of these means. */
final class Library {
    static final int HOPELESS = -1;
    static final int NEW_ADVICE = 1;
    static final int TELL_AGAIN = 2;
    static final int BUSY = 3;

    private static boolean loaded;

    private Library() {}

    /** JNA looks on jna.library.path and the system's path, and then in the jar. */
    static synchronized void load() {
        if (loaded) return;
        try {
            Native.register(Library.class, "comsat");
        } catch (UnsatisfiedLinkError error) {
            throw new Problem("cannot load the native library for " + Platform.RESOURCE_PREFIX + ": "
                    + error.getMessage().replaceAll("\\s+", " "));
        }
        loaded = true;
    }

    static native Pointer comsat_start(Pointer setup, byte[] options);

    static native Pointer comsat_start_with_model(Pointer setup, byte[] options, byte[] model, int size);

    static native int comsat_wants_vision(Pointer game, int frame);

    static native int comsat_observe(Pointer game, Pointer observation);

    static native int comsat_set_build(Pointer game, byte[] name);

    static native void comsat_end(Pointer game, int winner);

    static native void comsat_free(Pointer game);

    static native Pointer comsat_problem(Pointer game);

    static native Pointer comsat_report(Pointer game);

    static native Pointer comsat_response(Pointer game);

    static native Pointer comsat_overlay(Pointer game);

    static native int comsat_next_message(Pointer game);

    static native Pointer comsat_message_part(Pointer game, int index, int[] size);

    static native int comsat_take_reply(Pointer game, byte[] reply, int size);

    static native void comsat_rewind(Pointer game);
}
