#pragma once

#include <unordered_map>

#include "rows/observation.hpp"

namespace comsat::detail {

/// Takes latency compensation out of a snapshot.
///
/// BWAPI shows a command's effect at once, and for a few frames, whether or not the engine will obey. So a change that
/// a recent command could have faked is held back until the command is too old, or the change has lasted too long, for
/// that.
class LatencyFilter {
public:
    /// Puts the last believed values in place of `player`'s doubtful ones.
    void apply(int player, Snapshot& snapshot);

private:
    struct Track {
        UnitState believed;
        UnitRow claimed;
        std::optional<int> claimed_since;
    };

    /// Returns whether the unit leaves the player's money and supply in doubt.
    bool filterUnit(const Snapshot& snapshot, UnitState& unit);
    /// The same, for a unit that may be showing what a command has not yet done.
    static bool weighClaim(const Snapshot& snapshot, bool unproven_egg, Track& track, UnitState& unit);
    void filterResearch(Snapshot& snapshot, bool building_commanded);
    void filterEconomy(Snapshot& snapshot, bool in_doubt);

    std::unordered_map<int, Track> tracks_;
    std::array<int, kTechIds + kUpgradeIds> research_believed_from_{};
    std::optional<EconomyRow> last_sure_economy_;
};

}  // namespace comsat::detail
