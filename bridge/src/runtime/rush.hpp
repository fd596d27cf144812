// The forecast of a rush, and its alarm: comsat/models/rush.py and comsat/agent/rush.py.
#pragma once

#include "runtime/enemy.hpp"
#include "runtime/intrusion.hpp"

namespace comsat::detail::runtime {

struct RushEstimate {
    Rush rush;
    double alone = 1;  ///< its chance with no memory
};

class RushForecast {
public:
    explicit RushForecast(const Model& model) : model_(model) {}

    /// An export of version 1 has no network, and weighs the enemies' facts instead.
    bool readsFacts() const { return !network_; }

    /// The enemies' states must have been written. RushAlarm sets the alarm.
    RushEstimate forecast(const Enemies& enemies, const Intrusion& seen) {
        const State& state = enemies[0]->state;
        if (within(seen.first, 1, rush_frames_))
            return {{settled_, false, seen.first, words_.say("ARRIVED", {model_.clock(seen.first)})}};
        if (state.frame() > k_.real("DOUBT_FRAMES")) return {{rounded(1 - settled_, 1e4), false, {}, {}}};
        double chance = 0;
        double chance_alone = 0;
        double frame = 0;
        std::string reasons = evidence(state, seen);
        for (const Enemy* enemy : enemies) {
            const double soonest = soonestArrival(*enemy, seen);
            const double multiple = state["seen_army_value"] / attackThreshold(model_, soonest);
            const Outputs outputs = network_ ? predict(*enemy, multiple) : weighFacts(*enemy);
            const char* what = seen.due > 0 ? "army" : "nothing";
            const double most =
                k_["MOST_DELAY"].real(multiple >= 1 || soonest <= k_.real("FIRST_WAVE_FRAMES") ? "attack" : what);
            const double delay = std::min(k_.real("DELAY_FRAMES") * std::sinh(outputs.delay), most);
            const RushChance alone{std::min(outputs.chance, settled_),
                                   clip(soonest + delay, state.frame(), rush_frames_)};
            const RushChance blended = enemy->rush(alone, reasons);
            chance += blended.probability;
            chance_alone += alone.probability;
            frame += blended.likely_frame;
        }
        const int races = enemies.count();
        return {{rounded(chance / races, 1e4), false, whole(frame / races), reasons},
                rounded(chance_alone / races, 1e4)};
    }

private:
    struct Outputs {
        double chance;
        double delay;
    };

    double soonestArrival(const Enemy& enemy, const Intrusion& seen) const {
        const Part wave = part_["first_waves"][enemy.race];
        const double started = enemy.state[wave.text("feature")];
        const double way = std::max(enemy.state["rush_distance"] - near_pixels_, 0.0);
        const double made =
            started > 0 ? started + wave.real("frames") + way / wave.real("speed") : k_.real("UNSCOUTED_ARRIVAL");
        return std::max(seen.due > 0 ? seen.due : made, enemy.state.frame());
    }

    /// `multiple` is how much of an attack the army that was seen would be.
    Outputs predict(const Enemy& enemy, double multiple) {
        Grid<float> wave(1, k_.whole("RUSH_INPUTS"));
        setRow(wave, 0, 0, {1, std::min(multiple, 1.0), 1.0 * (multiple >= 1)});
        Inputs& inputs = inputs_.try_emplace(enemy.race, enemy.matchup["rush_inputs"]).first->second;
        const Grid<float> outputs = network_->predict(inputs.of(enemy.state), wave);
        return {sigmoid(k_.real("USUAL_LOG_ODDS") + outputs(0, k_.whole("CHANCE"))), outputs(0, k_.whole("DELAY"))};
    }

    Outputs weighFacts(const Enemy& enemy) const {
        Outputs outputs{0, part_.real("delay")};
        part_["facts"].json().forEachMember([&](const std::string& name, const Json& weight) {
            const int at = enemy.race_facts.names.find(name);
            if (at >= 0) outputs.chance += weight.number() * enemy.facts_alone[at];
        });
        return outputs;
    }

    std::string evidence(const State& state, const Intrusion& seen) const {
        std::string clues;
        if (seen.army > 0) appendPart(clues, words_.text("ARMY"));
        if (seen.workers > 1) appendPart(clues, words_.say("WORKERS", {std::to_string(seen.workers)}));
        if (seen.forward > 0) appendPart(clues, words_.text("BUILDINGS"));
        const Part dated = words_["CLUES"];
        dated.json().forEachMember([&](const std::string& name, const Json& /*text*/) {
            if (state.has(name) && state[name] != 0) appendPart(clues, dated.say(name, {model_.clock(state[name])}));
        });
        return clues;
    }

    const Model& model_;
    Part part_ = model_.root()["rush"];
    Part k_ = model_.constants("models.rush");
    Part words_ = model_.constants("agent.rush");
    int rush_frames_ = model_.constants("game.rush").whole("RUSH_FRAMES");
    double near_pixels_ = model_.constants("features.approach").real("PRESSURE_PIXELS");
    double settled_ = k_.real("SETTLED");
    std::unique_ptr<Network> network_ = networkIfAny(part_);
    std::map<std::string, Inputs> inputs_;  ///< by the enemy's race
};

/// Once it is raised, it stays so until the rush is over or ruled out.
class RushAlarm {
public:
    explicit RushAlarm(const Model& model) : model_(model) {}

    /// The rush, with the alarm.
    Rush update(RushEstimate estimate, int frame, int last_intrusion) {
        Rush rush = std::move(estimate.rush);
        const bool is_past = last_intrusion > 0 ? frame - last_intrusion > k_.whole("OVER_FRAMES")
                                                : rush.probability < k_.real("RULED_OUT");
        if (!is_past) {
            is_raised = is_raised || raises(rush.probability, estimate.alone, frame);
        } else if (frame % kReportFrames == 0) {
            is_raised = false;
        }
        rush.alarm = is_raised;
        if (is_raised && rush.reason.empty()) rush.reason = k_.text("NO_CLUE");
        return rush;
    }

    bool is_raised = false;

private:
    const Model& model_;

    bool raises(double probability, double alone, int frame) const {
        const Part rush = model_.constants("game.rush");
        const int left = rush.whole("RUSH_FRAMES") - frame;
        const double least = left < rush.whole("IN_TIME_FRAMES") ? late_threshold_ : 0;
        const double by_memory = alone >= threshold_ ? 0 : k_.real("MEMORY_THRESHOLD");
        return left >= 0 && probability >= std::max({threshold_, least, by_memory});
    }

    Part k_ = model_.constants("agent.rush");
    double threshold_ = model_.root()["rush"].real("threshold");
    double late_threshold_ = model_.constants("models.rush").real("LATE_THRESHOLD");
};

}  // namespace comsat::detail::runtime
