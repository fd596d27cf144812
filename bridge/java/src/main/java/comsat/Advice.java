package comsat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One report. There is a new one for every 240th frame, and with {@link Options#onSight} for some between.
 *
 * <p>The fields are the keys of docs/reports.md in camel case, and none is null. Units, techs and upgrades have the
 * names of JBWAPI's constants, so {@code UnitType.valueOf} takes a unit's.
 */
public final class Advice {
    public int player;
    /** The last frame that it knows. */
    public int frame;
    public String view = "";
    public double winProbability;
    public List<WinFactor> winFactors = new ArrayList<>();
    /** Likeliest first. */
    public List<Candidate> openings = new ArrayList<>();
    public String reason = "";
    public boolean unfamiliar;
    public Response response = new Response();
    /** Likeliest first. */
    public List<Threat> threats = new ArrayList<>();
    public Deadlines deadlines = new Deadlines();
    public Map<String, Double> army = new LinkedHashMap<>();
    public List<Map<String, Integer>> armySamples = new ArrayList<>();
    /** Likeliest first. */
    public List<Candidate> archetypes = new ArrayList<>();
    public Map<String, Double> features = new LinkedHashMap<>();
    /** The probability of each, such as "early_pool". */
    public Map<String, Double> facts = new LinkedHashMap<>();
    /** By the fact's name; not every fact has one. */
    public Map<String, String> factReasons = new LinkedHashMap<>();
    public Attack attack = new Attack();
    public List<ResearchThreat> research = new ArrayList<>();
    public Needs needs = new Needs();
    public Rush rush = new Rush();
    /** The chance that a third of the workers, and at least four, die within 2,880 frames. */
    public double risk;

    public static final class WinFactor {
        public String name = "";
        public String text = "";
        /** In log-odds; positive if it favours the bot. */
        public double weight;
    }

    /** An opening, or a kind of army, that the enemy may have. */
    public static final class Candidate {
        public String id = "";
        public String name = "";
        public double probability;
    }

    public static final class Threat {
        public String unit = "";
        /** That the first is finished within 2,880 frames, or is already. */
        public double probability;
        public OptionalInt earliestFrame = OptionalInt.empty();
        public OptionalInt likelyFrame = OptionalInt.empty();
    }

    public static final class Deadlines {
        public OptionalInt detection = OptionalInt.empty();
        public OptionalInt antiAir = OptionalInt.empty();
    }

    /** An upgrade or a spell that changes a fight. */
    public static final class ResearchThreat {
        public String name = "";
        /** That it is finished within 2,880 frames, or is already. */
        public double probability;
        public OptionalInt earliestFrame = OptionalInt.empty();
        public OptionalInt likelyFrame = OptionalInt.empty();
    }

    /** The enemy's next attack on the bot's base. */
    public static final class Attack {
        /** That one is under way within 1,440 frames. */
        public double probability;
        public OptionalInt likelyFrame = OptionalInt.empty();
        /** The likely cost of the attacking units, in minerals and gas, if it comes. */
        public double value;
    }

    /** An army, three workers, or a cannon, bunker or sunken at the bot's base by frame 5,760. */
    public static final class Rush {
        /** That one arrives, or has arrived. */
        public double probability;
        /** Once true, it stays so until the rush is over or ruled out. */
        public boolean alarm;
        public OptionalInt likelyFrame = OptionalInt.empty();
        public String reason = "";
    }

    public static final class Need {
        /** That an attacker which calls for it is finished within 2,880 frames, or is already. */
        public double probability;
        public OptionalInt likelyFrame = OptionalInt.empty();
    }

    public static final class Needs {
        public Need detection = new Need();
        public Need antiAir = new Need();
    }

    /** Something to start, unless the bot has that many already. */
    public static final class DefendOrder {
        public String unit = "";
        /** How many to own in all, so that obeying twice does no harm. */
        public int have;
        /** The last frame at which starting it is in time. */
        public int startBy;
    }

    /** An attack that is likely within two minutes, and whether the bot will hold it. */
    public static final class Defend {
        /** When it is likely to come. */
        public int frame;
        /** The cost of the attackers, with the army behind them. */
        public int value;
        /** The likely attackers. */
        public Map<String, Integer> units = new LinkedHashMap<>();
        /** What the bot will have by then, in the same measure as {@link #value}. */
        public int strength;
        public boolean holds;
        /** If it does not hold, the cheapest defenders to start now. */
        public Map<String, Integer> build = new LinkedHashMap<>();
        public String reason = "";
        /** In the order in which to start them, prerequisites and supply included. */
        public List<DefendOrder> orders = new ArrayList<>();
    }

    /** The look that is expected to remove the most doubt. */
    public static final class Scout {
        /** "main", "natural", "third", "start" or "proxy". */
        public String place = "";
        /** In pixels. */
        public int x;
        public int y;
        public String question = "";
    }

    /** What to play. */
    public static final class Response {
        public String opening = "";
        public String name = "";
        public double winRate;
        public double low;
        public double high;
        public int games;
        public boolean decisive;
        public String reason = "";
        /** How many more of each unit to build, once the opening is over. */
        public Map<String, Integer> army = new LinkedHashMap<>();
        public String armyReason = "";
        /** One of {@link Options#repertoire}. */
        public Optional<String> build = Optional.empty();
        public String buildReason = "";
        public Optional<Defend> defend = Optional.empty();
        public Optional<Scout> scout = Optional.empty();
    }
}
