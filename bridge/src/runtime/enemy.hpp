// All that holds if the enemy is of one race: comsat/agent/opening.py, and EnemyEstimator of enemy.py.
#pragma once

#include "runtime/army.hpp"
#include "runtime/belief.hpp"
#include "runtime/memory.hpp"
#include "runtime/own_build.hpp"
#include "runtime/seen_starts.hpp"
#include "runtime/threats.hpp"
#include "runtime/win.hpp"

namespace comsat::detail::runtime {

class Enemy {
public:
    Enemy(const Rules& rules, const std::string& own, const std::string& enemy)
        : model(rules.model),
          race(enemy),
          part(model.race(enemy)),
          matchup(model.matchup(own, enemy)),
          reader(rules, part, matchup),
          rules_(rules) {}

    /// Labels the earlier games, before the first frame.
    void remember(const List<PastGame>& history, const OwnBuild& own_build) {
        for (const PastGame& game : history) {
            state.clear();
            for (const auto& [name, value] : game.evidence) state.set(name, value);
            Evidence evidence{state, inputs_.of(state)};
            known_.weigh(evidence);
            const List<double> past_facts = factsOf(game, evidence);
            List<Step> steps;
            for (const auto& [frame, name] : game.steps) {
                if (!name.empty() && rules_.name.has(name)) steps.push_back({frame, rules_.name.find(name)});
            }
            memory.games.push_back({game.won, game.build, own_build.plainLabel(steps, matchup["own_openings"]),
                                    reader.believe(evidence, reader.prior, past_facts).chances, past_facts, game.frames,
                                    game.first_attack, game.finished_by});
        }
        state.clear();
        race_facts.see({});
        belief.chances = prior_ = memory.nextOpening(reader.prior);
        shifts_ = memory.factShifts(matchup.reals("fact_prior"));
        expected_ = memory.nextFacts(matchup.reals("fact_prior"));
        for (double& chance : expected_) chance = clip(chance, least_, race_facts.most);
        facts = expected_;
        for (int at = 0; at < threats.names.count(); ++at) threats.habits[at] = memory.habit(threats.names[at]);
    }

    /// `state` must have been written.
    void update(int frame, const SeenStarts& seen) {
        Evidence evidence{state, inputs_.of(state)};
        const bool believing = frame <= model.root().whole("belief_until");
        if (frame <= rules_.fact_frames || (believing && frame % late_frames_ == 0)) {
            known_.weigh(evidence);
            if (frame <= rules_.fact_frames) updateFacts(evidence, seen);
            if (believing || reason.empty()) updateBelief(evidence);
        }
        readiness_.update(state);
        threats.update(evidence, readiness_, known_);
        army.update(state, evidence.inputs, readiness_);
        attack.update(state, army.value, state["last_attack"] == 0 ? memory.attackHabit(frame) : 0);
    }

    std::map<std::string, std::string> factReasons() const {
        std::map<std::string, std::string> reasons;
        const double likely = state["scouted"] != 0 ? k_.real("LIKELY") : HUGE_VAL;
        for (int at = 0; at < facts.count(); ++at) {
            const RaceFacts::Reason& it = race_facts.reasons[at];
            if (it.any_seen || facts[at] >= likely) reasons.emplace(race_facts.names[at], it.text);
        }
        return reasons;
    }

    const Model& model;
    std::string race;
    Part part;
    Part matchup;
    State state{matchup["layout"]};
    Memory memory{model};
    RaceFacts race_facts{model, part};
    OpeningReader reader;
    ThreatForecast threats{model, part, matchup};
    ArmyEstimate army{model, part, matchup};
    AttackForecast attack{model, matchup};
    WinModel win{model, matchup};
    List<double> facts;
    List<double> facts_by_this_game;
    Belief belief;
    std::string reason;

private:
    /// A fact that the game did not keep is judged now, from its evidence.
    List<double> factsOf(const PastGame& game, const Evidence& evidence) {
        const List<std::string>& names = race_facts.names;
        const bool lacks =
            std::any_of(names.begin(), names.end(), [&](const std::string& it) { return game.facts.count(it) == 0; });
        if (lacks) race_facts.see(datedStarts());
        List<double> chances = lacks ? race_facts.chances(evidence) : List<double>(names.count());
        for (const auto& [name, chance] : game.facts) {
            if (names.has(name)) chances[names.find(name)] = chance;
        }
        return chances;
    }

    /// The starts that were seen, as far as the features tell: the times, but not the places.
    List<Started> datedStarts() const {
        const Grid<int> dated = matchup.grid<int>("dated_starts");
        List<Started> table;
        for (int at = 0; at < dated.rows; ++at) {
            const double after = state.values[dated(at, 1)];
            const double by = std::min<double>(state.values[dated(at, 2)], Distance{}.most);
            if (by >= 1 && after >= 0 && after <= rules_.fact_frames)
                table.push_back({dated(at, 0), false, whole(after), whole(by)});
        }
        return table;
    }

    void updateFacts(const Evidence& evidence, const SeenStarts& seen) {
        if (std::exchange(revision_, seen.revision) != seen.revision) race_facts.see(seen.table);
        facts = facts_by_this_game = race_facts.chances(evidence);
        if (memory.games.empty()) return;
        for (int at = 0; at < facts.count(); ++at) {
            // A chance at its floor stands for a far smaller one, which no habit should bring back.
            if (race_facts.settled[at] == kOpen)
                facts[at] = clip(sigmoid(logit(facts[at] - 0.97 * least_) + shifts_[at]), least_, race_facts.most);
        }
        if (state["scouted"] == 0 && state.frame() <= k_.real("UNSCOUTED_FRAMES")) facts = expected_;
    }

    void updateBelief(const Evidence& evidence) {
        belief = reader.believe(evidence, prior_, facts);
        std::string rush;
        for (int at = 0; rush.empty() && at < reader.rushes.count(); ++at) {
            if (reader.rushes[at].whole("opening") != argmax(belief.chances)) continue;
            const int fact = reader.rushes[at].whole("fact");
            rush = fact >= 0 && reader.placed.has(argmax(belief.chances)) && race_facts.reasons[fact].any_seen
                       ? race_facts.reasons[fact].text
                       : k_.say("FITS", {reader.rushes[at].text("label")});
        }
        belief.unfamiliar = belief.unfamiliar || (rush.empty() && reasons_.builtNothing(state));
        reason = reasons_.reason(state, rush, belief.unfamiliar);
    }

    const Rules& rules_;
    Part k_ = model.constants("agent.opening");
    int late_frames_ = std::max(k_.whole("LATE_FRAMES"), 1);
    double least_ = k_.real("LEAST_CHANCE");
    Inputs inputs_{matchup["inputs"]};
    KnownBuilds known_{model, part, matchup};
    Readiness readiness_{model, race};
    OpeningReasons reasons_{model, part};
    List<double> prior_;
    List<double> shifts_;
    List<double> expected_;  ///< the facts, before anything is seen
    int revision_ = 0;
};

/// One for each race that the enemy may be, all equally likely.
using Enemies = List<Enemy*>;

}  // namespace comsat::detail::runtime
