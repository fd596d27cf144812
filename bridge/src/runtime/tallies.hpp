// The army and workers that were seen, beside what each known build had by then: comsat/models/facts/tallies.py.
#pragma once

#include "runtime/approach.hpp"
#include "runtime/verdicts.hpp"

namespace comsat::detail::runtime {

class Tallies {
public:
    Tallies(const Model& model, const Part& known)
        : model_(model), levels_(known.grid<Short>("tallies")), costs_(known.grid<float>("tally_costs")) {}

    void charge(const State& state, List<float>& scores) const {
        const double killed_workers = state["killed_workers"];
        const double killed_army = state["killed"] - state["killed_buildings"] - worker_value_ * killed_workers;
        const std::array<double, kTallies> counts{
            std::max(state["seen_army_value"] + killed_army, 0.0),
            clip(state["seen_workers"] + killed_workers, 0, most_workers_),
            std::max(state["peak_pressure"], 0.0) * attackThreshold(model_, state.frame())};
        const int now = reportAt(state.frame());
        const int looked = counts[kWorkers] > 0 ? reportAt(state["looked.main_half"]) : 0;
        for (int tally = 0; tally < kTallies; ++tally) {
            const float level =
                single(per_nat_ * std::log1p(counts.at(static_cast<std::size_t>(tally)) / units_[tally]));
            const int then = tally == kVisitors ? now : looked;
            const float short_cost = costs_(tally, 0) / per_nat_;
            const float over_cost = then > 0 ? costs_(tally, 1) / per_nat_ : 0;
            const Short* by_now = levels_.row(tally * reports_ + now, scores.count());
            const Short* by_then = levels_.row(tally * reports_ + then, scores.count());
            float* score = scores.data();
            for (int at = 0; at < scores.count(); ++at) {
                const float lacks = std::min(std::max(level - static_cast<float>(by_now[at]), 0.0F), most_);
                const float exceeds = std::min(std::max(static_cast<float>(by_then[at]) - level, 0.0F), most_);
                score[at] -= keptIf(by_now[at] >= 0, short_cost * lacks + over_cost * exceeds);
            }
        }
    }

private:
    enum Tally { kArmy, kWorkers, kVisitors, kTallies };

    int reportAt(double frame) const { return whole(clip(frame / kReportFrames, 0, reports_ - 1)); }

    const Model& model_;
    Grid<Short> levels_;  ///< a row for each tally and report
    Grid<float> costs_;
    int reports_ = levels_.rows / kTallies;
    Part k_ = model_.constants("models.facts.tallies");
    List<double> units_ = k_.reals("TALLY_UNITS");
    float per_nat_ = single(k_.real("LEVELS_PER_NAT"));
    float most_ = single(k_.real("MOST_NATS")) * per_nat_;
    double most_workers_ = k_.real("MOST_WORKERS");
    double worker_value_ = k_.real("WORKER_VALUE");
};

}  // namespace comsat::detail::runtime
