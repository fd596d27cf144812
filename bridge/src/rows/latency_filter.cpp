#include "rows/latency_filter.hpp"

#include <algorithm>

namespace comsat::detail {
namespace {

/// Training, morphing, research and their cancelling, all of which move money.
bool productionDiffers(const UnitRow& a, const UnitRow& b) {
    return a.type != b.type || a.queue != b.queue || ((a.flags ^ b.flags) & (kCompleted | kBusy)) != 0;
}

bool couldFakeProduction(const UnitRow& believed, const UnitRow& shown) {
    if (believed.queue != shown.queue || ((believed.flags ^ shown.flags) & kBusy) != 0) return true;
    // Only morphs are shown early, and a drone's is not.
    return types::morphsEarly(believed.type) && productionDiffers(believed, shown);
}

bool couldFakeCombat(const UnitState& believed, const UnitState& shown) {
    const int type = shown.row.type;
    if (types::usesStim(type)) return shown.row.hp == believed.row.hp - kStimDamage;
    return (types::isWorker(type) || type == types::kCarrier) && shown.firing && !believed.firing;
}

bool mayBeLarva(const UnitRow& row) {
    return row.type == types::kLarva || (row.type == types::kEgg && row.hp <= types::hpBeforeMorph(types::kEgg));
}

void takeProduction(const UnitRow& believed, UnitRow& row) {
    constexpr unsigned kFakeable = kCompleted | kBusy;
    row.type = believed.type;
    row.queue = believed.queue;
    row.flags = (row.flags & ~kFakeable) | (believed.flags & kFakeable);
}

}  // namespace

bool LatencyFilter::filterUnit(const Snapshot& snapshot, UnitState& unit) {
    // The engine raises a unit's hit points as it becomes an egg. Latency compensation changes only its type.
    const bool weak_egg = snapshot.command_frames > 0 && unit.row.hp <= types::hpBeforeMorph(unit.row.type);
    const auto [entry, is_new] = tracks_.try_emplace(unit.row.unit, Track{unit, {}, {}});
    Track& track = entry->second;
    UnitRow& believed = track.believed.row;
    if (is_new && weak_egg && unit.commanded) {
        // It was commanded before the bridge first saw it.
        believed.type = types::morphedFrom(unit.row.type);
        believed.flags |= kCompleted;
    }
    if (unit.row.type == types::kNone) {
        // BWAPI 4.4 shows this when a morph finishes while its cancelling is on the way.
        takeProduction(believed, unit.row);
        return true;
    }
    const bool unproven_egg = weak_egg && believed.type != unit.row.type;
    if (!unit.commanded && !track.claimed_since && !unproven_egg) {
        track.believed = unit;
        return false;
    }
    return weighClaim(snapshot, unproven_egg, track, unit);
}

bool LatencyFilter::weighClaim(const Snapshot& snapshot, bool unproven_egg, Track& track, UnitState& unit) {
    const UnitRow& believed = track.believed.row;
    const bool finished = (believed.flags & kCompleted) != 0;
    const bool production = unproven_egg || couldFakeProduction(believed, unit.row);
    // A cancelled building is refunded early, with nothing else to show for it.
    const bool refundable = unit.commanded && !finished && types::isBuilding(believed.type);
    const bool maybe_cancelled = production && !finished;

    if (unproven_egg || maybe_cancelled || (unit.commanded && (production || couldFakeCombat(track.believed, unit)))) {
        if (!track.claimed_since || productionDiffers(track.claimed, unit.row)) track.claimed_since = snapshot.frame;
        track.claimed = unit.row;
        const int patience = snapshot.command_frames + (maybe_cancelled ? kCancelMorphFrames : 0);
        // One failed command after another can show an egg for any length of time.
        if (snapshot.frame - *track.claimed_since < patience || (unproven_egg && unit.commanded)) {
            takeProduction(believed, unit.row);
            if (!production) {
                unit.row.hp = believed.hp;
                unit.firing = track.believed.firing;
            }
            return production || refundable;
        }
    }
    track = {unit, {}, {}};
    return refundable;
}

void LatencyFilter::filterResearch(Snapshot& snapshot, bool building_commanded) {
    std::size_t index = 0;
    const auto filter = [&](Progress& item) {
        int& believed_from = research_believed_from_[index++];
        if (!item.underway) {
            believed_from = snapshot.frame + 1 + snapshot.command_frames;
        } else if (!building_commanded) {
            believed_from = 0;
        }
        item.underway = item.underway && snapshot.frame >= believed_from;
    };
    for (Progress& tech : snapshot.research.techs) filter(tech);
    for (Progress& upgrade : snapshot.research.upgrades) filter(upgrade);
}

void LatencyFilter::filterEconomy(Snapshot& snapshot, bool in_doubt) {
    EconomyRow& economy = snapshot.economy;
    if (!in_doubt) {
        last_sure_economy_ = economy;
        last_sure_economy_->frame = snapshot.frame;
    } else if (last_sure_economy_ && snapshot.frame - last_sure_economy_->frame <= kSampleFrames) {
        economy.minerals = last_sure_economy_->minerals;
        economy.gas = last_sure_economy_->gas;
        economy.supply_used = last_sure_economy_->supply_used;
    }
}

void LatencyFilter::apply(int player, Snapshot& snapshot) {
    std::vector<UnitState>& units = snapshot.units;
    const auto has_had_no_type = [&](const UnitState& unit) {
        return unit.row.type == types::kNone && tracks_.count(unit.row.unit) == 0;
    };
    units.erase(std::remove_if(units.begin(), units.end(), has_had_no_type), units.end());
    // BWAPI's client library dates a larva's command at the hatchery that it was given through.
    const bool hatchery_commanded = std::any_of(units.begin(), units.end(), [](const UnitState& unit) {
        return unit.commanded && types::isHatchery(unit.row.type);
    });

    bool economy_in_doubt = false;
    bool building_commanded = false;
    for (UnitState& unit : units) {
        if (unit.row.player != player) continue;
        if (hatchery_commanded && mayBeLarva(unit.row)) unit.commanded = true;
        if (filterUnit(snapshot, unit)) economy_in_doubt = true;
        if (unit.commanded && types::isBuilding(unit.row.type)) building_commanded = true;
    }
    filterResearch(snapshot, building_commanded);
    filterEconomy(snapshot, economy_in_doubt);
}

}  // namespace comsat::detail
