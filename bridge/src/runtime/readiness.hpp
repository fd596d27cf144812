// How ready the enemy is to make each thing, from the dated evidence: comsat/models/threats/readiness.py.
#pragma once

#include "runtime/network.hpp"
#include "runtime/rules.hpp"
#include "runtime/state.hpp"

namespace comsat::detail::runtime {

class Readiness {
public:
    static constexpr int kInputs = 18;

    Readiness(const Model& model, const std::string& race)
        : tree_(model, race), unit_frames_(model.constants("models.threats.readiness").real("UNIT_FRAMES")) {}

    void update(const State& state) {
        const auto block = [&](const char* name) { return &state.values[state.block(name)]; };
        for (const char* name : {"started_by", "started_after", "first_seen"})
            state.values.all(state.block(name) + nodes_);
        by_ = block("started_by");
        first_seen_ = block("first_seen");
        const float* after = block("started_after");
        seen_ = state.block("seen");
        busy_ = state.block("busy");
        now_ = state.frame();
        looked_ = state["looked.main_half"];
        for (int node = 0; node < nodes_; ++node) {
            const double soonest = tree_.soonest[node];
            Finish it{std::max(now_, soonest), soonest, soonest, 0};
            for (const int need : ancestors_[node]) {
                const Finish& other = finishes_[need];
                it = {std::max(it.late, other.late), std::max(it.soon, other.soon), std::max(it.checked, other.checked),
                      it.missing + (by_[need] == 0)};
            }
            if (by_[node] > 0) {
                it.late = by_[node];
                it.soon = it.checked =
                    (std::min<double>(std::max<double>(it.soon, after[node]), it.late) + it.late) / 2;
            } else if (built_[node] != 0) {
                it.checked = std::max(it.checked, looked_);
            }
            const double frames = tree_.frames[node];
            finishes_[node] = {it.late + frames, it.soon + frames, it.checked + frames, it.missing};
        }
    }

    /// A row for each of `nodes`, of `columns` inputs. The state must be that of update().
    Grid<float> inputs(const State& state, const List<int>& nodes, int columns) const {
        Grid<float> out(nodes.count(), columns);
        for (int item = 0; item < nodes.count(); ++item) {
            const int node = nodes[item];
            const Finish& it = finishes_[node];
            const auto ahead = [&](double frame) { return clip((frame - now_) / unit_frames_, -2, 3) / 2; };
            const auto lately = [&](double frame) { return frame > 0 ? std::exp((frame - now_) / unit_frames_) : 0; };
            out(item, std::min(it.missing, 2)) = 1;
            setRow(out, item, 3,
                   {ahead(it.late), ahead(it.soon), ahead(it.checked), 1.0 * (by_[node] > 0),
                    lately(it.missing > 0 ? looked_ : 0), 1.0 * (it.checked > now_ + unit_frames_)});
            if (const int maker = makers_[node]; maker >= 0)
                setRow(out, item, 9, {lately(state.values[busy_ + maker]), std::log(1 + state.values[seen_ + maker])});
            if (gates_[node] >= 0) addGate(out, item, node);
        }
        return out;
    }

private:
    /// With all that is unseen begun only now; with all begun at once; and at once, but no building before the last
    /// look.
    struct Finish {
        double late;
        double soon;
        double checked;
        int missing;
    };

    /// A node's gate is the last thing that it needs.
    void addGate(Grid<float>& out, int item, int node) const {
        const int gate = gates_[node];
        const double idle = (now_ - finishes_[gate].late) / unit_frames_;
        if (by_[gate] <= 0) return;
        setRow(out, item, 11,
               {1, std::exp(-std::abs(idle)), idle > 0 ? std::log(1 + idle) : 0, 1.0 * (first_seen_[gate] > 0),
                std::exp(-by_[gate] / (3 * unit_frames_))});
        for (const int other : descendants_[gate]) {
            if (other != node && other < nodes_ && by_[other] > 0) out(item, 16 + built_[other]) = 1;
        }
    }

    TechTree tree_;
    double unit_frames_;
    int nodes_ = tree_.names.count();
    List<List<int>> ancestors_ = tree_.part.ragged("ancestors");
    List<List<int>> descendants_ = tree_.part.ragged("descendants");
    List<int> built_ = tree_.part.wholes("built");
    List<int> makers_ = tree_.part.wholes("makers");
    List<int> gates_ = tree_.part.wholes("gates");
    List<Finish> finishes_ = List<Finish>(nodes_);
    const float* by_ = nullptr;
    const float* first_seen_ = nullptr;
    int seen_ = 0;
    int busy_ = 0;
    double now_ = 0;
    double looked_ = 0;
};

}  // namespace comsat::detail::runtime
