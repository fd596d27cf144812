// The chance of winning, and what weighs most: comsat/models/win.py and comsat/agent/win.py.
#pragma once

#include "runtime/network.hpp"
#include "runtime/state.hpp"

namespace comsat::detail::runtime {

/// Of one matchup.
class WinModel {
public:
    WinModel(const Model& model, const Part& matchup) : part_(model.root()["win"]), matchup_(matchup["win"]) {}

    /// Adds `share` of each factor's log-odds.
    void weigh(const State& state, double share, List<double>& factors) {
        const double place = placeAmong(knots_, state.frame());
        const List<float> centres = interpolate(centres_, place);
        const List<float> weights = interpolate(weights_, place);
        const List<float>& values = inputs_.of(state);
        const double kept = share * trust(state);
        for (int at = 0; at < values.count(); ++at)
            factors[factor_of_[at]] += kept * (values[at] - centres[at]) * weights[at];
    }

private:
    double trust(const State& state) const {
        if (!part_.has("stalemate")) return 1;
        const Part stalemate = part_["stalemate"];
        const double quiet =
            std::min({state["frames_since_loss"], state["frames_since_kill"], state.frame() - stalemate.real("start")});
        const double overdue = std::max(quiet - stalemate.real("after"), 0.0);
        return std::pow(0.5, overdue / std::max(stalemate.real("half_life"), 1.0));
    }

    Part part_;
    Part matchup_;
    Inputs inputs_{matchup_["inputs"]};
    List<double> knots_ = part_.reals("knots");
    List<int> factor_of_ = part_.wholes("factor_of");
    Grid<float> centres_ = matchup_.grid<float>("centres");
    Grid<float> weights_ = matchup_.grid<float>("weights");
};

class WinEstimator {
public:
    explicit WinEstimator(const Model& model) : part_(model.root()["win"]), k_(model.constants("agent.win")) {}

    List<double> noFactors() const { return List<double>(names_.count()); }

    void update(const List<double>& factors, Advice& advice) {
        const double inertia = weights_.empty() ? 0 : part_.real("inertia");
        weights_.resize(factors.size());
        List<int> order;
        for (int at = 0; at < factors.count(); ++at) {
            weights_[at] = inertia * weights_[at] + (1 - inertia) * factors[at];
            if (std::abs(weights_[at]) >= least_weight_) order.push_back(at);
        }
        sortBy(order, [&](int at) { return -std::abs(weights_[at]); });
        for (int rank = 0; rank < std::min(order.count(), k_.whole("MOST_FACTORS")); ++rank) {
            const int at = order[rank];
            advice.win_factors.push_back({names_[at], texts_[2 * at + (weights_[at] < 0)], rounded(weights_[at], 1e3)});
        }
        advice.win_probability = rounded(clip(sigmoid(sumOf(weights_)), 0.002, 0.998), 1e6);
    }

private:
    Part part_;
    Part k_;
    double least_weight_ = k_.real("LEAST_WEIGHT");
    List<std::string> names_ = part_.lines("factors");
    List<std::string> texts_ = part_.lines("texts");  ///< for each factor: when it is good, and when it is bad
    List<double> weights_;
};

}  // namespace comsat::detail::runtime
