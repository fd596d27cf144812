// An opponent's remembered builds, asked what is coming in the game in hand: comsat/agent/habits.py.
#pragma once

#include "runtime/remembered.hpp"
#include "runtime/threats.hpp"
#include "runtime/trust.hpp"

namespace comsat::detail::runtime {

struct RushChance {
    double probability;
    double likely_frame;
};

class Habits {
public:
    /// `rates` has those of all the facts, of which the first `declared` are the model's own.
    Habits(const Model& model, List<RememberedBuild> remembered, List<double> rates, int declared)
        : builds(std::move(remembered)),
          model_(model),
          rates_(std::move(rates)),
          likeness_(model, builds, firstOf(rates_, declared)) {}

    /// The chance that this game repeats each. `facts` has their chances by this game alone.
    Recall recall(const State& state, const List<Date>& dates, const List<double>& facts) const {
        return likeness_.weights(state, dates, facts, builds, reports(state));
    }

    List<double> facts(const Recall& recall, const List<double>& chances) const {
        return mixFacts(model_, recall, chances, builds, rates_);
    }

    void mixAttack(const State& state, const Recall& recall, AttackForecast& attack) const {
        const List<int> now = reports(state);
        const List<double> within = attack.within;
        const double value = attack.value;
        const double total = std::accumulate(recall.begin(), recall.end(), 0.0);
        const double with_model = 1 + k_.real("MODEL_GAMES") * dot(recall, recall) / (total + 1e-300);
        for (int game = 0; game < builds.count(); ++game) {
            const double peak = peakAhead(builds[game], now[game]);
            if (peak > 0) attack.value *= std::pow(peak / value, recall[game]);
            for (int at = 0; at < within.count(); ++at) {
                const double came = attackAhead(builds[game].attacks, now[game], std::clamp(attack.waits[at], 0, 1000));
                if (came >= 0) attack.within[at] += recall[game] / with_model * (came - within[at]);
            }
        }
        attack.makeRising();
    }

    /// The more of the chance is owed to memory, the more of the frame is.
    RushChance rush(const State& state, const Recall& recall, const RushChance& alone) const {
        const double last = model_.constants("game.rush").real("RUSH_FRAMES");
        double chance = alone.probability;
        double came = 0;
        double frame = 0;
        for (int game = 0; game < builds.count(); ++game) {
            const RememberedBuild& build = builds[game];
            const double weight = build.rush_frame > 0 ? recall[game] : 0;
            if (build.rushed >= 0) chance += recall[game] * (build.rushed - alone.probability);
            came += weight;
            frame += weight * clip(build.rush_frame + delay(state, build), 1, last);
        }
        frame /= came + 1e-300;
        const double share =
            came * (1 - alone.probability * alone.probability) / (came + (1 - came) * alone.probability + 1e-9);
        return {std::min(chance, model_.constants("models.rush").real("SETTLED")),
                std::max(alone.likely_frame + share * (frame - alone.likely_frame), std::min(state.frame(), last))};
    }

    /// Drawn toward how many workers each game cost us in the same two minutes.
    double risk(const State& state, const Recall& recall, double alone) const {
        const Part rule = model_.constants("game.risk");
        const double fatal = std::max(std::ceil(state["workers"] / rule.real("SHARE")), rule.real("FEWEST_DEATHS"));
        double chance = alone;
        for (int game = 0; game < builds.count(); ++game) {
            const double answer = lossesAhead(builds[game].lost_workers, state.frame(), fatal);
            if (answer >= 0) chance += k_.real("LOSSES_SHARE") * recall[game] * (answer - alone);
        }
        return chance;
    }

    void mixThreats(const State& state, const Recall& recall, ThreatForecast& threats) const {
        const double lead = k_.real("THREAT_LEAD_FRAMES");
        const double lag = k_.real("THREAT_LAG_FRAMES");
        const double if_came = trust_.real("threat_came");
        const double if_away = trust_.real("threat_stayed_away");
        for (int target = 0; target < threats.names.count(); ++target) {
            double came = 1e-300;
            double frames = 0;
            double squares = 0;
            double stayed_away = 0;
            for (int game = 0; game < builds.count(); ++game) {
                const double weight = recall[game];
                const double finished = builds[game].finished[target];
                came += finished > 0 ? weight : 0;
                frames += weight * finished;
                squares += weight * finished * finished;
                stayed_away += finished == 0 && builds[game].frames >= state.frame() + horizon_ ? weight : 0;
            }
            const double mean = frames / came;
            const double spread = std::sqrt(std::max(squares / came - mean * mean, 0.0));
            const double first = std::max<double>(mean - spread - lead, threats.soonest[target]);
            threats.mixIn(target, 1 - if_came * came - if_away * stayed_away,
                          {if_came * came, first, std::max(mean + spread, first) + lag});
        }
    }

