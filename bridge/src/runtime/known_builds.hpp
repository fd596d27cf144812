// How well each known build fits what was scouted: comsat/models/facts/known_builds.py and comsat/models/evidence.py.
#pragma once

#include "runtime/state.hpp"
#include "runtime/tallies.hpp"
#include "runtime/verdicts.hpp"

namespace comsat::detail::runtime {

/// All that the models of one enemy race read of a state.
struct Evidence {
    const State& state;
    const List<float>& inputs;
    double best_score = 0;
    List<float> scores{};   ///< of each known build, less the best
    List<float> weights{};  ///< the posterior, a little flattened
};

/// Of a dated building: the frames between which it was started, and the last look for it.
struct Date {
    double after;
    double by;
    double looked;
};

class KnownBuilds {
public:
    KnownBuilds(const Model& model, const Part& race, const Part& matchup)
        : part_(race["known"]),
          k_(model.constants("models.facts.known_builds")),
          temperature_(model.constants("models.evidence").real("TEMPERATURE")),
          priors_(matchup.grid<float>("build_prior")),
          columns_(matchup.grid<int>("slot_columns")),
          nodes_(matchup.wholes("slot_nodes")) {
        require(temperature_ > 0, "a temperature is negative");
        if (part_.has("tallies")) tallies_.emplace(model, part_);
    }

    void weigh(Evidence& evidence) {
        const State& state = evidence.state;
        List<std::array<float, 2>> intervals;
        for (int slot = 0; slot < nodes_.count(); ++slot)
            intervals.push_back({state.values[columns_(slot, 0)], state.values[columns_(slot, 1)]});
        const int prior = priorIn(state);
        if (intervals != intervals_ || prior != prior_ || seen_scores_.empty()) {
            intervals_ = intervals;
            prior_ = prior;
            seen_scores_.assign(priors_.row(prior, builds_), priors_.row(prior, builds_) + builds_);
            for (int slot = 0; slot < nodes_.count(); ++slot) chargeSeen(slot, intervals[slot][0], intervals[slot][1]);
        }
        List<float>& scores = evidence.scores = seen_scores_;
        const float now = single(std::min(state.frame(), k_.real("FACT_FRAMES")));
        const float ended = single(costs_.real("ended") / k_.real("MINUTE"));
        for (int at = 0; at < builds_; ++at) scores[at] -= ended * std::max(now - last_frames_[at], 0.0F);
        const std::array<Short, 5> looks{shortOf(state.frame()), shortOf(state["looked.main"]),
                                         shortOf(state["looked.main_half"]), shortOf(state["looked.main_most"]),
                                         shortOf(state["looked.natural"])};
        bool is_empty = true;
        for (int slot = 0; slot < nodes_.count(); ++slot)
            is_empty = is_empty && (traits_(slot, 0) != main_ || intervals[slot][1] == 0);
        for (int slot = 0; slot < nodes_.count(); ++slot) {
            if (intervals[slot][1] == 0 && traits_(slot, 0) != research_) chargeUnseen(slot, looks, is_empty, scores);
        }
        if (tallies_) tallies_->charge(state, scores);
        const float best =
            std::accumulate(scores.begin(), scores.end(), scores[0], [](float a, float b) { return std::max(a, b); });
        for (float& score : scores) score = std::min(0.0F, score - best);
        evidence.best_score = best;
        evidence.weights = exponentials(scores, single(1 / temperature_));
        const float* weights = evidence.weights.data();
        const float share = 1 / sumOver(builds_, [&](int at) { return weights[at]; });
        for (float& weight : evidence.weights) weight *= share;
    }

    List<Date> buildingDates(const State& state) const {
        const std::array<double, 2> looks{state["looked.main_half"], state["looked.natural"]};
        List<Date> dates;
        for (int slot = 0; slot + 1 < nodes_.count(); ++slot) {
            if (traits_(slot, 0) != main_) continue;
            const double looked = traits_(slot, 2) != 0 ? looks[1] : looks[0];
            dates.push_back({state.values[columns_(slot, 0)], state.values[columns_(slot, 1)], looked});
        }
        return dates;
    }

    /// The weight of the builds that have finished the node by that frame.
    double finishedShare(const Evidence& evidence, int node, double frame) const {
        const int slot = nodes_.find(node);
        const float* weights = evidence.weights.all(builds_);
        const Short* frames = frames_.row(slot, builds_);
        const Short latest = shortOf(frame - traits_(slot, 1));
        return sumOver(builds_, [&](int at) { return keptIf((frames[at] > 0) & (frames[at] <= latest), weights[at]); });
    }

private:
    static Short shortOf(double frame) { return static_cast<Short>(whole(clip(frame, 0, kNever))); }
    int priorIn(const State& state) const { return priors_.rows > 1 && state["by_hand"] > 0 ? 1 : 0; }
    float cost(const char* name) const { return single(costs_.real(name)); }

