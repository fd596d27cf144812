package comsat;

import java.util.ArrayList;
import java.util.List;

/** One of the bot's own builds. */
public final class Build {
    public String name;
    /** The id of the opening that it is like, or empty. */
    public String opening;
    /** Names of facts, such as "early_pool". */
    public List<String> goodAgainst = new ArrayList<>();
    /** Likewise. */
    public List<String> neverAgainst = new ArrayList<>();

    public Build(String name) {
        this(name, "");
    }

    public Build(String name, String opening) {
        this.name = name;
        this.opening = opening;
    }
}