    void mixArmy(const State& state, const Recall& recall, ArmyEstimate& army) const {
        const double step_frames = std::max(k_.real("ARMY_STEP_FRAMES"), 1.0);
        const double place = std::min(state.frame(), k_.real("FACT_FRAMES") - 1e-3) / step_frames;
        const int step = whole(place);
        const List<double> alone = army.counts;
        for (int game = 0; game < builds.count(); ++game) {
            const List<List<double>>& counts = builds[game].army;
            const double weight = trust_.real("army") * recall[game];
            for (int unit = 0; step + 1 < counts.count() && unit < alone.count(); ++unit) {
                const double then = counts[step][unit] + (counts[step + 1][unit] - counts[step][unit]) * (place - step);
                if (army.in_army[unit] >= 0) army.counts[unit] += weight * (then - alone[unit]);
            }
        }
        for (int unit = 0; unit < alone.count(); ++unit)
            army.counts[unit] = std::max(army.counts[unit], army.floors[unit]);
    }

    List<RememberedBuild> builds;  ///< oldest first

private:
    static List<double> firstOf(List<double> values, int count) {
        values.resize(static_cast<std::size_t>(std::min(count, values.count())));
        return values;
    }

    /// By how many frames their army arrives later here.
    double delay(const State& state, const RememberedBuild& build) const {
        const double way = state["rush_distance"];
        return way > 0 && build.distance > 0 ? (way - build.distance) / speed_ : 0;
    }

    /// The report of each game at which their army was where it is now.
    List<int> reports(const State& state) const {
        List<int> found;
        for (const RememberedBuild& it : builds)
            found.push_back(
                whole(clip((state.frame() - delay(state, it)) / kReportFrames + 0.5, 0, it.attacks.count() - 1)));
        return found;
    }

    /// A wait that outlasts what a game tells has an answer only if an attack came.
    double attackAhead(const List<double>& attacks, int now, int wait) const {
        double answer = 0;
        for (int step = 0; step < jitter_.count(); ++step) {
            const int first = now + step - jitter_.count() / 2 + 1;
            const auto at = [&](int report) { return attacks.begin() + std::clamp(report, 0, attacks.count()); };
            const auto larger = [](double a, double b) { return std::max(a, b); };
            answer += jitter_[step] * std::accumulate(at(first), at(first + wait), 0.0, larger);
        }
        const bool is_told = now + wait < attacks.count() && attacks[now + wait] >= 0;
        return is_told || answer >= answered_ ? answer : kUnknown;
    }

    /// The square of the share of `fatal` that died. Of a game that ended too soon, only a whole share tells.
    double lossesAhead(const List<double>& lost, double frame, double fatal) const {
        const int last = lost.count() - 1;
        const double step_frames = std::max(k_.real("ARMY_STEP_FRAMES"), 1.0);
        const double start = frame / step_frames;
        const double end = (frame + k_.real("RISK_FRAMES")) / step_frames;
        if (start >= last) return kUnknown;
        const auto by = [&](double place) {
            const int step = std::clamp(whole(place), 0, last - 1);
            return lost[step] + (place - step) * (lost[step + 1] - lost[step]);
        };
        const double share = clip((by(clip(end, 0, last)) - by(start)) / fatal, 0, 1);
        return end <= last || share == 1 ? share * share : kUnknown;
    }

    double peakAhead(const RememberedBuild& build, int now) const {
        double peak = 0;
        for (int at = now; at < std::min(now + horizon_ / kReportFrames, build.attacks.count()); ++at)
            peak = std::max(peak, build.attacks[at] >= 1 ? build.pressure[at] : 0);
        return peak;
    }

    const Model& model_;
    List<double> rates_;
    Likeness likeness_;
    Part k_ = model_.constants("agent.habits");
    Part trust_ = model_.root()["memory"];
    List<double> jitter_ = trust_.numbers("jitter");
    double speed_ = k_.real("WALKING_SPEED");
    double answered_ = k_.real("ANSWERED");
    int horizon_ = model_.constants("models.threats.curves").whole("HORIZON");
};

}  // namespace comsat::detail::runtime
