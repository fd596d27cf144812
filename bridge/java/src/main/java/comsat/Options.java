package comsat;

import java.util.ArrayList;
import java.util.List;

/** What a {@link Bridge} is to do. The defaults run the jar's own model inside the bot. */
public final class Options {
    /** Fill {@link Advice#features}. */
    public boolean features = false;
    /** How many {@link Advice#armySamples} a server draws, up to 64. */
    public int samples = 0;
    /** The builds for {@link Advice.Response#build} to choose among, up to 64. */
    public List<Build> repertoire = new ArrayList<>();
    /** Read and write this opponent's history. */
    public boolean remember = true;
    /** The text of a TOML file of the bot's own facts, or empty. In process, the model must hold them. */
    public String facts = "";
    /** Also report at the next 24th frame after a telling sighting. */
    public boolean onSight = false;

    /** The path of a file that {@code comsat export} wrote, or empty for the model in the jar. */
    public String model = "";
    /** Where histories are read from. */
    public String readDir = "bwapi-data/read";
    /** Where they are written, and also read from. */
    public String writeDir = "bwapi-data/write";
    /** How many games to keep there as recordings, losses first, in 32 MB at most. */
    public int saveGames = 0;

    /** Send the game to {@code comsat serve}, which has a model and folders of its own. */
    public boolean server = false;
    /** That server's address, which implies {@link #server}. If empty, COMSAT_ADDRESS or tcp://127.0.0.1:21998. */
    public String address = "";
}
