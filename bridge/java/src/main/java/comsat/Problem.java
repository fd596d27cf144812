package comsat;

/** Ends a game's advice, with a message that is fit for {@link Bridge#problem}. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    Problem(String message) {
        super(message);
    }

    static String explain(Throwable error) {
        if (error instanceof Problem) return error.getMessage();
        if (error instanceof NoClassDefFoundError) {
            return "Comsat needs JNA and Gson on the class path, and JeroMQ for a server: " + error.getMessage();
        }
        if (error instanceof IncompatibleClassChangeError) return "Comsat needs JBWAPI 2.1.0 or later: " + error;
        return error.toString();
    }
}
