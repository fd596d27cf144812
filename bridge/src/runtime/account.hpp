// What a game leaves of the enemy for the history: scouted_account of comsat/agent/account.py.
#pragma once

#include "runtime/enemy.hpp"

namespace comsat::detail::runtime {

class Account {
public:
    explicit Account(const Model& model) : model_(model) {}

    /// Takes the state of each regular report.
    void update(const State& state) {
        const int frame = whole(state.frame());
        const int value = counted(state["army_within.1400"] * attackThreshold(model_, frame));
        if (frame <= k_.whole("LAST_EVIDENCE_FRAME")) evidence_ = {&state, state.values};
        if (frame <= k_.whole("FACT_FRAMES")) {
            pressure_.add(value);
            // A game that ends between two steps, as a lost one does, gives the next its last count.
            const int step_frames = std::max(k_.whole("ARMY_STEP_FRAMES"), 1);
            const int steps = (frame + step_frames - 1) / step_frames + 1;
            lost_workers_.resize(static_cast<std::size_t>(steps));
            lost_workers_.back() = counted(state["lost_workers"]);
        }
        // The first attack that was seen, and its peak within a minute.
        if (frame == 0 || state["last_attack"] != frame) return;
        if (first_attack_ == 0) first_attack_ = frame;
        if (frame <= first_attack_ + k_.whole("ATTACK_FRAMES")) attack_peak_ = std::max(attack_peak_, value);
    }

    /// Adds its keys to `game`. `started_by` is null while their race is not known.
    void write(Json& game, const Enemy& enemy, const List<int>* started_by, int first_intrusion) const {
        Json evidence = Json::object();
        Json finished_by = Json::object();
        Json facts = Json::object();
        const bool is_known = started_by != nullptr && evidence_.first != nullptr;
        for (int at = 0; is_known && at < evidence_.second.count(); ++at) {
            if (evidence_.second[at] != 0)
                evidence.add(evidence_.first->names[at], rounded(clip(evidence_.second[at], -1e9, 1e9), 1e4));
        }
        for (int at = 0; is_known && at < enemy.threats.names.count(); ++at) {
            const int by = (*started_by)[enemy.threats.nodes[at]];
            if (by != 0) finished_by.add(enemy.threats.names[at], std::min(by + enemy.threats.frames[at], kMaxFrames));
        }
        for (int at = 0; is_known && at < enemy.facts_by_this_game.count(); ++at)
            facts.add(enemy.race_facts.names[at], rounded(enemy.facts_by_this_game[at], 1e3));
        const bool rushed = is_known && within(first_intrusion, 1, model_.constants("game.rush").whole("RUSH_FRAMES"));
        game.add("evidence", evidence);
        game.add("finished_by", finished_by);
        game.add("facts", facts);
        game.add("attack", first_attack_ > 0 ? Json::list({first_attack_, attack_peak_}) : Json());
        game.add("pressure", is_known ? pressure_ : Json());
        game.add("rush", rushed ? Json(first_intrusion) : Json());
        game.add("army", is_known ? armyOf(enemy) : Json::object());
        Json lost_workers = Json::list();
        for (int at = 0; is_known && at < lost_workers_.count(); ++at) lost_workers.add(lost_workers_[at]);
        game.add("lost_workers", lost_workers);
    }

private:
    static int counted(double value) { return rounded(clip(value, 0, kMostValue)); }

    Json armyOf(const Enemy& enemy) const {
        Json army = Json::object();
        for (int unit = 0; unit < enemy.army.names.count(); ++unit) {
            Json counts = Json::list();
            double most = 0;
            for (const List<double>& step : enemy.armies) {
                counts.add(rounded(clip(step[unit], 0, kMostCount), 10));
                most = std::max(most, step[unit]);
            }
            if (enemy.army.in_army[unit] >= 0 && most >= k_.real("LEAST_COUNT"))
                army.add(enemy.army.names[unit], counts);
        }
        return army;
    }

    const Model& model_;
    Part k_ = model_.constants("agent.account");
    std::pair<const State*, List<float>> evidence_;  ///< the last state in which their opening was judged
    Json pressure_ = Json::list();
    List<int> lost_workers_;
    int first_attack_ = 0;
    int attack_peak_ = 0;
};

}  // namespace comsat::detail::runtime
