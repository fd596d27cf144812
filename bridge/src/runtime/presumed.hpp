// What the rules would say if the scouted buildings were all that there is: comsat/models/openings/presumed.py.
#pragma once

#include "runtime/network.hpp"
#include "runtime/own_build.hpp"
#include "runtime/state.hpp"

namespace comsat::detail::runtime {

class Presumption {
public:
    Presumption(const Rules& rules, const Part& openings)
        : rules_(rules, openings["rules"]),
          opening_frames_(rules.opening_frames),
          ids_(openings.lines("ids")),
          slots_(openings.wholes("slots")),
          named_(openings.ragged("named")) {}

    /// Sets five inputs of each opening, from the column `first` on.
    void fill(const State& state, Grid<float>& inputs, int first) const {
        const int afters = state.block("started_after");
        const int bys = state.block("started_by");
        Grid<Short> frames(slots_.count(), 1, kNever);
        for (int event = 0; event < slots_.count(); ++event) {
            const double by = slots_[event] < 0 ? 0 : std::trunc(state.values[bys + slots_[event]]);
            if (by <= 0 || by >= opening_frames_) continue;
            const double after = std::trunc(state.values[afters + slots_[event]]);
            frames(event, 0) = static_cast<Short>(clip((after + 3 * by) / 4, 0, kNever - 1));
        }
        const Bounds bounds{frames, frames};
        const std::string said = rules_.idOf(bounds, false);
        const List<std::string> words = rules_.wordsOf(bounds);
        const auto plan_of = [](std::string_view id) { return id.substr(id.rfind('.') + 1); };
        for (int at = 0; at < ids_.count(); ++at) {
            const std::string_view id = ids_[at];
            const bool starts_so = !words.empty() && id.substr(1, id.find('.', 2) - 1) == words[0];
            const bool ends_so = said != rules_.other && plan_of(id) == plan_of(said);
            double share = 0;
            for (const int event : named_[at]) share += frames(event, 0) < kNever;
            share /= std::max(named_[at].count(), 1);
            setRow(inputs, at, first, {1.0 * (id == said), 1.0 * starts_so, 1.0 * ends_so, 1.0 * (share == 1), share});
        }
    }

private:
    OpeningRules rules_;
    int opening_frames_;
    List<std::string> ids_;
    List<int> slots_;        ///< the dated feature of each of the rules' events, or -1
    List<List<int>> named_;  ///< the events that each id names
};

}  // namespace comsat::detail::runtime
