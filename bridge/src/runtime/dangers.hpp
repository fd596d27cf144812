// What is coming, on which fronts the bot must answer it, and whether it holds: comsat/agent/dangers.py.
#pragma once

#include "runtime/approach.hpp"
#include "runtime/defence_rules.hpp"

namespace comsat::detail::runtime {

/// What the rest of a report says.
struct Outlook {
    const Advice& advice;
    List<double> army;  ///< the enemy's expected counts, by type id
    List<std::string> races;
    double intruding_workers;
};

struct Front {
    int kind;
    int due;
    int chief;  ///< the type of attacker that counts most
    double shortfall;
    bool is_open;
};

struct Danger {
    List<double> attackers;  ///< whole counts, by type id
    double value = 0;
    double strength = 0;
    bool holds = false;
    bool is_short = false;
    List<Front> fronts;
};

/// It judges one report. `held` is false if the last one said so.
class DangerJudge {
public:
    DangerJudge(const DefenceRules& rules, const Outlook& outlook, const Strengths& strengths, bool held)
        : rules_(rules), outlook_(outlook), strengths_(strengths), held_(held) {}

    /// None if nothing is coming.
    std::optional<Danger> judge() const {
        const std::optional<int> due = attackDue();
        const auto flyer = raid(advice_.needs.anti_air, "flyers");
        const auto cloaked = raid(advice_.needs.detection, "cloaked");
        if (!due && !flyer && !cloaked) return std::nullopt;

        Danger danger;
        List<double>& attackers = danger.attackers = wholeArmy(due.has_value());
        const int chief = heaviest(attackers, value_);
        for (const auto& it : {flyer, cloaked}) {
            if (!it) continue;
            const double wave = rules_.fights["first_waves"].real(rules_.game.name[it->type]);
            attackers[it->type] = std::max(attackers[it->type], wave);
        }
        danger.value = rounded(rounded(dot(attackers, value_), 100));
        for (double& count : attackers) count = std::floor(count + 0.5);
        const double flying = std::min(dot(attackers, rules_.flying_value), danger.value);
        danger.strength = strengths_[kGround] + flying / danger.value * (strengths_[kAir] - strengths_[kGround]);

        if (const auto it = cloaked ? cloaked : withAttack(due, attackers, rules_.cloaked))
            danger.fronts.push_back(front(kDetection, *it, 1, true));
        if (const auto it = flyer ? flyer : withAttack(due, attackers, rules_.flying_value))
            danger.fronts.push_back(front(kAir, *it, flying, flyer.has_value()));
        if (due) danger.fronts.push_back(front(kGround, {*due, chief}, danger.value - flying, rushed_));
        decide(danger, due && advice_.risk >= rules_.risk.real(held_ ? "falls_above" : "holds_below"),
               2 * flying > danger.value ? kAir : kGround);
        return danger;
    }

private:
    struct Coming {
        int due;
        int type;
    };

    void decide(Danger& danger, bool at_risk, int main) const {
        List<Front> lacking =
            keep(danger.fronts, [&](const Front& it) { return it.shortfall > 0 && (at_risk || it.is_open); });
        danger.is_short = !lacking.empty();
        if (at_risk && !danger.is_short) {
            lacking = keep(danger.fronts, [&](const Front& it) { return it.kind == main; });
            lacking[0].shortfall = advice_.risk * danger.value;
        }
        danger.holds = lacking.empty();
        if (!danger.holds) danger.fronts = lacking;
    }

    Front front(FrontKind kind, Coming coming, double theirs, bool announced) const {
        const double enough = theirs * (kind == kDetection ? 1 : rules_.fights.real("margin"));
        const double ours = strengths_.at(kind);
        const double to_keep = announced ? theirs : k_.real("OUTNUMBERED") * theirs;
        const double to_regain = announced ? enough : theirs;
        return {kind, coming.due, coming.type, enough - ours, ours < (held_ ? to_keep : to_regain)};
    }

    int soon(int frame) const { return std::max(frame, advice_.frame + kReportFrames); }

