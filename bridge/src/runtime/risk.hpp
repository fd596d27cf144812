// The chance that the workers are about to die: comsat/models/risk.py.
#pragma once

#include "runtime/approach.hpp"
#include "runtime/defence_rules.hpp"

namespace comsat::detail::runtime {

class RiskModel {
public:
    /// Its inputs stand in the same columns against every race, so any `matchup` of ours will do.
    RiskModel(const DefenceRules& rules, const Part& matchup) : rules_(rules) {
        if (matchup.has("risk_inputs")) inputs_.emplace(matchup["risk_inputs"]);
        const Part weights = rules.risk["weights"];
        for (int at = 0; at < weights.count(); ++at) weights_.push_back(weights[at].real());
        const Part kinds = rules.risk["kinds"];
        for (int at = 0; at < kinds.count(); ++at) kinds_.push_back(listedWholes(kinds[at]));
    }

    /// `army` has the enemy's expected counts by type id.
    double chance(const State& state, const Strengths& ours, const List<double>& army, double attack_chance) {
        List<double> terms;
        if (inputs_) {
            const List<float>& inputs = inputs_->of(state);
            terms.assign(inputs.begin(), inputs.end());
        }
        const double outnumbered = std::log((dot(army, rules_.army_value) + small_) / (ours[kGround] + small_));
        const double outflown = std::log((dot(army, rules_.flying_value) + small_) / (ours[kAir] + small_));
        const double unseen = ours[kDetection] == 0 ? std::min(dot(army, rules_.cloaked), 2.0) : 0;
        terms.insert(terms.end(), {outnumbered, std::max(outnumbered, 0.0), std::max(outflown, 0.0), unseen,
                                   std::sqrt(attack_chance)});
        const double threshold = attackThreshold(rules_.game.model, state.frame());
        for (const List<int>& kind : kinds_) {
            double value = 0;
            for (const int type : kind) value += army[type] * rules_.army_value[type];
            terms.push_back(std::log1p(value / threshold));
        }
        require(terms.size() == weights_.size(), "the risk has the wrong number of weights");
        return sigmoid(dot(terms, weights_) + rules_.risk.real("bias"));
    }

private:
    const DefenceRules& rules_;
    double small_ = rules_.constants("models.risk").real("SMALL_ARMY");
    std::optional<Inputs> inputs_;
    List<double> weights_;
    List<List<int>> kinds_;
};

}  // namespace comsat::detail::runtime
