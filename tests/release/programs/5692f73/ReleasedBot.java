import bwapi.BWClient;
import bwapi.DefaultBWListener;
import bwapi.Unit;
import comsat.Advice;
import comsat.Bridge;
import comsat.Build;
import comsat.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Uses every public member of the package. Its arguments and output are those of ladder_bot.cpp. */
public final class ReleasedBot extends DefaultBWListener {
    private Bridge comsat = new Bridge();
    private BWClient client;

    @Override
    public void onStart() {
        comsat.onStart(client.getGame());
        Optional<Advice.Response> response = comsat.response();
        if (!comsat.await(Duration.ZERO) || !response.isPresent() || !comsat.setBuild("BBS")) System.exit(1);
    }

    @Override
    public void onFrame() {
        comsat.onFrame();
        if (client.getGame().getFrameCount() % 2400 == 0) comsat.advice().ifPresent(ReleasedBot::read);
    }

    @Override
    public void onUnitDestroy(Unit unit) {
        comsat.onUnitDestroy(unit);
    }

    @Override
    public void onEnd(boolean isWinner) {
        comsat.draw();
        comsat.draw(20, 20);
        comsat.resign();
        comsat.onEnd(false, Duration.ofSeconds(1));
        comsat.onEnd(false);
        System.err.print(comsat.problem());
    }

    private static void read(Advice it) {
        Advice.Response response = it.response;
        Advice.Defend defend = response.defend.orElse(new Advice.Defend());
        Advice.Scout scout = response.scout.orElse(new Advice.Scout());
        Advice.WinFactor factor = it.winFactors.stream().findAny().orElse(new Advice.WinFactor());
        Advice.Candidate opening = it.openings.get(0);
        Advice.Threat threat = it.threats.get(0);
        Advice.ResearchThreat research = it.research.get(0);
        Advice.Deadlines deadlines = it.deadlines;
        Advice.Attack attack = it.attack;
        Advice.Needs needs = it.needs;
        Advice.Need need = needs.detection;
        // These compile only while the fields keep their types.
        int[] integers = {it.player, response.games, defend.frame, defend.value, defend.strength, scout.x, scout.y};
        double[] reals = {factor.weight, opening.probability, threat.probability, research.probability, attack.value,
            response.winRate, response.low, response.high};
        boolean[] flags = {it.unfamiliar, response.decisive, defend.holds};
        String[] texts = {it.view, it.reason, factor.name, factor.text, opening.id, opening.name, threat.unit,
            research.name, response.opening, response.name, response.reason, response.armyReason,
            response.buildReason, response.build.orElse(""), defend.reason, scout.place, scout.question,
            it.factReasons.get("greedy")};
        OptionalInt[] frames = {threat.earliestFrame, threat.likelyFrame, research.earliestFrame,
            research.likelyFrame, deadlines.detection, deadlines.antiAir, attack.likelyFrame, need.likelyFrame};
        List<Advice.Candidate> archetypes = it.archetypes;
        List<Map<String, Integer>> counts = new ArrayList<>(it.armySamples);
        counts.add(response.army);
        counts.add(defend.units);
        counts.add(defend.build);
        Map<String, Double> army = it.army;
        Map<String, Double> features = it.features;
        System.out.println("frame " + it.frame + " win_probability " + it.winProbability + " greedy "
                + it.facts.get("greedy") + " hatchery_first " + it.facts.get("hatchery_first") + " attack "
                + attack.probability + " anti_air " + needs.antiAir.probability + " research " + it.research.size());
    }

    public static void main(String[] arguments) {
        Build build = new Build("BBS");
        build.goodAgainst.add("hatchery_first");
        build.neverAgainst.add("early_pool");
        build.opening = new Build(build.name, "").opening;
        Options options = new Options();
        options.repertoire.add(build);
        options.features = false;
        options.samples = 0;
        options.remember = true;
        options.facts = "";
        options.server = false;
        options.address = "";
        options.model = arguments[0];
        options.readDir = arguments[1];
        options.writeDir = arguments[2];
        ReleasedBot bot = new ReleasedBot();
        bot.comsat = new Bridge(options);
        bot.client = new BWClient(bot);
        bot.client.startGame();
    }
}