    bool isLikely(const std::string& fact) const {
        const auto found = advice_.facts.find(fact);
        return found != advice_.facts.end() && found->second > k_.real("LIKELY");
    }

    std::optional<int> attackDue() const {
        List<int> dues;
        if (const int likely = advice_.attack.likely_frame.value_or(INT32_MAX); likely <= horizon_)
            dues.push_back(likely);
        if (rushed_) dues.push_back(advice_.rush.alarm ? advice_.rush.likely_frame.value_or(0) : 0);
        if (!dues.empty()) return soon(*std::min_element(dues.begin(), dues.end()));
        if (advice_.risk < warning_) return std::nullopt;
        return soon(advice_.frame + k_.whole("UNDATED_FRAMES"));
    }

    std::optional<Coming> raid(const Need& need, std::string_view kinds) const {
        const int finished = need.likely_frame.value_or(horizon_);
        if (need.probability < warning_ || finished < advice_.frame - k_.whole("RISK_FRAMES")) return std::nullopt;
        const List<int> raiders = listedWholes(rules_.fights[kinds]);
        for (const Threat& threat : advice_.threats) {
            for (const int type : raiders) {
                if (2 * threat.probability >= need.probability && rules_.game.name[type] == threat.unit)
                    return Coming{soon(std::min(finished + k_.whole("TRAVEL_FRAMES"), horizon_)), type};
            }
        }
        return std::nullopt;
    }

    static int heaviest(List<double> counts, const List<double>& weights) {
        for (int type = 0; type < counts.count(); ++type) counts[type] *= weights[type];
        return argmax(counts);
    }

    static std::optional<Coming> withAttack(std::optional<int> due, const List<double>& counts,
                                            const List<double>& weights) {
        if (!due || dot(counts, weights) == 0) return std::nullopt;
        return Coming{*due, heaviest(counts, weights)};
    }

    /// At least as much as such a wave or rush has.
    List<double> wholeArmy(bool attacking) const {
        List<double> attackers = outlook_.army;
        for (int type = 0; type < kTypeIds; ++type) attackers[type] *= rules_.army_value[type] > 0;
        const double army = dot(attackers, value_);
        for (const std::string& race : outlook_.races) {
            int rusher = rules_.races[race].whole("first_fighter");
            double least = 0;
            if (rushed_ && (outlook_.intruding_workers >= rushing_workers_ || isLikely("worker_rush"))) {
                rusher = rules_.races[race].whole("worker");
                least = army + std::max(outlook_.intruding_workers, rushing_workers_) * value_[rusher];
            } else if (rushed_) {
                if (isLikely("cannon_rush")) rusher = k_.whole("CANNON");
                least = rules_.fights["rush_sizes"].real(race) *
                        attackThreshold(rules_.game.model, advice_.rush.likely_frame.value_or(advice_.frame));
            }
            const double lacking = std::max({least - army, k_.real("LEAST_VALUE") - army, 0.0});
            attackers[rusher] += lacking / outlook_.races.count() / value_[rusher];
        }
        const double scale = std::max(attacking * advice_.attack.value / dot(attackers, value_), 1.0);
        for (double& count : attackers) count *= scale;
        return attackers;
    }

    static List<double> asReals(const List<int>& wholes) {
        List<double> reals;
        reals.assign(wholes.begin(), wholes.end());
        return reals;
    }

    const DefenceRules& rules_;
    const Outlook& outlook_;
    Strengths strengths_;
    bool held_;
    const Advice& advice_ = outlook_.advice;
    Part k_ = rules_.constants("agent.dangers");
    List<double> value_ = asReals(rules_.game.value);
    double warning_ = k_.real(held_ ? "WARNING" : "STILL_WARNING");
    double rushing_workers_ = k_.real("RUSHING_WORKERS");
    int horizon_ = advice_.frame + k_.whole("RISK_FRAMES");
    bool rushed_ = advice_.rush.alarm ||
                   (outlook_.intruding_workers >= rushing_workers_ && advice_.frame <= k_.whole("RUSH_FRAMES"));
};

}  // namespace comsat::detail::runtime