    void chargeSeen(int slot, float after, float by) {
        if (by <= 0 || by > k_.real("FACT_FRAMES")) return;
        const float slope = 1 / (cost("slack") + cost("slack_share") * by);
        const float weight = traits_(slot, 0) == main_ ? 1 : cost("unit");
        const float most_late = cost("late");
        const float most_early = cost("early");
        const Short* frames = frames_.row(slot, builds_);
        float* scores = seen_scores_.data();
        const auto capped = [](float x, float most) {
            return keptIf((x > 0) & (x < most), x) + keptIf(x >= most, most);
        };
        for (int at = 0; at < builds_; ++at) {
            const float frame = frames[at];
            scores[at] -= weight * (capped((std::abs(frame) - by) * slope, most_late) +
                                    keptIf(frame > 0, capped((after - frame) * slope, most_early)));
        }
    }

    /// `looks` has now, and the looks at any, half and most of the main and at the natural.
    void chargeUnseen(int slot, const std::array<Short, 5>& looks, bool is_empty, List<float>& scores) {
        if (unseen_[slot].empty()) sortUnseen(slot);
        const int duration = traits_(slot, 1);
        const auto charge = [&](int place, int before, float nats) {
            for (const auto& [frame, build] : unseen_[slot][place]) {
                if (frame >= std::min<int>(before, looks[0])) break;
                scores.data()[build] -= nats;
            }
        };
        const float long_ago = cost("unseen_long") / 3000;
        for (const auto& builds : unseen_[slot]) {
            for (const auto& [frame, build] : builds) {
                if (frame >= looks[0]) break;
                scores.data()[build] -= long_ago * static_cast<float>(std::min(looks[0] - frame, 6000));
            }
        }
        charge(unit_, looks[2] - duration, cost("unseen_unit"));
        if (traits_(slot, 0) == unit_) return;
        const float if_empty = is_empty ? in_empty_main_ : 0;
        charge(main_, looks[1], cost("unseen_any"));
        charge(main_, looks[2], cost("unseen_half"));
        charge(main_, looks[3], cost("unseen_most") + if_empty);
        charge(natural_, looks[4], cost(traits_(slot, 2) != 0 ? "unseen_expansion" : "unseen_natural") + if_empty);
        charge(our_base_, looks[0] - duration, cost("unseen_in_our_base"));
    }

    void sortUnseen(int slot) {
        unseen_[slot].resize(8);
        for (int build = 0; build < builds_; ++build) {
            const int place = traits_(slot, 0) == unit_ ? unit_ : places_(slot, build);
            if (frames_(slot, build) > 0) unseen_[slot][place].emplace_back(frames_(slot, build), build);
        }
        for (auto& builds : unseen_[slot]) std::sort(builds.begin(), builds.end());
    }

    Part part_;
    Part k_;
    double temperature_;
    Grid<float> priors_;  ///< a row for a bot, and one for a player by hand
    int prior_ = 0;
    std::optional<Tallies> tallies_;
    Grid<int> columns_;  ///< by slot: the features between which it was started
    List<int> nodes_;
    int builds_ = priors_.columns;
    Part costs_ = part_["costs"];
    float in_empty_main_ = costs_.has("unseen_in_empty_main") ? cost("unseen_in_empty_main") : 0;
    int main_ = k_.whole("MAIN");
    int natural_ = k_.whole("NATURAL");
    int our_base_ = k_.whole("OUR_BASE");
    int unit_ = k_.whole("UNIT");
    int research_ = k_.whole("RESEARCH");
    // A slot is a dated feature. A build that never came to it has the negative of a frame before which it did not.
    Grid<Short> frames_ = part_.grid<Short>("frames");
    List<float> last_frames_ = part_.grid<float>("last_frames").cells;  ///< of each build's game
    Grid<Short> places_ = part_.grid<Short>("places");
    Grid<int> traits_ = part_.grid<int>("traits");  ///< how it is seen, how long it takes, and whether it expands
    /// By slot and place: the frame and index of each build that has it there, earliest first.
    using Builds = List<std::pair<int, int>>;
    List<List<Builds>> unseen_ = List<List<Builds>>(nodes_.count());
    List<std::array<float, 2>> intervals_;
    List<float> seen_scores_;  ///< with the prior, for those intervals
};

}  // namespace comsat::detail::runtime
