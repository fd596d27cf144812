// One player's view of a game, folded into features: comsat/features/observer.py.
#pragma once

#include "runtime/intrusion.hpp"
#include "runtime/own_state.hpp"
#include "runtime/seen_starts.hpp"

namespace comsat::detail::runtime {

/// A report on sighting takes its step on a copy, so no tracker may keep a reference to another.
struct Observer {
    Observer(const Rules& rules, const Atlas& atlas, const Setup& setup, const PlayerInfo& own, const PlayerInfo& enemy)
        : own_state(rules, atlas, own),
          scouting(rules, atlas, setup, own, enemy),
          seen_starts(rules, own.start),
          approach(rules),
          intrusion(rules) {}

    void update(int now, const Rows& rows) {
        frame = now;
        own_state.update(frame, rows);
        scouting.update(frame, rows);
        seen_starts.update(frame, rows.sightings, scouting);
        approach.update(frame, scouting, own_state.counts);
        intrusion.update(frame, scouting);
    }

    void write(State& state) const {
        state.set("frame", frame);
        own_state.write(state);
        scouting.write(state);
        approach.write(state);
        intrusion.write(state);
        state.checkWritten(featuresIn(state));
    }

    /// Against a Random enemy who is still unseen, they end early.
    int featuresIn(const State& state) const { return scouting.times ? state.names.count() : state.block("scouted"); }

    int frame = 0;
    OwnState own_state;
    Scouting scouting;
    SeenStarts seen_starts;
    Approach approach;
    Intrusion intrusion;
};

}  // namespace comsat::detail::runtime
