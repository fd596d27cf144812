// Chances that are kept in step: comsat/models/facts/relations.py and comsat/models/openings/ties.py.
#pragma once

#include "runtime/verdicts.hpp"

namespace comsat::detail::runtime {

/// Linear bounds on the chances of facts that exclude or imply each other.
class Relations {
public:
    Relations(const Model& model, const Part& facts) : k_(model.constants("models.facts.relations")) {
        if (!facts.has("relations")) return;
        const Part part = facts["relations"];
        signs_ = part.grid<double>("signs");
        most_ = part.reals("most");
        first_moved_ = part.wholes("first_moved");
    }

    void reconcile(List<double>& chances, const List<Short>& settled) const {
        bool moved = signs_.rows > 0;
        for (int sweep = 0; moved && sweep < std::min(k_.whole("MOST_SWEEPS"), 1000); ++sweep) {
            moved = false;
            for (int row = 0; row < signs_.rows; ++row) moved = meet(row, chances, settled) || moved;
        }
    }

private:
    /// One step toward a bound. Returns whether it was needed.
    bool meet(int row, List<double>& chances, const List<Short>& settled) const {
        const double* signs = signs_.row(row, chances.count());
        const auto slack = [&](int fact) {
            const bool may_move = settled[fact] == kOpen || (settled[fact] == kNo && signs[fact] > 0);
            return may_move && fact >= first_moved_[row] ? signs[fact] * chances[fact] * (1 - chances[fact]) : 0;
        };
        double excess = -most_[row];
        for (int fact = 0; fact < chances.count(); ++fact) excess += signs[fact] * chances[fact];
        if (!(excess > tolerance_)) return false;
        double room = 0;
        for (int fact = 0; fact < chances.count(); ++fact) room += signs[fact] * slack(fact);
        if (!(room > tolerance_)) return false;
        const double step = std::min(excess / room, most_step_);
        for (int fact = 0; fact < chances.count(); ++fact) chances[fact] -= step * slack(fact);
        return true;
    }

    Part k_;
    double tolerance_ = k_.real("TOLERANCE");
    double most_step_ = k_.real("MOST_STEP");
    Grid<double> signs_;
    List<double> most_;
    List<int> first_moved_;
};

/// Openings whose belief is kept in step with a fact's chance.
class Ties {
public:
    Ties(const Model& model, const Part& openings) : leeway_(model.root().real("rush_leeway")) {
        if (openings.has("ties")) {
            const Part part = openings["ties"];
            const List<int> facts = part.wholes("facts");
            const List<List<int>> tied = part.ragged("openings");
            const List<double> above = part.reals("lifts_above");
            const List<double> short_by = part.reals("lifts_short");
            for (int at = 0; at < facts.count(); ++at) ties_.push_back({facts[at], tied[at], above[at], short_by[at]});
            return;
        }
        // An export of version 1 ties only its rushes.
        for (int at = openings["rushes"].count() - 1; at >= 0; --at) {
            const Part rush = openings["rushes"][at];
            if (rush.whole("fact") >= 0)
                ties_.push_back({rush.whole("fact"), {rush.whole("opening")}, model.root().real("least_rush"), 0});
        }
    }

    void apply(List<double>& chances, const List<double>& facts, bool& unfamiliar) const {
        for (const Tie& tie : ties_) {
            std::array<double, 2> sums{1e-300, 1e-300};
            auto& [outside, inside] = sums;
            for (int at = 0; at < chances.count(); ++at) (tie.openings.has(at) ? inside : outside) += chances[at];
            const double chance = facts[tie.fact];
            const double wanted =
                clip(inside, chance > tie.lifts_above ? chance - tie.lifts_short : 0, chance + leeway_);
            if (wanted == inside) continue;
            unfamiliar = unfamiliar && (wanted < inside || tie.lifts_short > 0);
            for (int at = 0; at < chances.count(); ++at)
                chances[at] *= tie.openings.has(at) ? wanted / inside : (1 - wanted) / outside;
        }
    }

private:
    struct Tie {
        int fact;
        List<int> openings;
        double lifts_above;
        double lifts_short;
    };

    double leeway_;
    List<Tie> ties_;
};

}  // namespace comsat::detail::runtime
