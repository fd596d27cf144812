// All that holds if the enemy is of one race: comsat/agent/opening.py, and EnemyEstimator of enemy.py.
#pragma once

#include "runtime/army.hpp"
#include "runtime/belief.hpp"
#include "runtime/habits.hpp"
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
          rules_(rules),
          own_(own) {}

    /// Labels the earlier games, before the first frame.
    void remember(const List<PastGame>& history, const OwnBuild& own_build) {
        List<RememberedBuild> builds;
        int left = keep(upTo(history.count()), [&](int at) { return !history[at].evidence.empty(); }).count();
        for (const PastGame& game : history) {
            state.clear();
            for (const auto& [name, value] : game.evidence) state.set(name, value);
            Evidence evidence{state, inputs_.of(state)};
            known_.weigh(evidence);
            const List<double> past_facts = factsOf(game, evidence);
            rememberResult(game, own_build, reader.believe(evidence, reader.prior, past_facts).chances);
            if (game.evidence.empty() || left-- > memory_k_.whole("MOST_BUILDS")) continue;
            builds.push_back(buildOf(game, past_facts));
            past_beliefs_.push_back(memory.all.back().belief);
        }
        state.clear();
        race_facts.see({});
        belief.chances = prior_ = memory.nextOpening(reader.prior);
        facts = matchup.reals("fact_prior");
        if (!builds.empty()) {
            habits_.emplace(model, std::move(builds), facts, race_facts.declared());
            Evidence nothing{state, inputs_.of(state)};
            known_.weigh(nothing);
            blendFacts(race_facts.chances(nothing));
        }
        for (double& chance : facts) chance = clip(chance, least_, race_facts.most);
    }

    /// `state` must have been written.
    void update(int frame, const SeenStarts& seen) {
        Evidence evidence{state, inputs_.of(state)};
        const bool believing = frame <= model.root().whole("belief_until");
        const bool is_early = frame <= rules_.fact_frames;
        if (is_early || (believing && frame % late_frames_ == 0)) {
            known_.weigh(evidence);
            if (is_early) updateFacts(evidence, seen);
            if (believing || reason.empty()) updateBelief(evidence);
        }
        readiness_.update(state);
        threats.update(evidence, readiness_, known_);
        army.update(state, evidence.inputs, readiness_);
        attack.update(state, army.value);
        if (frame % kReportFrames == 0) regular_recall_ = recall_;
        if (is_early && frame % army_step_frames_ == 0) armies.push_back(army.counts);
        if (habits_ && is_early) {
            habits_->mixAttack(state, recall_, attack);
            habits_->mixThreats(state, recall_, threats);
            habits_->mixArmy(state, recall_, army);
        }
        threats.raiseBy(facts);
    }

    double risk(double alone) const {
        return habits_ && state.frame() <= rules_.fact_frames ? habits_->risk(state, recall_, alone) : alone;
    }

    /// With memory, of which it adds a word to `reasons`. A sighting's own likeness would cost a whole report.
    RushChance rush(const RushChance& alone, std::string& reasons) const {
        if (!habits_ || regular_recall_.empty()) return alone;
        const RushChance blended = habits_->rush(state, regular_recall_, alone);
        List<char> rushed;
        List<double> weights = regular_recall_;
        for (int at = 0; at < weights.count(); ++at) {
            rushed.push_back(static_cast<char>(habits_->builds[at].rush_frame > 0));
            weights[at] *= rushed.back();
        }
        const std::string record = memory.record(rushed);
        if (record.empty() || blended.probability < model.constants("agent.enemy").real("TOLD_RUSH")) return blended;
        const List<double>& likest = past_beliefs_[argmax(weights)];
        const std::string name = likest[argmax(likest)] > 0.5 ? labels_[argmax(likest)] : memory_k_.text("SOME_RUSH");
        appendPart(reasons, memory_k_.say("ARRIVING",
                                          {memory_k_.say("NAMED", {name, record}), model.clock(blended.likely_frame)}));
        return blended;
    }

    std::map<std::string, std::string> factReasons() const {
        std::map<std::string, std::string> reasons;
        const double likely = k_.real("LIKELY");
        for (int at = 0; at < facts.count(); ++at) {
            const RaceFacts::Reason& it = race_facts.reasons[at];
            if (it.any_seen || (facts[at] >= likely && scouted_)) reasons.emplace(race_facts.names[at], it.text);
            if (!habits_ || facts[at] < likely) continue;
            List<char> held;
            for (const RememberedBuild& build : habits_->builds)
                held.push_back(static_cast<char>(build.facts[at] > 0.5));
            if (const std::string record = memory.record(held); !record.empty())
                appendPart(reasons[race_facts.names[at]], record);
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
    List<double> facts_alone;         ///< without memory
    List<double> facts_by_this_game;  ///< those of the last regular report
    List<List<double>> armies;        ///< by this game alone, at each step that the history keeps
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
        for (double& chance : chances) chance = clip(chance, least_, 1 - least_);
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

    void rememberResult(const PastGame& game, const OwnBuild& own_build, const List<double>& opening) {
        if (game.race != own_) {
            memory.all.push_back({game.won, "", game.race, opening});
            return;
        }
        List<Step> steps;
        for (const auto& [frame, name] : game.steps) {
            if (!name.empty() && rules_.name.has(name)) steps.push_back({frame, rules_.name.find(name)});
        }
        memory.all.push_back({game.won, game.build, own_build.plainLabel(steps, matchup["own_openings"]), opening});
        memory.games.push_back(memory.all.back());
    }

    RememberedBuild buildOf(const PastGame& game, const List<double>& chances) const {
        RememberedBuild build(model, game, state, army);
        build.facts = chances;
        build.dates = known_.buildingDates(state);
        build.other_race = game.race != own_;
        for (const std::string& name : threats.names)
            build.finished.push_back(game.finished_by.count(name) > 0 ? game.finished_by.at(name) : 0);
        return build;
    }

    void updateFacts(const Evidence& evidence, const SeenStarts& seen) {
        if (std::exchange(revision_, seen.revision) != seen.revision) race_facts.see(seen.table);
        scouted_ = state["scouted"] != 0;
        facts = facts_alone = race_facts.chances(evidence);
        if (whole(state.frame()) % kReportFrames == 0) facts_by_this_game = facts;
        blendFacts(facts);
    }

    void blendFacts(const List<double>& alone) {
        if (!habits_) return;
        recall_ = habits_->recall(state, known_.buildingDates(state), alone);
        facts = race_facts.settle(habits_->facts(recall_, alone));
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
        List<char> played;
        for (const List<double>& past : past_beliefs_)
            played.push_back(static_cast<char>(past[argmax(belief.chances)] > 0.5));
        if (const std::string record = memory.record(played); !record.empty())
            appendPart(reason, memory_k_.say("NAMED", {labels_[argmax(belief.chances)], record}));
    }

    const Rules& rules_;
    std::string own_;
    Part memory_k_ = model.constants("agent.memory");
    Part k_ = model.constants("agent.opening");
    int late_frames_ = std::max(k_.whole("LATE_FRAMES"), 1);
    double least_ = k_.real("LEAST_CHANCE");
    Inputs inputs_{matchup["inputs"]};
    KnownBuilds known_{model, part, matchup};
    Readiness readiness_{model, race};
    OpeningReasons reasons_{model, part};
    List<double> prior_;
    int army_step_frames_ = std::max(model.constants("agent.account").whole("ARMY_STEP_FRAMES"), 1);
    List<std::string> labels_ = reader.part.lines("labels");
    std::optional<Habits> habits_;
    List<List<double>> past_beliefs_;  ///< over their openings, in each of the habits' games
    Recall recall_;
    Recall regular_recall_;  ///< of the last regular report
    bool scouted_ = false;   ///< when the facts were last judged
    int revision_ = 0;
};

/// One for each race that the enemy may be, all equally likely.
using Enemies = List<Enemy*>;

}  // namespace comsat::detail::runtime
